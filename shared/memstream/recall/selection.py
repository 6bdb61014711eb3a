"""Step 4: choosing the block's lines. A fact is shown once, and the latest word on it is shown after it."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Self

from memstream.models.recall import HISTORY_CHARACTERS, Reason
from memstream.recall.entries import Entries
from memstream.recall.excerpts import Excerpt
from memstream.recall.index.table import Mask
from memstream.recall.lines import Line
from memstream.recall.rendering import Block, Entry, Place, Section

_MISSES_WHEN_FULL = 4
_PROMPT_TOKENS = 50


class Selection:
    def __init__(self, entries: Entries, max_tokens: int) -> None:
        self.entries = entries
        self.block = Block(max_tokens)
        self.holders: dict[int, Entry] = {}
        """Each memory that the block shows, with the entry that holds it: its own line, or a turn's."""
        self.passages: dict[int, Entry] = {}
        self._by_wording: dict[tuple[str | None, str], Entry] = {}
        self._recent: dict[int, str] = {}
        self._history: set[str] = set()
        self._passing: Mask | None = None

    def copy_for(self, history: Iterable[str], passing: Mask | None = None) -> Self:
        """A copy to add to, which leaves out the caller's `history` and the documents that are not `passing`."""
        other = copy(self)
        other._passing = passing
        other.block, other.holders, other._by_wording = self.block.copy(), dict(self.holders), dict(self._by_wording)
        other.passages, other._recent = dict(self.passages), dict(self._recent)
        other._history = {text[:HISTORY_CHARACTERS] for text in history}
        return other

    def add_memories(self, memories: Iterable[tuple[int, Reason]], reserve: int = 0) -> None:
        """Best first, until the block is full."""
        misses = 0
        for memory, reason in memories:
            if (misses := misses + (not self.add_memory(memory, reason, reserve=reserve))) >= _MISSES_WHEN_FULL:
                return

    def add_passages(self, passages: Iterable[int]) -> None:
        """Best first, until the block is full."""
        misses = 0
        for passage in passages:
            if (misses := misses + (not self._add_passage(passage))) >= _MISSES_WHEN_FULL:
                return

    def add_memory(self, memory: int, reason: Reason, section: Section = Section.MEMORIES, reserve: int = 0) -> bool:
        """Returns False if it does not fit. For a replaced memory, its replacement is added instead."""
        if memory in self.holders and not self._is_promoted(memory, section):
            return True
        if not (fact := self.entries.fact(memory)).is_active:
            wanted = filter(self._passes, fact.latest_words[:1])
            return all(self.add_memory(one, "latest_word", section, reserve) for one in wanted)
        entry = self.entries.memory(memory, reason, section)
        if memory not in self.holders and (same_wording := self._by_wording.get(entry.wording_key)):
            self.holders[memory] = same_wording
            return True
        return self.add(entry, reserve, required=section == Section.ALWAYS)

    def add_recent(self, excerpt: Excerpt, line: Line, order: int, reserve: int) -> bool:
        entry = self.entries.of_turn(excerpt, line, Place(Section.RECENT, order=(order,)), "recent")
        if added := self.add(entry, reserve, required=True):
            self._recent[excerpt.turn] = line.text
        return added

    def add(self, entry: Entry, reserve: int = 0, *, required: bool = False, alongside: Sequence[Entry] = ()) -> bool:
        """Add the entry with the latest word on each of its facts, or else nothing. `alongside` is added with it.

        A `required` entry, such as an allergy or a recent turn, is added even if there is no room for the latest words.
        """
        if entry.line.tokens > self.block.tokens_left - reserve and entry.memory is not None:
            return False
        holders = {memory: entry for memory in entry.holds if self._may_take_over(entry, memory)}
        added = [*alongside, entry]
        if self._change(*self._with_latest_words(added, holders), reserve):
            return True
        return required and self._change(added, holders, reserve)

    def _passes(self, memory: int) -> bool:
        return self._passing is None or bool(self._passing[self.entries.index.memories.table["document"][memory]])

    def _may_take_over(self, entry: Entry, memory: int) -> bool:
        """Whether the entry may become the memory's holder. A passage never takes one from what is always shown."""
        holder = self.holders.get(memory)
        if holder is None or self._is_promoted(memory, entry.place.section):
            return True
        return holder.place.section == Section.MEMORIES or entry.reason == "recent"

    def _is_promoted(self, memory: int, section: Section) -> bool:
        """Whether the memory was added as the latest word on another line, and now belongs in what is always shown."""
        return section < Section.MEMORIES and self.holders[memory].place.section == Section.SINCE

    def _with_latest_words(self, added: list[Entry], holders: dict[int, Entry]) -> tuple[list[Entry], dict[int, Entry]]:
        """Add the latest word on each entry after it. One that is already shown too early is moved down."""
        for stale in (waiting := list(added)):
            for later in filter(self._passes, stale.later):
                holder = holders.get(later) or self.holders.get(later)
                if holder and holder.place >= stale.place:
                    continue
                has_own_line = holder is not None and holder.memory == later
                # Under "Always respect" or "Profile", it would pass for a constraint or a part of the profile.
                section = Section.MEMORIES if stale.place.section == Section.MEMORIES else Section.SINCE
                moved = self.entries.memory(later, holder.reason if holder and has_own_line else "latest_word", section)
                added = [*(one for one in added if one.memory != later), moved]
                holders = holders | {later: moved}
                waiting.append(moved)
        return added, holders

    def _change(self, added: Sequence[Entry], holders: dict[int, Entry], reserve: int) -> bool:
        removed = [old for memory in holders if (old := self.holders.get(memory)) and old.memory == memory]
        if fits := self.block.change(added, removed, reserve):
            self.holders |= holders
            for entry in added:
                self._by_wording[entry.wording_key] = entry
        return fits

    def _add_passage(self, passage: int) -> bool:
        entry = self.entries.passage(passage)
        excerpt = entry.excerpt
        if not excerpt or passage in self.passages or self._is_in_history(excerpt):
            return True
        if not excerpt.adds_something:
            fitted = [self.add_memory(memory, "match") for memory in filter(self._passes, excerpt.memories)]
            return all(fitted)
        if entry.wording_key in self._by_wording or entry.line.text in self._recent.get(excerpt.turn, ""):
            return True
        prompt = {} if excerpt.row.role == "user" else self._prompt_of(excerpt)
        if added := self.add(entry, alongside=list(prompt.values())):
            self.passages |= prompt
            self.passages[passage] = entry
        return added

    def _prompt_of(self, reply: Excerpt) -> dict[int, Entry]:
        """The start of the turn that an assistant's reply answers, without which the reply makes little sense."""
        index, agent_id = self.entries.index, self.entries.agent_id
        passages = index.passages_of(turn := index.turns.table["before"].item(reply.turn))
        if not passages or turn in self._recent or not self.passages.keys().isdisjoint(passages):
            return {}
        whole = self.entries.passage(passages[0])
        excerpt, line = whole.excerpt, whole.line.cut_to(_PROMPT_TOKENS)
        if (
            not (excerpt and line)
            or self._is_in_history(excerpt)
            or (self._passing is not None and not self._passing[index.passages["document"][passages[0]]])
            or (agent_id is not None and excerpt.row.agent_id not in (None, agent_id))
        ):
            return {}
        return {passages[0]: self.entries.of_turn(excerpt, line, whole.place, "prompt")}

    def _is_in_history(self, excerpt: Excerpt) -> bool:
        return bool(self._history) and excerpt.row.content[:HISTORY_CHARACTERS] in self._history
