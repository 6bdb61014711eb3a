"""What the trained reader keeps of a turn. How often it is right is scored in `test_quality.py`."""

from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from memstream.reading.replay import windows_of
from tests.support.remembering import MODELS, chat, read, told

GAME = [
    "Let's play a game: I'm a sea captain and you are my first mate.",
    "A: Aye, captain!",
    "I have a parrot named Jib.",
]


def kept(*lines):
    return [claim.text for one in read(*lines) for claim in one.claims]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("My friends and I are big fans of Italian food.", ["My friends and I are big fans of Italian food."]),
        ("I love natural materials, like clay and stone.", ["I love natural materials, like clay and stone."]),
        ("I live in Leeds and I play the oboe.", ["I live in Leeds", "I play the oboe."]),
        ("I play the piano, so could you suggest a few short pieces?", ["I play the piano"]),
        ("Where can I rent kayaks for a day trip in Maine?", []),
        ("Put this into German: I have two cats.", []),
        ('He wrote "I live in Rome and I hate it there".', []),
        ("역할 놀이 하자. 나는 선장이야.", []),
        ("Why does this fail?\n```\n# I live in Oslo\n```", []),
    ],
)
def test_a_claim_is_a_whole_statement_in_the_speakers_own_voice(said, expected):
    assert kept(said) == expected


def test_a_korean_statement_is_whole_and_never_conjugated_anew():
    said = "신한카드는 분실해서 해지했고 앞으로 국민카드로 빠져나가게 해주세요"
    claims = kept(said)
    assert all(one in said for one in claims)
    assert [one for one in claims if "분실" in one or "해지" in one] in ([said], ["신한카드는 분실해서 해지했고"])
    assert any("국민카드로 빠져나가게 해주세요" in one for one in claims)


def test_a_claim_carries_its_feeling_its_place_and_its_day():
    [one] = told("I ran a nervous first marathon in Lisbon yesterday.")
    claim = one.claim
    assert (claim.emotion.labels, claim.location, str(claim.happened_on)) == (("anxiety",), "Lisbon", "2026-04-30")


@pytest.mark.parametrize(
    ("said", "meaning"),
    [
        ("I'm allergic to peanuts.", ("constraint", "allergy", "user", "state")),
        ("우리 언니는 치과 의사야.", ("personal", "family", "언니", "state")),
        ("I'm flying to Lima next month.", ("event", "travel", "user", "plan")),
        ("先週、犬を飼い始めました。", ("event", "pets", "犬", "event")),
    ],
)
def test_a_claim_has_a_kind_topics_a_subject_and_an_aspect(said, meaning):
    [claim] = read(said)[0].claims
    kind, topic, subject, aspect = meaning
    assert (claim.kind, topic in claim.topics, claim.aspect) == (kind, True, aspect)
    assert claim.subject == subject or topic == "pets"


@pytest.mark.parametrize("said", ["Always answer briefly.", "앞으로 답변은 짧게 해 줘."])
def test_a_standing_instruction_is_procedural(said):
    assert [one.claim.type for one in told(said)] == ["procedural"]


def test_pasted_words_are_marked_as_quoted():
    said = "My landlord sent me this:\n\nI am selling the flat and moving to Spain.\n\nWhat are my rights?"
    [found] = read(said)
    assert any("moving to Spain" in said[start:end] and voice == "quoted" for start, end, voice in found.reading.voices)
    assert not any("Spain" in claim.text for claim in found.claims)


def test_make_believe_lasts_across_turns_until_it_is_ended():
    lines = [*GAME, "A: And your home?", "I live in Port Royal.", "ok let's stop the game. I work as a florist btw"]
    assert [one.reading.make_believe for one in read(*lines)] == [True, True, True, False]
    assert kept(*lines) == ["I work as a florist"]


def test_make_believe_that_nobody_ended_lapses():
    *played, last = chat(*GAME)
    turns = [*played, last.model_copy(update={"occurred_at": last.occurred_at + timedelta(days=1)})]
    assert not MODELS.reader.read_now(list(windows_of(turns)))[-1].reading.make_believe_before


@pytest.mark.parametrize("said", ["Please forget that I live in Boston.", "내가 보스턴 산다고 한 거 잊어줘"])
def test_a_wish_to_forget_is_noted_and_is_itself_no_claim(said):
    [found] = read(said)
    assert (len(found.reading.wishes_to_forget), found.claims) == (1, [])


def test_a_statement_that_a_turn_repeats_is_one_claim_with_two_spans():
    [claim] = read("I keep bees. What should I plant? I keep bees.")[0].claims
    assert claim.spans == ((0, 12), (34, 46))


def test_a_turns_reading_does_not_depend_on_its_batch():
    turns = chat("I keep bees.", "나는 부산에 살아.", "I own a kayak.", "My son is allergic to eggs and hates school.")
    windows = [replace(window, before=()) for window in windows_of(turns)]
    assert MODELS.reader.read_now(windows) == [MODELS.reader.read_now([window])[0] for window in windows]


WORDS = [
    "I",
    "live in",
    "Oslo.",
    "나는",
    "살아",
    "```",
    '"',
    "\n",
    "…",
    "😀",
    "[deleted]",
    "東京に住む",
    "a" * 300,
    ",",
]


@seed(0)
@settings(max_examples=80, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_text_can_be_read_and_every_quote_stands_at_its_span(text):
    [found] = read(f"{text} ".removeprefix("A: "))
    assert all(
        claim.quote and claim.quote == f"{text} "[slice(*span)] for claim in found.claims for span in claim.spans
    )
    assert MODELS.reader.describe(chat(f"x{text}")[0]).text == f"x{text}"


@pytest.mark.parametrize(
    ("question", "answer", "home"),
    [
        ("Hello! Do you live in Leeds?", "Yes.", None),
        ("Are you still in Leeds?", "yep", None),
        ("부산에 사세요?", "네", None),
        ("Where do you live?", "Leeds.", "Leeds"),
        ("어디 사세요?", "부산", "부산"),
    ],
)
def test_a_one_word_answer_is_kept_and_is_the_home_only_if_it_is_the_place(question, answer, home):
    [result] = read(f"A: {question}", answer)
    assert [claim.value for claim in result.claims] == [home]
