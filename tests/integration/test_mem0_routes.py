"""The real mem0 client, pointed at us."""

import pytest

from tests.deployment import until


@pytest.fixture(scope="module")
def mem0(service, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEM0_TELEMETRY", "False")
        patch.setenv("MEM0_DIR", str(tmp_path_factory.mktemp("mem0")))
        from mem0 import MemoryClient

        yield MemoryClient(api_key="unused", host=f"{service.url}/mem0")


def added(mem0, messages, **options):
    event = mem0.add(messages, **options)["event_id"]
    until(lambda: mem0.client.get(f"/v1/event/{event}/").json()["status"] == "SUCCEEDED")


def listed(mem0, **filters):
    return sorted(one["memory"] for one in mem0.get_all(filters=filters)["results"])


def test_add_search_get_update_history_and_delete(mem0, user):
    said = [{"role": "user", "content": "I keep bees. I play the oboe."}, {"role": "assistant", "content": "Lovely!"}]
    added(mem0, said, user_id=user.id, metadata={"app": "a"})
    [best] = mem0.search("bees", filters={"user_id": user.id}, top_k=1)["results"]
    assert (best["memory"], best["user_id"], best["metadata"], best["score"] > 0) == (
        "I keep bees.",
        user.id,
        {"app": "a"},
        True,
    )
    mem0.update(best["id"], text="I keep wasps.")
    assert mem0.get(best["id"])["memory"] == "I keep wasps."
    changes = [(one["event"], one["old_memory"], one["new_memory"]) for one in mem0.history(best["id"])]
    assert changes == [("ADD", None, "I keep bees."), ("UPDATE", "I keep bees.", "I keep wasps.")]
    mem0.delete(best["id"])
    assert listed(mem0, user_id=user.id) == ["I play the oboe."]


def test_without_inference_a_message_is_stored_as_it_is(mem0, user):
    added(mem0, "ok thanks", filters={"user_id": user.id}, infer=False, timestamp=1767225600)
    assert [(one.text, one.valid_from.year) for one in user.memories()] == [("ok thanks", 2026)]


def test_filters_and_pages_narrow_a_list_and_a_deletion(mem0, user):
    added(mem0, "I keep bees.", user_id=user.id)
    added(mem0, "I play the oboe.", user_id=user.id, agent_id="music", run_id="r1")
    assert listed(mem0, AND=[{"user_id": user.id}, {"agent_id": "music"}]) == ["I play the oboe."]
    page = mem0.get_all(filters={"user_id": user.id}, page=2, page_size=1)
    assert (page["count"], page["next"], len(page["results"]), "page=1" in page["previous"]) == (2, None, 1, True)
    mem0.delete_all(user_id=user.id, run_id="r1")
    assert user.texts() == ["I keep bees."]
    mem0.delete_all(user_id=user.id)
    assert user.texts() == []


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda mem0: mem0.delete_all(), "user_id"),
        (lambda mem0: mem0.delete_all(user_id="*"), "wildcards"),
        (lambda mem0: mem0.get_all(filters={"user_id": "a", "created_at": {"gte": "2026"}}), "created_at"),
        (lambda mem0: mem0.search("x", filters={"OR": [{"user_id": "a"}, {"user_id": "b"}]}), "OR"),
        (lambda mem0: mem0.search("x", filters={"user_id": "a"}, categories=["food"]), "categories"),
        (lambda mem0: mem0.add("x" * 200_001, user_id="a"), "content"),
    ],
)
def test_what_we_cannot_honour_is_refused_by_name(mem0, call, named):
    from mem0.exceptions import ValidationError

    with pytest.raises(ValidationError, match=named):
        call(mem0)


def test_they_share_our_masking(mem0, user):
    added(mem0, "My password is fake-Pw-0000. I keep bees.", user_id=user.id)
    assert "fake-Pw" not in user.exported()
