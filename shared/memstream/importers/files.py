"""The files behind a path, and their text."""

import codecs
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from memstream.importers.entries import UnreadableFileError

_CONVERSATIONS = re.compile(r"conversations(?:-\d+)?\.json")
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt", ".csv")
_SAMPLE_BYTES = 1 << 20
_ENCRYPTED = 0x1


@dataclass(frozen=True)
class File:
    name: str
    size: int
    open_bytes: Callable[[], IO[bytes]]

    @contextmanager
    def text(self) -> Iterator[io.TextIOWrapper]:
        with _explained(self.name):
            with self.open_bytes() as stream:
                encoding = _encoding_of(stream.read(_SAMPLE_BYTES))
            with io.TextIOWrapper(self.open_bytes(), encoding) as text:
                yield text


def files_at(path: Path) -> list[File]:
    """The file itself, or those in a zip or folder that may hold a history."""
    with _explained(path.name):
        if path.is_dir():
            inside = (inner for inner in path.rglob("*") if inner.is_file())
            return _histories([_plain(inner, inner.relative_to(path).as_posix()) for inner in inside], path)
        if path.exists() and not path.is_file():
            raise UnreadableFileError(f"{path.name} is a pipe or a device. Save it to a file first.")
        with path.open("rb") as stream:
            if stream.read(2) != b"PK":
                return [_plain(path, path.name)]
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise UnreadableFileError(f"{path.name} is locked with a password. Unpack it first.")
    return _histories([File(one.filename, one.file_size, partial(_member, path, one)) for one in members], path)


def _plain(path: Path, name: str) -> File:
    return File(name, path.stat().st_size, lambda: path.open("rb"))


def _member(path: Path, member: zipfile.ZipInfo) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:  # an open member keeps the file open
        return archive.open(member)


def _histories(files: list[File], path: Path) -> list[File]:
    visible = [file for file in files if not any(part.startswith(".") for part in PurePath(file.name).parts)]
    chosen = [file for file in visible if _CONVERSATIONS.fullmatch(PurePath(file.name).name)]
    chosen = chosen or [file for file in visible if file.name.lower().endswith(_SUFFIXES)]
    if not chosen:
        raise UnreadableFileError(f"{path.name} holds no conversations.json and no other JSON, text or CSV file.")
    return sorted(chosen, key=lambda file: file.name)


def _encoding_of(sample: bytes) -> str:
    encoding = json.detect_encoding(sample)
    try:
        codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeDecodeError:
        return "cp949"  # what Korean Windows saves as "ANSI"
    return encoding


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise UnreadableFileError(f"{name} is not UTF-8, UTF-16 or CP949 text. Save it as UTF-8.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise UnreadableFileError(f"{name}: the zip is damaged or cut off. Download it again.") from None
    except NotImplementedError:
        raise UnreadableFileError(f"{name}: the zip uses an unusual compression. Unpack it first.") from None
    except OSError as error:
        raise UnreadableFileError(f"{name} cannot be read: {error.strerror}.") from None
