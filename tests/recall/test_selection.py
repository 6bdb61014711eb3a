"""What stands in the block, once and in what order."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.recalling import context_of, index_of

CHANGES = [
    ("I work at a bakery.", "I started a new job at the post office.", "Where is my bakery?"),
    ("I have wine most nights.", "I've been sober for 60 days.", "Which wine should I buy?"),
    ("I take sertraline 50mg.", "My doctor put me on escitalopram 10mg.", "Can I take sertraline with coffee?"),
    ("I drive a Fiat. Which oil should go in, and how often?", "I sold my car and cycle now.", "Oil for my Fiat?"),
    ("저는 대구에 살아요.", "지난주에 울산으로 이사했어요.", "대구 맛집 추천해줘"),
]


@pytest.fixture(scope="module")
def unjudged():
    return index_of(*(old for old, *_ in CHANGES), *(new for _, new, _ in CHANGES), judged=False)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(change=st.sampled_from(CHANGES), budget=st.integers(150, 1200), conversation=st.sampled_from([None, "0", "3"]))
def test_the_latest_word_follows_every_fact_though_the_judge_always_says_distinct(
    unjudged, change, budget, conversation
):
    context = context_of(unjudged, change[2], max_tokens=budget, conversation_id=conversation)
    recent = " ".join(one.text for one in context.recent)
    for old, new, _ in CHANGES:
        fact = old.partition(". ")[0]
        if fact in context.text and fact not in recent:
            assert context.text.rfind(new) > context.text.rfind(fact)
    assert change[1] in context.text or budget < 400
    assert context.tokens <= budget


def test_a_replaced_fact_is_marked_and_followed_by_what_replaced_it():
    index = index_of("I live in Daegu. Which parks have good running tracks?", "I moved to Ulsan.")
    text = context_of(index, "running tracks in Daegu parks").text
    assert "[no longer true since 2026-05-02: I live in Daegu.]" in text
    assert text.index("Ulsan") > text.index("Daegu")


def test_a_fact_stands_once_whether_as_a_memory_or_inside_its_passage():
    index = index_of("I play the oboe. Which reeds would last longest in damp weather?", "I keep bees.")
    for budget, passages in ((70, 0), (2000, 1)):
        context = context_of(index, "oboe reeds", max_tokens=budget)
        assert (context.text.count("I play the oboe."), len(context.turns)) == (1, passages)
        assert context.memories[0].text == "I play the oboe."


def test_only_constraints_stand_as_constraints_and_the_latest_word_on_them_comes_after():
    said = ["I'm allergic to sesame.", "I'm allergic to penicillin.", "I have asthma.", "I had a cold last week."]
    always, _, since = context_of(index_of(*said), "What is a prime number?").text.partition("Said since:")
    assert [one in always for one in said] == [True, True, True, False]
    assert [one in since for one in said] == [False, False, False, True]


def test_memories_of_different_topics_stand_in_the_order_said_so_that_later_lines_do_win():
    said = ["I have a beagle.", "I play the oboe.", "I work at a bakery.", "My sister is a vet.", "I drive a Fiat."]
    for order in (said, said[::-1]):
        lines = context_of(index_of(*order, judged=False), None).lines
        assert [one.text.split(" ", 2)[2] for one in lines] == order


def test_facts_of_one_turn_stand_in_the_order_said():
    for said in (
        ["I'm allergic to figs.", "I'm allergic to eggs."],
        ["I'm allergic to eggs.", "I'm allergic to figs."],
    ):
        lines = context_of(index_of(" ".join(said)), "What is a prime number?").lines
        assert [one.text.partition(" ")[2].partition(" ")[2] for one in lines] == said


def test_what_is_always_there_is_the_users_own_and_every_line_says_why():
    own = index_of("My name is Mina.", "I'm allergic to sesame.", "Always answer briefly.", "My son has asthma.")
    lines = context_of(own, "What is a prime number?").lines
    assert [(one.reason, one.text) for one in lines] == [
        ("constraint", "- 2026-05-02 I'm allergic to sesame."),
        ("instruction", "- 2026-05-03 Always answer briefly."),
        ("profile", "- 2026-05-01 My name is Mina."),
    ]
    assert all(one.memory_id for one in lines)
    assert context_of(index_of("I'm allergic to sesame.", speaker="Rhea"), "What is a prime number?").text == ""


def test_a_value_set_by_hand_stands_in_place_of_the_derived_one():
    context = context_of(index_of("I live in Leeds."), "What is a prime number?", overrides={"location": "York"})
    assert [one.text for one in context.lines] == ["- location: York"]


def test_what_the_caller_holds_is_not_said_again():
    said = "Which reeds would last longest in damp weather?"
    assert said in context_of(index_of(said), "reeds for damp weather").text
    assert said not in context_of(index_of(said), "reeds for damp weather", history=[said]).text
