"""Fitting memories and passages into the block, so that nothing is said twice and nothing stale reads as current."""

from collections.abc import Iterable

from memstream.language.terms import terms
from memstream.models.recall import HISTORY_CHARACTERS
from memstream.recall.block import MEMORIES, Block, said_on
from memstream.recall.conversations import Place
from memstream.recall.index import Index, Passage
from memstream.recall.lines import Line, line
from memstream.recall.table import Mask
from memstream.recall.tokens import shorten

# What a passage says beyond a memory is worth a line once it has this many terms, or is this long.
_TERMS_THAT_ADD = 2
_CHARACTERS_THAT_ADD = 30
_STALE_FACT_TOKENS = 30
_MISSES_WHEN_FULL = 8


class Packer:
    def __init__(self, index: Index, block: Block, visible: Mask, history: Iterable[str]) -> None:
        self.block = block
        self.memories: dict[int, bool] = {}
        """The documents whose text stands in the block, and whether on a line of their own."""
        self.passages: dict[int, Passage] = {}
        self.said: set[tuple[str | None, str]] = set()
        """Speakers, and words of theirs that stand in the block."""
        self._index = index
        self._visible = visible
        self._history = {text[:HISTORY_CHARACTERS] for text in history}
        self._misses = 0
        self._shown_of_turn: dict[int, str] = {}

    def fill(self, documents: Iterable[int]) -> None:
        """Adds these, best first, until the block is full."""
        for document in documents:
            if document in self._index.passages:
                self._add_passage(document)
            else:
                self._add_memory(document)
            if self._misses >= _MISSES_WHEN_FULL:
                return

    def note_turn(self, place: Place, speaker: str | None, text: str) -> None:
        """This much of a turn now stands in the block, so the memories that it holds word for word need no line."""
        self.said.add((speaker, text))
        self._shown_of_turn[place.row] = f"{self._shown_of_turn.get(place.row, '')}\n{text}"
        for document in place.memories:
            remembered = self._index.memories[document]
            if remembered.memory.status == "active" and remembered.line.text in text and not remembered.line.after:
                self.said.add((speaker, remembered.line.text))
                if self.memories.get(document):
                    self.block.remove(MEMORIES, remembered.line)
                    self.memories[document] = False

    def marked(self, place: Place, text: str, shown: Line) -> Line:
        """The line, with a note for each fact in `text` that has since been replaced."""
        notes = ""
        for document, quote in place.memories.items():
            remembered = self._index.memories[document]
            if remembered.memory.status == "superseded" and _overlap(text, quote):
                is_all = len(place.memories) == 1 and not _adds_to(text, quote)
                which = "" if is_all else f": {shorten(remembered.line.text, _STALE_FACT_TOKENS)}"
                notes += f" [no longer true{f' since {remembered.ended}' if remembered.ended else ''}{which}]"
        return line(shown.before, shown.text, notes) if notes else shown

    def _add_memory(self, document: int) -> None:
        if document in self.memories:
            return
        remembered = self._index.memories[document]
        said = remembered.memory.speaker, remembered.line.text
        if said in self.said and not remembered.line.after:
            self.memories[document] = False
        elif self.block.add(MEMORIES, remembered.line):
            self.memories[document] = True
            self.said.add(said)
        else:
            self._misses += 1

    def _add_passage(self, document: int) -> None:
        passage = self._index.passages[document]
        if passage.turn.content[:HISTORY_CHARACTERS] in self._history:
            return
        place, speaker, shown = passage.place, passage.turn.speaker, passage.line
        if place.memories:
            text = passage.text
            if (memory := self._memory_saying_all_of(place, text)) is not None:
                self._add_memory(memory)
                return
            if (shown := self.marked(place, text, shown)).after:
                self._add_successors(place, text)
        if (speaker, shown.text) in self.said or shown.text in self._shown_of_turn.get(place.row, ""):
            return
        if self.block.add(said_on(place.day), shown, (place.moment, document)):
            self.passages[document] = passage
            self.note_turn(place, speaker, shown.text)
        else:
            self._misses += 1

    def _add_successors(self, place: Place, text: str) -> None:
        """A query often has more words in common with an old fact than with the one that replaced it."""
        for document, quote in place.memories.items():
            is_replaced = self._index.memories[document].memory.status == "superseded"
            if is_replaced and _overlap(text, quote) and (current := self._current(document)) is not None:
                self._add_memory(current)

    def _current(self, document: int | None) -> int | None:
        seen = set()
        while document is not None and document not in seen:
            memory = self._index.memories[document].memory
            if memory.status == "active":
                return document if self._visible[document] else None
            seen.add(document)
            document = self._index.document_of.get(memory.superseded_by or "")
        return None

    def _memory_saying_all_of(self, place: Place, text: str) -> int | None:
        for document, quote in place.memories.items():
            memory = self._index.memories[document].memory
            # An LLM may quote a whole turn for a fact that is only a part of it.
            is_as_long = len(memory.text) + _CHARACTERS_THAT_ADD > len(text)
            if is_as_long and memory.status == "active" and self._visible[document] and not _adds_to(text, quote):
                return document
        return None


def _adds_to(text: str, quote: str) -> bool:
    if len(text) > len(quote) + _CHARACTERS_THAT_ADD or quote not in text:
        return True
    return len(terms(text.replace(quote, " "))) >= _TERMS_THAT_ADD


def _overlap(text: str, quote: str) -> bool:
    """A passage may begin or end in the middle of a quote."""
    cuts = range(3, min(len(text), len(quote)))
    return quote in text or text in quote or any(text.endswith(quote[:n]) or text.startswith(quote[-n:]) for n in cuts)
