"""Turns as they are published, or whole conversations as `{"messages": [...]}`."""

from collections.abc import Iterator

from memstream.importers.checking import Ids, fingerprint, turns_of
from memstream.importers.entries import Entry, Options, Reason, Record, Skipped
from memstream.models.turns import text_of

_TIME_KEYS = ("occurred_at", "timestamp", "created_at")
_SHARED_KEYS = ("user_id", "agent_id", "timezone", "metadata")


def fits(record: Record) -> bool:
    return "role" in record or _messages_of(record) is not None


def entries(where: str, record: Record, options: Options, ids: Ids) -> Iterator[Entry]:
    if "role" in record:
        yield from _turns(where, record, options, ids)
        return
    messages = _messages_of(record) or []
    shared = {key: record[key] for key in _SHARED_KEYS if key in record}
    shared["conversation_id"] = _first_of(record, "conversation_id", "id")
    if shared["conversation_id"] is None:
        shared["conversation_id"] = fingerprint(*(_words_of(one) for one in messages if isinstance(one, dict)))
    time = _first_of(record, *_TIME_KEYS)
    # Counted within the record, so that a transcript that is logged again as it grows adds only its new turns.
    within = Ids()
    for number, message in enumerate(messages, 1):
        place = f"{where}, message {number}"
        if isinstance(message, dict):
            yield from _turns(place, shared | message, options, within, time)
        else:
            yield Skipped(place, Reason.OTHER_SHAPE)


def _turns(where: str, record: Record, options: Options, ids: Ids, time: object = None) -> Iterator[Entry]:
    own_time = _first_of(record, *_TIME_KEYS)
    fields = record | {
        "user_id": options.user_id or record.get("user_id"),
        "occurred_at": time if own_time is None else own_time,
        "timezone": record.get("timezone") or options.timezone,
    }
    if _first_of(record, "id") is None:
        who = (record.get(key) for key in ("user_id", "conversation_id", "role", "speaker"))
        fields["id"] = ids.next_for(*who, own_time, _words_of(record))
    yield from turns_of(where, fields)


def _messages_of(record: Record) -> list[object] | None:
    return next((record[key] for key in ("messages", "turns") if isinstance(record.get(key), list)), None)


def _first_of(record: Record, *keys: str) -> object:
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)


def _words_of(message: Record) -> str:
    try:
        return text_of(message.get("content"))
    except ValueError:  # the turn is skipped, with its reason, when it is checked
        return ""
