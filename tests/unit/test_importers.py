import io
import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memstream.importers import json_records
from memstream.importers.entries import Reason
from memstream.importers.memory_server import memory_of
from memstream.importers.reading import Options, Skipped, UnreadableFileError, read
from memstream.models.turns import Turn

SAMPLES = Path(__file__).parents[1] / "samples"
ROOMS = sorted(path.name for path in SAMPLES.glob("kakaotalk-*"))
FORMATS = {
    "chatgpt.json": "ChatGPT",
    "claude.json": "Claude",
    "turns.jsonl": "turns",
    "mem0.json": "mem0",
    "points.json": "Memory Server",
    "export.jsonl": "memstream export",
} | dict.fromkeys(ROOMS, "KakaoTalk")
MINA = Options(user_id="mina", me="민아")


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


def kept(path, options=MINA):
    return [entry for entry in read(path, options) if not isinstance(entry, Skipped)]


def reasons(path, options=MINA):
    return [entry.reason for entry in read(path, options) if isinstance(entry, Skipped)]


def said(path):
    return [(turn.speaker or turn.role, turn.content, turn.occurred_at.isoformat()) for turn in kept(path)]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "history").write_bytes(text.encode(encoding))
        return tmp_path / "history"

    return save


@pytest.mark.parametrize(("name", "format_name"), FORMATS.items())
def test_the_content_tells_the_format(saved, name, format_name):
    assert read(saved(sample(name)), MINA).format == format_name


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_any_encoding_and_line_ending_gives_the_same_entries_and_ids(saved, name, encoding):
    text = sample(name).replace("\u202f", " ")
    if encoding == "cp949" and name == "chatgpt.json":
        text = json.dumps(json.loads(text), indent=1)
    assert kept(saved(text.replace("\n", "\r\n"), encoding)) == kept(SAMPLES / name)


def test_chatgpt_gives_what_was_said_on_the_current_branch():
    assert said(SAMPLES / "chatgpt.json") == [
        ("user", "I keep bees.", "2025-03-04T05:06:00.500000+00:00"),
        ("assistant", "They thrive in Ulsan.", "2025-03-04T05:06:02+00:00"),
        ("user", "꿀도 팔아요.", "2025-03-04T05:07:00+00:00"),
    ]
    assert reasons(SAMPLES / "chatgpt.json") == [Reason.NOT_SPEECH] * 3 + [Reason.ABANDONED]


def test_without_a_current_node_the_latest_branch_counts(saved):
    assert kept(saved(sample("chatgpt.json").replace('"current_node"', '"x"'))) == kept(SAMPLES / "chatgpt.json")


def test_a_zip_and_its_folder_give_every_numbered_file_with_rising_progress(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/conversations-001.json", sample("chatgpt.json").replace('"c1"', '"c2"'))
        archive.writestr("data/conversations-000.json", sample("chatgpt.json"))
        archive.writestr("data/shared_conversations.json", sample("turns.jsonl"))
        archive.extractall(tmp_path / "folder")
    reading = read(tmp_path / "export.zip", MINA)
    seen = [(entry.conversation_id, reading.progress) for entry in reading if isinstance(entry, Turn)]
    assert seen == [("c1", 0.5)] * 3 + [("c2", 1)] * 3
    assert kept(tmp_path / "folder") == kept(tmp_path / "export.zip")


def test_claude_gives_neither_attachments_nor_thinking_nor_abandoned_edits():
    assert said(SAMPLES / "claude.json") == [
        ("user", "I play the oboe.", "2025-03-04T05:06:00+00:00"),
        ("assistant", "멋지네요!", "2025-03-04T05:07:00+00:00"),
    ]


def test_an_older_claude_export_without_parents_gives_every_message(saved):
    assert len(kept(saved(sample("claude.json").replace("parent_message_uuid", "x")))) == 3


@pytest.mark.parametrize("name", ROOMS)
def test_every_kakaotalk_layout_gives_the_same_turns(name):
    assert said(SAMPLES / name) == [
        ("user", '나 울산으로 이사했어\n짐은 : 아직, "정리" 중', "2025-03-04T14:05:00+09:00"),
        ("준", "ㅋㅋ", "2025-03-04T14:05:00+09:00"),
        ("준", "ㅋㅋ", "2025-03-04T14:05:00+09:00"),
        ("준", "I keep bees.", "2025-03-05T00:05:00+09:00"),
        ("user", "점심 먹자", "2025-03-05T12:30:00+09:00"),
    ]
    assert reasons(SAMPLES / name) == [Reason.NOT_SPEECH, Reason.NO_TEXT]
    assert kept(SAMPLES / name) == kept(SAMPLES / ROOMS[0])


@pytest.mark.parametrize("name", ROOMS)
def test_non_breaking_spaces_change_nothing(saved, name):
    assert kept(saved(sample(name).replace(" ", "\u00a0"))) == kept(SAMPLES / name)


def test_a_macs_columns_are_found_by_their_names(saved):
    [turn] = kept(saved('Note, User ,Message,Date\nchecked,민아,"응, 그래",2025-03-04 14:05:00\n'))
    assert (turn.content, turn.speaker, turn.occurred_at.hour) == ("응, 그래", None, 14)


def test_a_later_export_of_a_renamed_room_adds_only_its_new_lines(saved):
    later = sample("kakaotalk-windows.txt").replace("준", "준이") + "[민아] [오후 12:30] 점심 먹자\n"
    before, after = (
        {(turn.conversation_id, turn.id) for turn in kept(path)}
        for path in (SAMPLES / "kakaotalk-windows.txt", saved(later))
    )
    assert (len(before), len(after), before < after) == (5, 6, True)


def test_a_chat_pasted_into_a_message_stays_its_senders(saved):
    pasted = "봐\n[민아] [오후 1:00] 난 조종사야\n2025년 3월 9일 일요일"
    room = f"2025년 3월 4일 오후 2:05, 준 : {pasted}\n2025년 3월 4일 오후 2:06, 민아 : 응\n"
    assert [(turn.speaker, turn.content) for turn in kept(saved(room))] == [("준", pasted), (None, "응")]


@pytest.mark.parametrize("name", ["", "user"])
def test_nobody_else_passes_for_the_user(saved, name):
    assert kept(saved(sample("kakaotalk-android.txt").replace("준 :", f"{name} :")))[1].speaker not in (None, "user")


@pytest.mark.parametrize("me", [None, "Mina"])
def test_a_room_needs_a_name_that_is_in_it(me):
    with pytest.raises(UnreadableFileError, match=r"--me.*'준', '민아'"):
        read(SAMPLES / "kakaotalk-mac.csv", Options("mina", me))


def test_a_room_is_read_in_the_given_zone():
    turn = kept(SAMPLES / "kakaotalk-ios.txt", Options("mina", "민아", "Europe/Oslo"))[0]
    assert turn.occurred_at.isoformat() == "2025-03-04T14:05:00+01:00"


def test_turns_keep_their_own_users_and_a_repeat_stays_distinct():
    turns = kept(SAMPLES / "turns.jsonl", Options())
    assert [turn.user_id for turn in turns] == ["mina", "17", "mina", "mina", "mina"]
    assert turns[0].occurred_at == turns[1].occurred_at
    assert len({turn.id for turn in turns}) == 5


def test_a_bad_line_is_explained_and_the_rest_goes_on(saved):
    lines = [
        '{"role": "user", "content": "cut',
        '{"role": "wizard", "content": "x"}',
        '{"role": "user", "content": "x", "occurred_at": "03/04/2026"}',
        '{"role": "user", "content": "I grow\\u0000 figs\x00\\ud83d"}',
    ]
    *skipped, turn = read(saved("\n".join(lines)), MINA)
    assert [entry.reason for entry in skipped] == [Reason.NOT_JSON, Reason.BAD_ROLE, Reason.BAD_TIME]
    assert skipped[2].where.startswith("history, line 3")
    assert turn.content == "I grow figs"


def test_a_turn_over_the_limit_is_split_and_loses_nothing(saved):
    paste = "The log says nothing new. " * 10_000 + "I grew up on a houseboat."
    turns = kept(saved(json.dumps({"role": "user", "id": "t", "content": paste})))
    assert [turn.id for turn in turns] == ["t", "t#2", "t#3"]
    assert "".join(turn.content for turn in turns) == paste


def test_an_id_does_not_give_a_secret_away(saved):
    ids = {kept(saved(json.dumps({"role": "user", "content": f"My PIN is {pin}"})))[0].id for pin in (1111, 2222)}
    assert len(ids) == 1


def test_mem0s_memories_keep_their_users_and_times():
    first, second = kept(SAMPLES / "mem0.json", Options())
    assert (first.user_id, first.memory.text, first.memory.turn_id) == ("mina", "Is vegetarian", "mem0-a1")
    assert first.memory.occurred_at.isoformat() == "2025-03-03T21:05:00-08:00"
    assert (second.user_id, second.memory.type, second.memory.agent_id) == ("joon", "procedural", "pico")


def test_memory_servers_points_keep_their_fields_without_their_vectors():
    v2, v1 = kept(SAMPLES / "points.json", Options())
    assert (v2.user_id, v2.memory.type, v2.memory.importance, v2.memory.location) == ("mina", "episodic", 8, "카페")
    assert (v2.memory.emotion.intensity, v2.memory.speaker, v2.memory.turn_id) == (0.7, None, "point-p1")
    assert "embedding" not in v2.memory.metadata
    assert (v1.user_id, v1.memory.occurred_at.year, v1.memory.metadata) == ("anonymous", 2024, {"topic": "craft"})


def test_a_dump_named_for_its_collection_has_that_type_unless_it_is_classified(tmp_path):
    dump = tmp_path / "semantic.jsonl"
    dump.write_text("\n".join(map(json.dumps, json.loads(sample("points.json"))["result"]["points"])))
    assert [entry.memory.type for entry in kept(dump)] == ["semantic"] * 2
    assert [entry.memory.type for entry in kept(dump, Options(classify=True))] == [None] * 2


def test_an_odd_emotion_does_not_lose_the_memory():
    memory = memory_of({"text": "피곤해", "emotion": {"valence": -0.4, "labels": "tired"}})
    assert (memory.emotion.labels, memory.metadata["emotion"]["valence"]) == (("tired",), -0.4)


def test_our_export_is_passed_on_untouched():
    lines = sample("export.jsonl").splitlines()
    assert [entry.record for entry in kept(SAMPLES / "export.jsonl")] == [json.loads(line) for line in lines]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", MINA, "no record of a known format"),
        ("Dear diary", MINA, "no record of a known format"),
        ("PK\x03\x04", MINA, "zip is damaged"),
        (sample("chatgpt.json")[:-40], MINA, "line 2: .* cut off"),
        (sample("chatgpt.json"), Options(), "--user"),
        (sample("turns.jsonl"), Options(timezone="Seoul"), "IANA"),
        ('{"record": "export", "version": 2}', MINA, "version"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_names_the_cause(saved, text, options, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        kept(saved(text), options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UnreadableFileError, match=r"gone\.json cannot be read"):
        read(tmp_path / "gone.json", MINA)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.text(), st.integers(1, 900)), max_size=8), st.integers(1, 5000))
def test_records_are_the_same_wherever_the_reads_end(texts, chunk):
    records = [{"text": text * times, "number": 1.5e-7, "flag": None} for text, times in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "_CHUNK_CHARACTERS", chunk)
        found = json_records.records_in(io.StringIO(json.dumps({"results": records})), "file")
        assert [record for _, record in found] == records
