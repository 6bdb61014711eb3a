"""A part of a turn as it may be shown: without withdrawn words, and with notes where it could mislead."""

from collections.abc import Sequence
from dataclasses import dataclass

from memstream.language.quoting import Span, without_spans
from memstream.language.terms import terms
from memstream.memory.spans import occurrences, overlap
from memstream.recall.documents import TurnRow
from memstream.recall.index.index import Index
from memstream.recall.lines import Line, inline, turn_line
from memstream.recall.tokens import shorten
from memstream.recall.withdrawn import HIDDEN, masked_turn, relative_to

_VOICES = {"quoted": "pasted or quoted", "unreal": "make-believe or not meant"}
_NOTED_SHARE, _WHOLE_SHARE = 0.25, 0.9
_STALE_FACT_TOKENS = 30
# A passage earns a line beside its memories once it has this many terms that they lack.
_MIN_EXTRA_TERMS = 2


@dataclass(frozen=True, slots=True)
class Excerpt:
    turn: int
    row: TurnRow
    text: str
    line: Line
    memories: Sequence[int]
    """The memories that were drawn from these words."""
    adds_something: bool
    """Whether it says more than its active memories do."""

    @property
    def is_all_hidden(self) -> bool:
        return HIDDEN in self.text and not terms(self.text.replace(HIDDEN, ""))


def passage_excerpt(index: Index, passage: int) -> Excerpt:
    start, end = index.passages["span"][passage].tolist()
    return index.derived_for_turn(excerpt, index.passages["turn"].item(passage), (start, end))


def excerpt(index: Index, turn: int, span: Span) -> Excerpt:
    row, is_hidden = index.turns.rows[turn], index.memories.table["is_hidden"]
    text, (shown, hidden) = row.content[slice(*span)], masked_turn(index, turn, span)
    drawn = (memory for memory in index.memories.of_turn(turn) if not is_hidden[memory])
    quoted = {memory: spans for memory in drawn if (spans := _quoted(index, memory, row, span))}
    line = _with_voices(turn_line(row.role, row.speaker, shown), index, turn, span)
    taken = [*hidden, *(relative_to(one, span) for memory_spans in quoted.values() for one in memory_spans)]
    rest = without_spans(text, taken) if taken else text
    # An LLM may quote a whole turn for a fact that is only a part of it.
    is_overquoted = sum(len(index.memories[memory].memory.text) for memory in quoted) < (len(text) - len(rest)) / 2
    adds_something = not taken or (is_overquoted and not hidden) or len(terms(rest)) >= _MIN_EXTRA_TERMS
    line = with_replaced_notes(line, index, list(quoted), is_all=len(quoted) == 1 and not adds_something)
    # A replaced or archived memory has no line, so only the passage can say it.
    is_said_by_memories = not adds_something and all(index.memories.table["is_active"][one] for one in quoted)
    return Excerpt(turn, row, shown, line, list(quoted), not is_said_by_memories)


def with_replaced_notes(line: Line, index: Index, memories: Sequence[int], *, is_all: bool = False) -> Line:
    """The line with a note for each of the memories that has been replaced. With `is_all`, the note names none."""
    for memory in (index.memories[number].memory for number in memories):
        if memory.status == "superseded":
            since = f" since {memory.valid_to.date()}" if memory.valid_to else ""
            which = "" if is_all else f": {shorten(inline(memory.text), _STALE_FACT_TOKENS)}"
            line = line.with_note(f"no longer true{since}{which}")
    return line


def _with_voices(line: Line, index: Index, turn: int, span: Span) -> Line:
    """The line with a note if it is pasted, make-believe, or a reply to make-believe."""
    row = index.turns.rows[turn]
    for voice, words in _VOICES.items() if row.voices else ():
        parts = [(start, end) for start, end, own in row.voices or () if own == voice and overlap((start, end), span)]
        share = sum(overlap(part, span) for part in parts) / (span[1] - span[0])
        # A few words amid the speaker's own need no note: what introduces them is there to read.
        if share >= _NOTED_SHARE or any(start < span[0] for start, _ in parts):
            line = line.with_note(words if share > _WHOLE_SHARE else f"partly {words}")
    prompt = index.turns.rows.get(index.turns.table["before"][turn]) if row.role == "assistant" else None
    return line.with_note(_VOICES["unreal"]) if prompt and prompt.in_make_believe else line


def _quoted(index: Index, memory: int, row: TurnRow, span: Span) -> list[Span]:
    """The spans of the turn that the memory quotes, if they overlap `span`."""
    sources = index.memories[memory].memory.sources
    quotes = {one.quote for one in sources if (one.turn_id, one.conversation_id) == (row.id, row.conversation_id)}
    return [place for quote in quotes if quote for place in occurrences(quote, row.content) if overlap(place, span)]
