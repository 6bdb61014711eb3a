"""What the trained judge makes of two statements. How often it is right is scored in `test_quality.py`."""

import random

import pytest

from tests.support.paths import TESTS
from tests.support.remembering import MODELS, remember, texts
from training.corpus import rows

PAIRS = [(one["first"], one["second"]) for one in rows(TESTS / "cases" / "pairs_development.tsv")]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I'm assigned to the Falcon project.", "I've been moved from the Falcon project to the Heron project."),
        ("My number is 555-0100.", "My number changed. It's 555-0199."),
        ("My car is a Fiat.", "I got a new car, it's a Mazda."),
    ],
)
def test_a_change_replaces_the_old_fact_and_keeps_its_new_value(first, second):
    memories = remember(first, second)
    assert texts(memories, "superseded") == [first]
    assert second.split()[-1] in " ".join(texts(memories))


def test_a_change_inside_a_long_request_still_replaces():
    request = "Could you put together a plan for the next few weeks, with the main points and some alternatives? " * 2
    assert texts(remember("I smoke.", f"I quit smoking. {request}")) == ["I quit smoking."]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I ran 5 km in 30 minutes.", "I ran 30 km in 5 minutes."),
        ("I have 2 cats.", "I have 3 cats."),
        ("I ran a marathon yesterday.", "I ran a marathon yesterday."),
    ],
)
def test_other_numbers_or_another_day_are_never_the_same_fact(first, second):
    assert [len(memory.claims) for memory in remember(first, second, direct=True)] == [1, 1]


@pytest.mark.parametrize(
    ("first", "second", "memories"),
    [
        ("I love hiking.", "I really love hiking!", 1),
        ("나는 낚시를 좋아해.", "낚시 진짜 좋아함", 1),
        ("I eat pork.", "I don't eat pork.", 2),
        ("나는 커피를 좋아해.", "커피 안 좋아해", 2),
    ],
)
def test_stress_repeats_a_fact_and_a_denial_does_not(first, second, memories):
    assert len(remember(first, second, direct=True)) == memories


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I can swim.", "I can't swim."),
        ("I have a car.", "I don't have a car."),
        ("I am not vegan.", "I am vegan."),
        ("I like jazz.", "I don't like jazz."),
        ("매운 거 잘 먹어", "매운 거 잘 못 먹어"),
    ],
)
def test_a_bare_denial_ends_what_it_denies(first, second):
    assert texts(remember(first, second, direct=True)) == [second]


def test_a_no_that_only_opens_an_answer_denies_nothing():
    assert texts(remember("I live in Oslo.", "No, I live in Oslo.", direct=True), "superseded") == []


def test_the_fuller_wording_stands_whichever_came_first():
    said = ["I play the oboe.", "I play the oboe in a brass band."]
    assert texts(remember(*said)) == texts(remember(*said[::-1])) == said[1:]


def test_a_pairs_odds_do_not_depend_on_its_batch():
    pairs = random.Random(0).sample(PAIRS, 60)
    assert MODELS.judge.chances(pairs) == [MODELS.judge.chances([pair])[0] for pair in pairs]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Chess has been part of my life since I was seven.", "I had to change my opening preparation last month."),
        ("I can't have gluten, so no pasta for me.", "I've been cooking all sorts of dinners."),
        ("I've always had great respect for nurses.", "I'm now part of the lifeboat crew."),
        ("어릴 때부터 바둑을 정말 좋아했어요.", "요즘은 대회 준비로 정신이 없어요."),
    ],
)
def test_news_on_a_theme_does_not_end_a_lasting_fact_about_it(first, second):
    assert texts(remember(first, second, direct=True), "superseded") == []
