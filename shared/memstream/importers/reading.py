"""Reading a history, in whichever format its content shows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from io import TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import BinaryIO, cast

from pydantic import TypeAdapter, ValidationError

from memstream.importers import chatgpt, claude, kakaotalk, mem0, memory_server, own_export, turn_lines
from memstream.importers.checking import Ids
from memstream.importers.entries import (
    Entry,
    Exported,
    Options,
    Reason,
    Record,
    Remembered,
    Skipped,
    UnreadableFileError,
)
from memstream.importers.files import File, files_at
from memstream.importers.json_records import records_in
from memstream.importers.kakaotalk_layouts import opens_chat
from memstream.models.fields import Id, Zone

__all__ = ["Entry", "Exported", "Options", "Reading", "Remembered", "Skipped", "UnreadableFileError", "read"]

_KAKAOTALK = "KakaoTalk"
_JSON_FORMATS: dict[str, Callable[[Record], bool]] = {
    "memstream export": own_export.fits,
    "ChatGPT": chatgpt.fits,
    "Claude": claude.fits,
    "Memory Server": memory_server.fits,
    "mem0": mem0.fits,
    "turns": turn_lines.fits,
}
_WITHOUT_USERS = ("ChatGPT", "Claude", _KAKAOTALK)
_HEAD_CHARACTERS = 16_384
_RECORDS_TO_TELL_BY = 100


@dataclass
class Reading:
    """Iterate over it for the entries. A file that breaks off midway raises UnreadableFileError there."""

    format: str
    _files: list[File]
    _options: Options
    progress: float = 0
    """From 0 to 1, by bytes."""

    def __iter__(self) -> Iterator[Entry]:
        done, total = 0, sum(file.size for file in self._files) or 1
        for file in self._files:
            with file.text() as text:
                for entry in self._entries(text, file.name):
                    self.progress = min(1, (done + cast(BinaryIO, text.buffer).tell()) / total)
                    yield entry
            done += file.size
        self.progress = 1

    def _entries(self, text: TextIOWrapper, name: str) -> Iterator[Entry]:
        if self.format == _KAKAOTALK:
            yield from kakaotalk.entries(text, name, self._options)
            return
        ids = Ids()
        for found in records_in(text, name):
            yield from [found] if isinstance(found, Skipped) else self._of_record(*found, name, ids)

    def _of_record(self, where: str, record: Record, file_name: str, ids: Ids) -> Iterable[Entry]:
        if not _JSON_FORMATS[self.format](record):
            return [Skipped(where, Reason.OTHER_SHAPE)]
        match self.format:
            case "ChatGPT":
                return chatgpt.entries(where, record, self._options)
            case "Claude":
                return claude.entries(where, record, self._options)
            case "Memory Server":
                return memory_server.entries(where, record, self._options, file_name)
            case "mem0":
                return mem0.entries(where, record, self._options)
            case "turns":
                return turn_lines.entries(where, record, self._options, ids)
        return [Exported(record)]


def read(path: Path, options: Options) -> Reading:
    """Open a file, a zip or a folder. Raises UnreadableFileError, before any entry where it can."""
    _check(options)
    formats = {file: name for file in files_at(path) if (name := _format_of(file))}
    names = sorted(set(formats.values()))
    if not names:
        known = ", ".join([*_JSON_FORMATS, _KAKAOTALK])
        raise UnreadableFileError(f"{path.name} holds no record of a known format ({known}).")
    if len(names) > 1:
        raise UnreadableFileError(f"{path.name} mixes formats ({', '.join(names)}). Import its files one by one.")
    if names[0] in _WITHOUT_USERS and options.user_id is None:
        raise UnreadableFileError(f"A {names[0]} export names no user. Say whose it is with --user.")
    if names[0] == _KAKAOTALK:
        kakaotalk.check_me(formats, options.me)
    return Reading(names[0], list(formats), options)


def _check(options: Options) -> None:
    given = (("user", TypeAdapter(Id), options.user_id), ("time zone", TypeAdapter(Zone), options.timezone))
    for name, kind, value in given:
        try:
            if value is not None:
                kind.validate_python(value)
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise UnreadableFileError(f"The {name} {cause}.") from None


def _format_of(file: File) -> str | None:
    with file.text() as text:
        if any(map(opens_chat, text.read(_HEAD_CHARACTERS).splitlines())):
            return _KAKAOTALK
    with file.text() as text:
        for found in islice(records_in(text, file.name), _RECORDS_TO_TELL_BY):
            for name, fits in _JSON_FORMATS.items():
                if not isinstance(found, Skipped) and fits(found[1]):
                    if fits is own_export.fits:
                        own_export.check_header(*found)
                    return name
    return None
