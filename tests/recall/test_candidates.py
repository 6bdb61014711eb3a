"""What is let into a context at all."""

import json
from dataclasses import replace

import numpy as np
import pytest

from memstream.models.topics import TOPICS
from memstream.models.turns import RecordedTurn
from memstream.recall.candidates import match, relevant_memories
from tests.support.facts import FACTS
from tests.support.paths import TESTS
from tests.support.recalling import RECALL, context_of, index_of, query_of

ADVICE = "A: " + "A good hotel is close to a station, serves breakfast and has a desk that is open all night. " * 4


@pytest.fixture(scope="module")
def index():
    return index_of(
        *(row[0] for row in FACTS),
        "My mother takes the bus to church.",
        "I can't sleep with street noise.",
        ["Thanks so much!", "A: You're welcome! Anything else?"],
        ["Any tips on choosing a hotel?", ADVICE],
        ["Which wine goes with trout?", "A: Try a dry Riesling from the Mosel."],
    )


def test_a_question_about_hotels_brings_the_need_for_quiet_and_not_the_assistants_prose(index):
    context = context_of(index, "Find me a hotel in Lisbon for next weekend", max_tokens=400)
    assert "street noise" in context.text
    assert "breakfast" not in context.text


def test_a_question_about_supplements_brings_the_medication_for_its_own_sake():
    index = index_of("I take warfarin every evening.", "I play the oboe.")
    assert [one.text for one in context_of(index, "Which supplements are safe?").memories] == [
        "I take warfarin every evening."
    ]


def test_the_assistants_words_come_when_asked_for_and_never_without_what_they_answer(index):
    for query in ("What wine did you recommend?", "Where is that Riesling from?"):
        lines = [one.text for one in context_of(index, query).lines]
        place = lines.index("- assistant: Try a dry Riesling from the Mosel.")
        assert lines[place - 1] == "- user: Which wine goes with trout?"


def test_greetings_and_thanks_are_never_recalled(index):
    assert "Thanks" not in context_of(index, "Thanks so much for the wine tip!", max_tokens=30_000).text


@pytest.mark.parametrize("query", ["양자역학의 불확정성 원리를 설명해줘", "What is the derivative of a logarithm?"])
def test_a_query_that_nothing_bears_on_gets_only_what_is_always_there(query):
    history = json.loads((TESTS / "cases" / "histories" / "companion_ko.json").read_bytes())
    index = RECALL.index([RecordedTurn(id=str(number), **turn) for number, turn in enumerate(history["turns"])])
    context = context_of(index, query)
    assert (context.memories, context.turns) == ([], [])
    assert context.text


def test_an_agent_sees_no_others_words_nor_their_latest_word():
    index = index_of("I live in Leeds.", "I moved to Bristol.", agent_id="coach", judged=False)
    assert context_of(index, "Where do I live?", agent_id="shop").text == ""
    assert "Bristol" in context_of(index, "Where do I live?", agent_id="coach").text


@pytest.mark.parametrize(("chance", "expected"), [(0.001, (False, False)), (0.05, (False, True)), (1, (False, True))])
def test_a_topic_alone_makes_a_memory_plausible_and_never_counts_as_a_recall(chance, expected):
    index = index_of("I keep bees.")
    query = replace(query_of(index, "Any ideas?"), vector=None, topics=np.full(len(TOPICS), chance), is_personal=True)
    assert (
        tuple(mask.item() for mask in relevant_memories(index, match(index, query, index.visible_to(None)))) == expected
    )
