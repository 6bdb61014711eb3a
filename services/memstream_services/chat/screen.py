"""The terminal. What a user or a model wrote is shown as text, and cannot move the cursor or pass for markup."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress

from rich.console import Console
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from memstream import Context, Memory
from memstream.language.cleaning import clean

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Screen:
    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._errors = Console(highlight=False, stderr=True)
        self._is_mid_line = False
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` editing and history, wide characters too)

    def ask(self) -> str:
        return clean(input("\n> " if sys.stdin.isatty() else "")).strip()

    def stream(self, words: str) -> None:
        if words:
            self._console.print(_plain(words), end="", soft_wrap=True)
            self._is_mid_line = not words.endswith("\n")

    def end_line(self) -> None:
        if self._is_mid_line:
            self.stream("\n")

    def note(self, words: str) -> None:
        self.end_line()
        self._console.print(_plain(words, "dim"), soft_wrap=True)

    def warn(self, words: str) -> None:
        self.end_line()
        self._errors.print(_plain(words, "yellow"), soft_wrap=True)

    def context(self, context: Context) -> None:
        if context.text:
            title = f"The context for a model, {context.tokens} tokens"
            self._console.print(Panel(_plain(context.text), title=title, title_align="left"))
        else:
            self.note("Nothing is remembered yet, so a model would get no context.")

    def memories(self, memories: Sequence[Memory]) -> None:
        if not memories:
            self.note("No memories.")
            return
        columns = Column(justify="right"), Column(overflow="fold"), Column(style="dim"), Column(style="dim")
        table = Table(*columns, box=None, show_header=False)
        for number, memory in enumerate(memories, 1):
            table.add_row(str(number), _plain(memory.text), memory.kind, str(memory.valid_from.date()))
        self._console.print(table)


def _plain(words: str, style: str = "") -> Text:
    return Text(_CONTROLS.sub("", clean(words)), style)
