"""A turn: what was said."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self, get_args
from uuid import uuid4
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator, model_validator

from memstream.models.fields import MAX_REQUEST_TURNS, Id, Label, Metadata, Moment, Text, Zone, in_zone

Role = Literal["user", "assistant", "system", "tool"]
Lane = Literal["live", "bulk"]

DEFAULT_TENANT = "default"
DEFAULT_CONVERSATION = "default"
DIRECT_CONVERSATION = "direct"
"""Where a memory that is given directly has its source turn."""

_ROLES = {role: role for role in get_args(Role)} | {
    "human": "user",
    "ai": "assistant",
    "model": "assistant",
    "developer": "system",
}
_TEXT_PARTS = ("text", "input_text", "output_text")
_OPTIONAL = ("id", "conversation_id", "occurred_at", "timezone", "agent_id", "speaker", "tenant")


def _read_role(value: object) -> object:
    return _ROLES.get(value.strip().lower(), value) if isinstance(value, str) else value


def text_of(content: object) -> str:
    """The text in a message's content. Images, tool calls and tool results are not the speaker's words."""
    if content is None:
        return ""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise ValueError("must be text, a list of content parts, or null")
    return "\n".join(filter(None, map(_text_of_part, content)))


def _text_of_part(part: object) -> str:
    if isinstance(part, str):
        return part
    if not isinstance(part, dict):
        raise ValueError("must hold only text and content parts")
    text = part.get("text") if part.get("type", "text") in _TEXT_PARTS else None
    if not isinstance(text, str | None):
        raise ValueError("has a part whose text is not text")
    return text or ""


class Turn(BaseModel):
    """One message of a chat, as it is published. Validating it cleans its text and masks its secrets."""

    model_config = ConfigDict(hide_input_in_errors=True)

    user_id: Id
    role: Annotated[Role, BeforeValidator(_read_role)]
    content: Annotated[Text, BeforeValidator(text_of, json_schema_input_type=str | list[dict[str, Any]] | None)] = ""
    id: Id | None = Field(None, description="Unique within the conversation. The first write wins.")
    conversation_id: Id = DEFAULT_CONVERSATION
    occurred_at: Moment | None = Field(None, description="RFC 3339, or epoch seconds or milliseconds.")
    timezone: Zone | None = Field(None, description="An IANA name. Words like 'yesterday' are read in this zone.")
    agent_id: Id | None = None
    speaker: Label | None = Field(None, description="Who 'I' is, in a chat of several people.")
    metadata: Metadata = Field(default_factory=dict)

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
        return self

    def identified(self) -> Self:
        """With an id, so that sending it again stores nothing twice."""
        return self if self.id else self.model_copy(update={"id": uuid4().hex})


class TurnEvent(Turn):
    """A turn on the stream, where whoever writes is trusted to name the tenant."""

    tenant: Id = DEFAULT_TENANT


class TurnBatch(BaseModel):
    turns: list[Turn] = Field(max_length=MAX_REQUEST_TURNS)


class Receipt(BaseModel):
    ids: list[str]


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
