"""A stream entry, and the turn in it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple, Self

from pydantic import ValidationError

from memstream.models.fields import MAX_REQUEST_BYTES, masked_json, read_id
from memstream.models.problems import field_errors, in_one_line
from memstream.models.turns import DEFAULT_TENANT, TurnEvent


class EntryId(NamedTuple):
    milliseconds: int
    sequence: int

    @classmethod
    def parse(cls, text: bytes | str) -> Self:
        return cls(*map(int, (text.decode() if isinstance(text, bytes) else text).split("-")))

    def __str__(self) -> str:
        return f"{self.milliseconds}-{self.sequence}"

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.milliseconds / 1000, UTC)


@dataclass(frozen=True, slots=True)
class Entry:
    id: EntryId
    fields: Mapping[bytes, bytes]
    deliveries: int = 1


@dataclass(frozen=True, slots=True)
class Sender:
    """Whose an entry is, where that much can be read, with its body made safe to keep."""

    tenant: str
    user_id: str
    body: str


class BadEntryError(Exception):
    """Its message names the cause and holds none of the entry's text."""


def read_turn(entry: Entry) -> TurnEvent:
    """The entry's turn, with the entry's own id and time where it has none."""
    try:
        turn = TurnEvent.model_validate(_event(entry))
    except ValidationError as error:
        raise BadEntryError(in_one_line(field_errors(error.errors()))) from None
    turn.id = turn.id or str(entry.id)
    try:
        turn.occurred_at = turn.occurred_at or entry.id.time
    except (ValueError, OverflowError):
        raise BadEntryError("occurred_at: is needed where the entry's id is not a time") from None
    return turn


def read_owner(entry: Entry) -> tuple[str, str] | None:
    """The tenant and the user, whatever else may be wrong with the entry."""
    try:
        return _owner(_event(entry))
    except (BadEntryError, ValueError):
        return None


def read_sender(entry: Entry) -> Sender | None:
    try:
        event = _event(entry)
        tenant, user_id = _owner(event)
        kept = masked_json(event) | {"tenant": tenant, "user_id": user_id}
        return Sender(tenant, user_id, json.dumps(kept, ensure_ascii=False))
    except (BadEntryError, ValueError, RecursionError):
        return None


def _owner(event: Mapping[str, Any]) -> tuple[str, str]:
    return read_id(event.get("tenant") or DEFAULT_TENANT), read_id(event.get("user_id"))


def _event(entry: Entry) -> dict[str, Any]:
    if sum(map(len, entry.fields.values())) > MAX_REQUEST_BYTES:
        raise BadEntryError(f"the entry is larger than {MAX_REQUEST_BYTES // 2**20} MB")
    if b"data" in entry.fields and b"user_id" not in entry.fields:
        return _json_event(entry.fields[b"data"])
    return _flat_event(entry.fields)


def _json_event(data: bytes) -> dict[str, Any]:
    try:
        event = json.loads(data, strict=False)
    except UnicodeDecodeError:
        raise BadEntryError("data: is not UTF-8, so not JSON") from None
    except ValueError as error:
        raise BadEntryError(f"data: is not valid JSON ({error})") from None
    except RecursionError:
        raise BadEntryError("data: the JSON is nested too deep") from None
    if not isinstance(event, dict):
        raise BadEntryError("data: must be a JSON object")
    return event


def _flat_event(fields: Mapping[bytes, bytes]) -> dict[str, Any]:
    event: dict[str, Any] = {}
    for raw_name, value in fields.items():
        name = raw_name.decode(errors="replace")
        if name not in TurnEvent.model_fields:
            continue
        try:
            event[name] = value.decode(errors="surrogatepass")
        except UnicodeDecodeError:
            raise BadEntryError(f"{name}: is not UTF-8") from None
    if "metadata" in event:
        event["metadata"] = _loaded(event["metadata"] or "{}")
    # Text that merely looks like JSON is still what the user typed; only typed parts are parts.
    parts = _loaded(event["content"]) if event.get("content", "").startswith("[") else None
    if parts and isinstance(parts, list) and all(isinstance(part, dict) and "type" in part for part in parts):
        event["content"] = parts
    return event


def _loaded(text: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return text
