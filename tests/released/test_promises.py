"""What was written against a release keeps working, and what was stored with one opens whole."""

import json
from pathlib import Path

import pytest

from tests.released.surface import SNAPSHOT, surface
from tests.support.deployment import Deployment
from tests.support.people import Person

RELEASES = sorted(path for path in Path(__file__).parent.iterdir() if path.name[0].isdigit())


def test_nothing_of_the_public_surface_is_gone_or_changed():
    assert set(SNAPSHOT.read_text().splitlines()) - surface() == set()


def test_nothing_is_made_public_by_accident():
    assert surface() - set(SNAPSHOT.read_text().splitlines()) == set(), "run `python -m tests.released.surface`"


def records(release):
    return [json.loads(line) for line in (release / "export.jsonl").read_text().splitlines()]


def holds_what_was_stored(user, release):
    stored = {one["id"]: one for one in records(release) if one["record"] == "memory"}
    held = {one.id: one.model_dump(mode="json") for one in user.memories("all")}
    assert held.keys() == stored.keys()
    for memory_id, memory in stored.items():
        compared = memory.keys() - {"record", "claim_id", "recalled_at", "updated_at", "access_count"}
        assert {name: held[memory_id][name] for name in compared} == {name: memory[name] for name in compared}
    assert user.client.get_profile(user.id).name == "Captain"


def goes_on(user):
    """New turns must meet the stored claims."""
    user.says("I moved to Gwangju.", "나는 채식주의자예요.")
    assert "I moved to Ulsan." in user.texts("superseded")
    assert [len(one.sources) for one in user.memories() if "채식" in one.text] == [2]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_database_and_its_queued_turns_open_whole(release, tmp_path):
    with Deployment(tmp_path, bootstrap_key="the-key-of-a-stored-database") as service:
        service.script((release / "database.sql").read_text())
        service.environment.pop("MEMSTREAM_BOOTSTRAP_KEY")
        service.serve()
        user = Person(service, "stored")
        holds_what_was_stored(user, release)
        assert user.client.recall(user.id, "woolly animals")[0].text == "I keep alpacas."

        for stream, fields in json.loads((release / "queued.json").read_text()):
            service.redis.xadd(stream, fields)
        service.work()
        service.settle()
        assert Person(service, "waiting").texts() == ["I collect maps.", "I have asthma.", "I play the oboe."]
        goes_on(user)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_stored_export_opens_whole(release, service, user):
    assert service.run("import", release / "export.jsonl", "--user", user.id).returncode == 0
    holds_what_was_stored(user, release)
    goes_on(user)
