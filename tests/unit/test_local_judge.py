"""Repeats merge, changes replace, different facts stay apart, and the order of arrival does not matter."""

import random
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from memstream.language.statements import read_statement
from memstream.memory.consolidate import says_all
from memstream.memory.fold import fold
from memstream.memory.reconcile import keys, related
from tests.pairs import KINDS, outcome, read_pairs
from tests.remembering import remember, texts, told

PAIRS = read_pairs(Path(__file__).parents[1] / "cases" / "pairs_development.tsv")
SENTENCES = sorted({sentence for _, *pair in PAIRS for sentence in pair})
LEAST_RIGHT = {"same": 0.92, "both": 1, "update": 0.85}


@pytest.mark.parametrize("kind", KINDS)
def test_pairs_of_statements_come_out_as_labelled(kind):
    outcomes = [outcome(first, second, direct=True) for label, first, second in PAIRS if label == kind]
    assert outcomes.count(kind) >= LEAST_RIGHT[kind] * len(outcomes)
    assert set(outcomes) <= {kind, "both"}, "a doubt must end in keeping both"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I drink coffee before dinner.", "I drink coffee after dinner."),
        ("I ran 5 km in 30 minutes.", "I ran 30 km in 5 minutes."),
        ("I live in Leeds.", "We moved to Postgres."),
        ("I live in Seoul.", "I live in Korea."),
        ("I live in Leeds.", "I'm moving to York next year."),
        ("I live in Leeds.", "I don't live in York."),
        ("My sister lives in Oslo.", "My sister lives in Rome."),
        ("I am allergic to cats.", "I sold the cat."),
        ("I am allergic to nuts.", "I am allergic to eggs now."),
        ("I teach kids.", "I don't have kids."),
        ("I work at a tea shop.", "I prefer coffee to tea now."),
        ("She lives in Oslo.", "She lives in Rome."),
        ("나는 서울에 살아.", "부산으로 이사할 거야."),
        ("나는 서울에 살아.", "민수는 부산에 살아."),
        ("나는 카카오에 다녀.", "나는 헬스장에 다녀."),
        ("犬が好きです。", "猫が好きです。"),
    ],
)
def test_what_only_looks_like_a_repeat_or_a_change_is_neither(first, second):
    assert outcome(first, second, direct=True) == "both"


@pytest.mark.parametrize(
    ("fuller", "barer", "holds"),
    [
        ("I play the oboe in a band.", "I play the oboe.", True),
        ("I like hot dogs.", "I like dogs.", False),
        ("I don't drink coffee after six.", "I don't drink coffee.", False),
        ("I am allergic to peanut oil.", "I am allergic to peanuts.", False),
        ("My son plays the oboe in a band.", "I play the oboe.", False),
    ],
)
def test_one_memory_absorbs_another_only_if_it_says_all_of_it(fuller, barer, holds):
    first, second = told(fuller, barer, direct=True)
    assert (says_all(first.claim, second.claim), says_all(second.claim, first.claim)) == (holds, False)


@pytest.mark.parametrize("word", ["중국", "중학교", "편의점", "편두통"])
def test_a_korean_noun_is_kept_though_it_begins_like_a_word_that_says_nothing(word):
    assert read_statement(f"{word} 얘기를 하는 중이야.").terms[0] == word


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("My number is 555-0100.", "My number changed. It's 555-0199."),
        ("My car is a Fiat.", "I got a new car, it's a Mazda."),
        ("내 이메일은 a@example.com이야.", "이메일 바꿨어. b@example.com이야."),
    ],
)
def test_a_change_and_its_new_value_in_two_clauses_are_one_memory(first, second):
    assert texts(remember(first, second)) == [second]


def test_related_claims_share_a_key_and_the_relation_is_symmetric():
    claims = told(*random.Random(0).sample(SENTENCES, 250), direct=True)
    found = [(first, second) for first, second in combinations(claims, 2) if related(first, second)]
    assert len(found) > 50
    assert all(related(second, first) and keys(first.claim) & keys(second.claim) for first, second in found)


@seed(0)
@settings(max_examples=60, deadline=None, database=None)
@given(st.lists(st.sampled_from(PAIRS), min_size=1, max_size=12), st.randoms(use_true_random=False))
def test_any_order_and_any_repeats_of_the_same_turns_give_the_same_memories(pairs, chance):
    said = [sentence for _, *pair in pairs for sentence in pair]
    claims = told(*chance.sample(said, len(said)))
    disturbed = claims + [claim for claim in claims if chance.random() < 0.5]
    chance.shuffle(disturbed)
    memories = fold(claims, [])
    assert fold(disturbed, []) == memories
    assert sorted(claim.id for memory in memories for claim in memory.claims) == sorted(claim.id for claim in claims)


def test_a_claim_of_another_agent_replaces_nothing():
    first, second = told("I live in Leeds.", "I moved to York.")
    assert [memory.status for memory in fold([first, replace(second, agent_id="a")], [])] == ["active", "active"]


@seed(0)
@settings(max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(" ".join(SENTENCES).split()) | st.text(max_size=4), min_size=1, max_size=9))
def test_any_words_can_be_read(words):
    text = " ".join(words) + " x"
    for statement in (text, text.removesuffix(" x").strip() or text):
        assert all(read_statement(statement).terms)
