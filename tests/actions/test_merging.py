"""A visitor who signs in."""

import pytest

from memstream import InvalidRequestError
from tests.support.people import Person


@pytest.fixture
def visitor(service):
    return Person(service)


def merge(service, user, visitor):
    user.client.merge(user.id, visitor.id)
    service.settle()


def test_both_histories_end_as_if_one_user_had_said_it_all(service, user, visitor):
    said = [
        "I live in Daegu.",
        "I keep bees.",
        "I moved to Ulsan.",
        "I keep bees.",
        "나는 채식주의자야.",
        "I moved to Gwangju.",
    ]
    calm = Person(service)
    for month, text in enumerate(said, 1):
        for person in (calm, visitor if month in (2, 3) else user):
            person.says(text, id=str(month), conversation_id=str(month), occurred_at=f"2026-0{month}-01T09:00:00Z")
    for _ in range(2):
        merge(service, user, visitor)
        assert user.outcome() == calm.outcome()
    assert visitor.id not in [one.id for one in user.client.list_users(limit=1000).results]
    assert user.context("Where do I live?").profile.location == "Gwangju"


def test_ids_edits_pins_deletions_and_the_profile_come_along(service, user, visitor):
    user.client.edit_profile(user.id, name="Captain")
    visitor.client.edit_profile(visitor.id, name="Guest", location="Oslo")
    visitor.says("I keep bees.")
    visitor.says("I play the tuba.", id="gone")
    visitor.client.delete_turn(visitor.id, "default", "gone")
    edited = visitor.client.edit_memory(visitor.id, visitor.memories()[0].id, text="I keep alpacas.", pinned=True)
    merge(service, user, visitor)
    user.says("I play the tuba.", id="gone")
    assert [(one.id, one.text, one.pinned) for one in user.memories("all")] == [(edited.id, "I keep alpacas.", True)]
    assert user.client.recall(user.id, "woolly animals")[0].id == edited.id
    profile = user.client.get_profile(user.id)
    assert (profile.name, profile.location) == ("Captain", "Oslo")


def test_two_messages_under_one_id_are_both_kept_and_one_message_once(service, user, visitor):
    for person, first in ((user, "I keep bees. I play the oboe."), (visitor, "I play the tuba. I keep bees.")):
        person.says(first, id="1")
        person.says("I collect maps.", id="2", occurred_at="2026-03-01T09:00:00Z")
    merge(service, user, visitor)
    assert user.texts("all") == ["I collect maps.", "I keep bees.", "I play the oboe.", "I play the tuba."]
    turns = {one.id: one.content for one in user.client.list_turns(user.id, "default").results}
    assert len(turns) == 3
    assert all(source.quote in turns[source.turn_id] for one in user.memories() for source in one.sources)


def test_imported_histories_are_judged_against_each_other(service, user, visitor):
    for person, text, month in ((user, "I live in Daegu.", 3), (visitor, "I moved to Ulsan.", 6)):
        person.says(text, occurred_at=f"2026-0{month}-01T09:00:00Z")
        records = person.records()
        person.client.erase(person.id)
        person.client.import_records(person.id, records)
    service.settle()
    merge(service, user, visitor)
    assert user.texts() == ["I moved to Ulsan."]


def test_a_dead_letter_is_retried_as_the_accounts(service, user, visitor):
    service.publish_bare([visitor.turn("I keep bees.", role="wizard")])
    merge(service, user, visitor)
    [letter] = [one for one in user.records() if one["record"] == "dead_letter"]
    assert (letter["user_id"], visitor.id in letter["body"]) == (user.id, False)
    user.client.erase(user.id)


def test_a_user_cannot_be_merged_into_themselves(user):
    user.says("I keep bees.")
    with pytest.raises(InvalidRequestError, match="from: is this same user"):
        user.client.merge(user.id, user.id)
    assert user.texts() == ["I keep bees."]


def test_merging_nobody_creates_nobody(service, user, visitor):
    merge(service, user, visitor)
    assert not {user.id, visitor.id} & {row["id"] for row in service.sql("SELECT id FROM users")}


def test_the_same_answer_to_another_question_is_another_turn_and_is_never_doubled(service, user, visitor):
    def asks(person, question):
        person.client.publish([person.turn(question, role="assistant", id="1"), person.turn("Yes.", id="2")], wait=120)

    asks(user, "Do you have a dog?")
    for _ in range(2):  # the backend delivers the visitor's chat again
        asks(visitor, "Are you allergic to peanuts?")
        merge(service, user, visitor)
        assert user.texts("all") == ["Are you allergic to peanuts? Yes.", "Do you have a dog? Yes."]
        assert user.client.user_stats(user.id).turns == 4


def test_what_was_decided_of_a_chat_that_both_were_sent_holds_for_the_account(service, user, visitor):
    said = {"1": "I keep bees.", "2": "I play the oboe.", "3": "I collect maps."}
    for turn_id, text in said.items():
        user.says(text, id=turn_id)
        visitor.says(text, id=turn_id, expires_at="2026-01-01" if "oboe" in text else None)
    user.client.delete_turn(user.id, "default", "3")
    bees = next(one for one in visitor.memories() if "bees" in one.text)
    visitor.client.edit_memory(visitor.id, bees.id, text="I keep alpacas.", pinned=True)
    merge(service, user, visitor)
    assert (user.texts(), user.texts("archived")) == (["I keep alpacas."], ["I play the oboe."])
    assert user.client.get_memory(user.id, bees.id).pinned
    assert [one.id for one in user.client.list_turns(user.id, "default").results] == ["1", "2"]
