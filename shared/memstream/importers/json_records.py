"""The records of a JSON or JSON Lines file, one at a time, however large the file.

The standard decoder reads each record, since streaming parsers reject what real exports hold: half an emoji, NUL,
NaN and very long integers.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from memstream.importers.entries import Reason, Record, Skipped, UnreadableFileError

_LIST_KEYS = ("result", "results", "points", "memories", "conversations")
_SCALAR_MEMBER = r'"(?:count|next|previous|status|time|next_page_offset|usage)"\s*:\s*(?:"[^"]*"|[\w.+-]+)\s*,\s*'
_ENVELOPE = re.compile(rf'\{{\s*(?:{_SCALAR_MEMBER})*"(?:{"|".join(_LIST_KEYS)})"\s*:\s*[\[{{]')
_SPREAD_OVER_LINES = re.compile(r"\{\s*\n")
_BLANK = re.compile(r"[\s\ufeff\x00]*")
_DECODER = json.JSONDecoder(strict=False)
_CHUNK_CHARACTERS = 1 << 20
_LOOKAHEAD_CHARACTERS = 4096


def records_in(text: TextIO, name: str) -> Iterator[tuple[str, Record] | Skipped]:
    """Each object with its place. Lists, and the replies that wrap them, are opened."""
    cursor = _Cursor(text, name)
    for number, value in enumerate(_values(cursor), 1):
        if isinstance(value, Skipped):
            yield value
            continue
        where = f"{name}, line {cursor.value_line}, record {number}"
        yield (where, value) if isinstance(value, dict) else Skipped(where, Reason.OTHER_SHAPE)


class _Cursor:
    def __init__(self, text: TextIO, name: str) -> None:
        self._text, self._name = text, name
        self._buffer, self._position = "", 0
        self._line = self.value_line = 1

    @property
    def where(self) -> str:
        return f"{self._name}, line {self._line}"

    def peek(self) -> str:
        """The next character that is not blank, or "" at the end."""
        while True:
            if blank := _BLANK.match(self._buffer, self._position):
                self._move_to(blank.end())
            if len(self._buffer) - self._position >= _LOOKAHEAD_CHARACTERS or not self._fill():
                return self._buffer[self._position : self._position + 1]

    def sees(self, pattern: re.Pattern[str]) -> bool:
        return bool(self.peek() and pattern.match(self._buffer, self._position))

    def take(self, character: str) -> bool:
        if found := self.peek() == character:
            self._position += 1
        return found

    def value(self) -> Any:
        self.peek()
        self.value_line = self._line
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                near_end = len(self._buffer) - error.pos < _LOOKAHEAD_CHARACTERS
                if not ((near_end or error.msg.startswith("Unterminated")) and self._fill()):
                    raise
            else:
                self._move_to(end)
                return value

    def skip_line(self) -> None:
        while (end := self._buffer.find("\n", self._position)) < 0:
            self._position = len(self._buffer)
            if not self._fill():
                return
        self._move_to(end)

    def _move_to(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._position, position)
        self._position = position

    def _fill(self) -> bool:
        # Doubling keeps a very large record from being decoded more than a few times.
        if more := self._text.read(max(_CHUNK_CHARACTERS, len(self._buffer) - self._position)):
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)


def _values(cursor: _Cursor) -> Iterator[Any]:
    while cursor.peek():
        is_one_line = not (cursor.peek() == "[" or cursor.sees(_ENVELOPE) or cursor.sees(_SPREAD_OVER_LINES))
        try:
            yield from _opened(cursor)
        except (ValueError, RecursionError) as error:
            if isinstance(error, UnicodeError):
                raise
            if not is_one_line:
                raise UnreadableFileError(f"{cursor.where}: the JSON that starts here is broken or cut off.") from None
            yield Skipped(cursor.where, Reason.NOT_JSON)
            cursor.skip_line()
        cursor.take(",")


def _opened(cursor: _Cursor) -> Iterator[Any]:
    if cursor.take("["):
        while not cursor.take("]"):
            yield from _opened(cursor)
            cursor.take(",")
    elif cursor.sees(_ENVELOPE) and cursor.take("{"):
        while not cursor.take("}"):
            key = cursor.value()
            cursor.take(":")
            if key in _LIST_KEYS:
                yield from _opened(cursor)
            else:
                cursor.value()
            cursor.take(",")
    else:
        yield cursor.value()
