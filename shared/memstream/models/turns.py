"""A turn: what was said."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Annotated, Any, Literal, Self, get_args
from uuid import uuid4
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from memstream.models.fields import (
    MAX_ID_CHARACTERS,
    MAX_REQUEST_TURNS,
    Id,
    Label,
    Metadata,
    Moment,
    Text,
    Zone,
    in_zone,
)
from memstream.models.problems import field_name

Role = Literal["user", "assistant", "system", "tool"]
Lane = Literal["live", "bulk"]

_MIN_BULK_TURNS = 50

DEFAULT_TENANT = "default"
DEFAULT_CONVERSATION = "default"
DIRECT_CONVERSATION = "direct"
"""Where a memory that is given directly has its source turn."""

_ROLES = {role: role for role in get_args(Role)} | {
    "human": "user",
    "ai": "assistant",
    "model": "assistant",
    "developer": "system",
    "function": "tool",
}
TEXT_PARTS = ("text", "input_text", "output_text")
_OPTIONAL = (
    "id", "conversation_id", "occurred_at", "timezone", "agent_id", "speaker", "remember", "expires_at", "tenant",
)  # fmt: skip
_STREAM_ONLY_FIELDS = ("tenant", "traceparent")
_MAX_IGNORED_LISTED = 100


@dataclass(frozen=True, slots=True)
class _MisplacedContent:
    """Stands for a missing content whose words are under another key, so that the error is that field's."""

    key: str


def _read_role(value: object) -> object:
    return _ROLES.get(value.strip().lower(), value) if isinstance(value, str) else value


def text_of(content: object) -> str:
    """The text in a message's content. Images, tool calls and tool results are not the speaker's words."""
    if content is None:
        return ""
    if isinstance(content, str):
        return content
    if isinstance(content, dict) and ("type" in content or "text" in content):
        return _text_of_part(content)
    if isinstance(content, _MisplacedContent):
        raise ValueError(
            f"is missing, and the text under the unknown field `{field_name([content.key])}` would be lost"
        )
    if not isinstance(content, list):
        raise ValueError("must be text, a content part, a list of them, or null")
    return "\n".join(filter(None, map(_text_of_part, content)))


def _text_of_part(part: object) -> str:
    if isinstance(part, str):
        return part
    if not isinstance(part, dict):
        raise ValueError("must hold only text and content parts")
    text = part.get("text") if part.get("type", "text") in TEXT_PARTS else None
    if not isinstance(text, str | None):
        raise ValueError("has a part whose text is not text")
    return text or ""


def ignored_fields(turns: Iterable[object], beside: Iterable[str] = ()) -> list[str]:
    """The unknown keys in these turns as they were sent. `beside` are the unknown keys of their batch."""
    keys = dict.fromkeys(key for turn in turns if isinstance(turn, Mapping) for key in _unknown_keys(turn))
    return [field_name([key]) for key in islice(keys | dict.fromkeys(beside), _MAX_IGNORED_LISTED)]


def _unknown_keys(turn: Mapping[str, Any]) -> Iterator[str]:
    return (key for key in turn if key not in _FIELDS and not (key == "name" and _names_the_speaker(turn)))


def _names_the_speaker(turn: Mapping[str, Any]) -> bool:
    """A `name` that could be no speaker's is an unknown field like any other."""
    name = turn.get("name")
    return isinstance(name, str) and len(name) <= MAX_ID_CHARACTERS and turn.get("speaker") in (None, "", name)


def _holds_text(value: object) -> bool:
    waiting = [value]
    while waiting:
        one = waiting.pop()
        if isinstance(one, str) and one.strip():
            return True
        if isinstance(one, dict | list):
            waiting += one.values() if isinstance(one, dict) else one
    return False


_Content = str | dict[str, Any] | list[dict[str, Any]] | None


class Turn(BaseModel):
    """One message of a chat, as it is published. Validating it cleans its text and masks its secrets."""

    model_config = ConfigDict(hide_input_in_errors=True)

    user_id: Id
    role: Annotated[Role, BeforeValidator(_read_role)]
    content: Annotated[Text, BeforeValidator(text_of, json_schema_input_type=_Content)] = Field(
        "", description="A user's turn that has none is refused if an unknown field holds text."
    )
    id: Id | None = Field(None, description="Unique within the conversation. The first write wins.")
    conversation_id: Id = DEFAULT_CONVERSATION
    occurred_at: Moment | None = Field(None, description="RFC 3339, or epoch seconds or milliseconds.")
    timezone: Zone | None = Field(None, description="An IANA name. Words like 'yesterday' are read in this zone.")
    agent_id: Id | None = None
    speaker: Label | None = Field(None, description="Who 'I' is, in a chat of several people. `name` is read as this.")
    metadata: Metadata = Field(default_factory=dict)
    remember: bool = Field(True, description="False is incognito: the turn is accepted, and stored nowhere.")
    expires_at: Moment | None = Field(None, description="From then on neither it nor its memories are recalled.")

    @model_validator(mode="before")
    @classmethod
    def _read_other_keys(cls, turn: object) -> object:
        if not isinstance(turn, Mapping):
            return turn
        if "content" not in turn and _read_role(turn.get("role")) == "user":
            unknown = (key for key in _unknown_keys(turn) if key not in _STREAM_ONLY_FIELDS and _holds_text(turn[key]))
            # Of several, the longest is likeliest to be the words.
            if (key := max(unknown, key=lambda key: len(turn[key]), default=None)) is not None:
                return {**turn, "content": _MisplacedContent(key)}
        return {**turn, "speaker": turn["name"]} if _names_the_speaker(turn) else turn

    @field_validator(*_OPTIONAL, mode="before", check_fields=False)
    @classmethod
    def _blank_is_absent(cls, value: object, info: ValidationInfo) -> object:
        """Flat stream fields have no null, so a backend sends an empty string."""
        if value is None or value == "":
            return cls.model_fields[str(info.field_name)].default
        return value

    @model_validator(mode="after")
    def _place_in_zone(self) -> Self:
        self.occurred_at = self.occurred_at and in_zone(self.occurred_at, self.timezone)
        self.expires_at = self.expires_at and in_zone(self.expires_at, self.timezone)
        return self

    def identified(self) -> Self:
        """With an id, so that sending it again stores nothing twice."""
        return self if self.id else self.model_copy(update={"id": uuid4().hex})


_FIELDS = frozenset(Turn.model_fields)


class TurnEvent(Turn):
    """A turn on the stream, where whoever writes is trusted to name the tenant."""

    tenant: Id = DEFAULT_TENANT


class TurnBatch(BaseModel):
    turns: list[Turn] = Field(max_length=MAX_REQUEST_TURNS)

    @model_validator(mode="before")
    @classmethod
    def _has_no_controls(cls, batch: object) -> object:
        """An unknown field is ignored, but to ignore these would keep words that were meant to go."""
        if isinstance(batch, dict) and (batch.get("remember") is False or batch.get("expires_at")):
            raise ValueError("remember and expires_at belong on each turn, and not beside `turns`")
        return batch


class TurnEdit(BaseModel):
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    content: Annotated[Text, BeforeValidator(text_of, json_schema_input_type=_Content)]


class Receipt(BaseModel):
    ids: list[str]
    ignored: list[str] = Field(default_factory=list, description="Unknown fields, which were not read.")


class RecordedTurn(BaseModel):
    """A turn as it is kept."""

    id: str
    conversation_id: str = DEFAULT_CONVERSATION
    role: Role
    content: str
    occurred_at: datetime
    timezone: str | None = None
    agent_id: str | None = None
    speaker: str | None = None
    metadata: dict[str, Any] = Field(default_factory=dict)
    expires_at: datetime | None = None

    @property
    def local_time(self) -> datetime:
        """The time on the speaker's own clock."""
        return self.occurred_at.astimezone(ZoneInfo(self.timezone)) if self.timezone else self.occurred_at


class Conversation(BaseModel):
    id: str
    turns: int
    started_at: datetime
    last_at: datetime
    summary: str | None = None


def lane_for(turns: int) -> Lane:
    """A chat sends a turn or an exchange at a time. Many at once are a history, which yields to live turns."""
    return "bulk" if turns >= _MIN_BULK_TURNS else "live"
