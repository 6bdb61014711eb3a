"""What the rules and the small model keep of a turn."""

from collections import defaultdict

import pytest

from memstream.language.clauses import clauses
from memstream.memory.bands import settle_type
from memstream.memory.classifier import LABELS, Verdict
from tests.remembering import classifier, remember, texts, told
from training.cases import holds
from training.fit import DATA, rows

LEAST_RIGHT = {"keep": 0.95, "skip": 0.95, "type": 0.95, "date": 1, "voice": 1, "reply": 0.85}


def test_the_development_cases_hold():
    marks = defaultdict(list)
    for case in rows(DATA / "development.tsv"):
        marks[case["kind"]].append(holds(case, classifier()))
    assert {kind for kind, own in marks.items() if sum(own) < LEAST_RIGHT[kind] * len(own)} == set()


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("My friends and I are big fans of Italian food.", ["My friends and I are big fans of Italian food."]),
        ("I love natural materials, like clay and stone.", ["I love natural materials, like clay and stone."]),
        ("I live in Leeds and play the oboe.", ["I live in Leeds", "I play the oboe."]),
        ("Where can I rent kayaks for a day trip in Maine?", []),
        ("Put this into German: I have two cats.", []),
        ("Write a story that starts with I moved to Lisbon.", []),
        ('He wrote "I live in Rome and I hate it there".', []),
        ("역할 놀이 하자. 나는 선장이야.", []),
    ],
)
def test_a_claim_is_a_whole_clause_in_the_speakers_own_voice(said, kept):
    assert [one.claim.text for one in told(said)] == kept


def test_a_claim_carries_its_feeling_its_place_and_its_day():
    [one] = told("I was so nervous at my interview in Lisbon yesterday.")
    assert (one.claim.emotion.labels, one.claim.location, str(one.claim.happened_on)) == (
        ("anxiety",),
        "Lisbon",
        "2026-04-30",
    )


@pytest.mark.parametrize("said", ["Always answer briefly.", "앞으로 답변은 짧게 해 줘."])
def test_a_standing_instruction_is_procedural(said):
    assert [one.claim.type for one in told(said)] == ["procedural"]


@pytest.mark.parametrize(
    ("event", "personal", "before", "expected"),
    [
        (0.1, 0.9, "What happened?", "semantic"),
        (0.4, 0.6, "What happened?", "episodic"),
        (0.4, 0.6, None, "semantic"),
        (0.51, 0.49, "What happened?", "semantic"),
    ],
)
def test_only_a_doubtful_type_is_decided_by_the_turn_before(event, personal, before, expected):
    verdict = Verdict(dict.fromkeys(LABELS, 0.0) | {"event": event, "personal": personal})
    assert settle_type(verdict, before, classifier()) == expected


@pytest.mark.parametrize(
    "said",
    [
        "I'm tracking my steps and sleep patterns with a watch.",
        "I want to challenge myself and try a longer trail.",
        "I know what I like and don't like in a flat.",
        "I bought a heater that is quiet and has a timer.",
        "I bought a quiet heater for the hall, and has a timer.",
    ],
)
def test_a_verb_is_not_given_a_subject_that_is_not_its_own(said):
    assert [clause.text for clause in clauses(said, (0, len(said)))] == [said]


def test_a_pronouns_contraction_is_spelt_out_as_the_verb_that_it_was():
    kept = texts(remember("I have a niece. She's always been afraid of dogs."))
    assert "My niece has always been afraid of dogs." in kept


def test_an_instrument_is_no_reference_to_something_said_before():
    assert "I play the piano" in texts(
        remember("I play the piano, so could you suggest a few short pieces for a recital?")
    )


def test_a_change_inside_a_long_request_still_replaces():
    request = "Could you put together a plan for the next few weeks, with the main points and some alternatives? " * 2
    assert texts(remember("I smoke.", f"I quit smoking. {request}")) == ["I quit smoking."]


def test_a_yes_or_no_question_states_nothing():
    assert remember("Can I just rely on exercise instead of taking medication for my blood pressure?") == []


def test_the_body_of_a_pasted_document_gives_only_what_belongs_in_a_profile():
    prose = "The river ran on past the mill and under the old stone bridge. " * 20
    said = f"I love hiking. {prose} I love swordfish. I am allergic to figs. {prose} I love jazz."
    assert texts(remember(said)) == ["I love hiking.", "I am allergic to figs.", "I love jazz."]
