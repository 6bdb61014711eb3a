"""What reading a file takes and gives."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from memstream.models.memories import NewMemory
from memstream.models.turns import Turn


class UnreadableFileError(Exception):
    """The file cannot be read, or not with these options. The message names the cause."""


@dataclass(frozen=True)
class Options:
    user_id: str | None = None
    """Whose it all becomes. Without it, each record must name its own user."""
    me: str | None = None
    """The user's name in a KakaoTalk room."""
    timezone: str | None = None
    """The IANA zone of records that name none. For KakaoTalk it defaults to Asia/Seoul."""
    classify: bool = False
    """Leave a memory's type to the reader, whatever its record says."""


class Reason(StrEnum):
    NOT_JSON = "It is not valid JSON."
    OTHER_SHAPE = "It is not shaped like the file's other records."
    NO_TEXT = "It holds no text."
    NOT_SPEECH = "It is a notice, a hidden message or a tool's work."
    ABANDONED = "It was replaced by an edit or a retry."
    NO_USER = "It names no valid user."
    BAD_ROLE = "Its role is not user, assistant, system or tool."
    BAD_TIME = "Its time or time zone is unreadable or ambiguous."
    BAD_ID = "One of its ids is not valid."
    BAD_METADATA = "Its metadata is too large or is not a JSON object."
    TOO_LONG = "It is too long for one memory."
    BAD_FIELD = "One of its fields has a value of the wrong kind."


@dataclass(frozen=True)
class Remembered:
    user_id: str
    memory: NewMemory


@dataclass(frozen=True)
class Exported:
    """A line of our own export, untouched."""

    record: dict[str, Any]


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: Reason


Entry = Turn | Remembered | Exported | Skipped
Record = dict[str, Any]
