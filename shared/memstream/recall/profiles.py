"""A user's profile and its lines in the context, kept up to date without reading every memory again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any

from memstream.memory.profile import derive_profile
from memstream.models.profile import Profile
from memstream.recall.documents import IndexedMemory
from memstream.recall.lines import Line, inline, line

_LABELS = {
    "name": "name",
    "location": "location",
    "communication_style": "style",
    "expertise_level": "expertise",
    "preferences": "preference",
    "projects": "project",
    "goals": "goal",
    "interests": "interest",
}


@dataclass(frozen=True, slots=True)
class ProfileLine:
    field: int
    line: Line


@dataclass(frozen=True, slots=True)
class ShownProfile:
    profile: Profile
    constraints: list[ProfileLine]
    others: list[ProfileLine]
    """The first of every field, then the second of every field, so that a small budget starves none."""


@dataclass(slots=True)
class _Derived:
    contenders: dict[str, IndexedMemory]
    """A profile holds the best few of each kind, so a memory that lost can only come back when a winner goes."""
    profile: Profile | None = None
    overrides: dict[str, Any] | None = None
    shown: ShownProfile | None = None
    is_stale: bool = True


class Profiles:
    def __init__(self) -> None:
        self._facts: dict[str, IndexedMemory] = {}
        self._by_agent: dict[str | None, _Derived] = {}

    def add(self, fact: IndexedMemory) -> None:
        if fact.memory.status != "active":
            return
        self._facts[fact.memory.id] = fact
        for agent_id, derived in self._by_agent.items():
            if _is_visible(fact, agent_id):
                derived.contenders[fact.memory.id] = fact
                derived.is_stale = True

    def remove(self, memory_id: str) -> None:
        if self._facts.pop(memory_id, None):
            self._by_agent = {agent: one for agent, one in self._by_agent.items() if memory_id not in one.contenders}

    def of(self, user_id: str, agent_id: str | None, overrides: Mapping[str, Any]) -> ShownProfile:
        if (derived := self._by_agent.get(agent_id)) is None:
            visible = {key: fact for key, fact in self._facts.items() if _is_visible(fact, agent_id)}
            derived = self._by_agent[agent_id] = _Derived(visible)
        if derived.is_stale:
            derived.is_stale = False
            profile = derive_profile(list(derived.contenders.values()), {}, user_id)
            derived.contenders = _winners(derived.contenders, profile)
            if profile != derived.profile:
                derived.profile, derived.shown = profile, None
        if derived.shown is None or derived.overrides != overrides:
            facts = list(derived.contenders.values())
            derived.overrides, derived.shown = dict(overrides), _shown(derive_profile(facts, overrides, user_id))
        return derived.shown


def _is_visible(fact: IndexedMemory, agent_id: str | None) -> bool:
    return agent_id is None or fact.memory.agent_id in (None, agent_id)


def _winners(facts: dict[str, IndexedMemory], profile: Profile) -> dict[str, IndexedMemory]:
    held = set(chain.from_iterable(_values(profile, field) for field in Profile.model_fields))
    style = profile.communication_style or ""
    return {key: f for key, f in facts.items() if f.memory.text in held or f.value in held or f.memory.text in style}


def _shown(profile: Profile) -> ShownProfile:
    def lines(field: str, place: int) -> Iterator[ProfileLine]:
        opening = f"- {_LABELS[field]}: " if field in _LABELS else "- "
        return (ProfileLine(place, line(opening, inline(value))) for value in _values(profile, field))

    in_turns = zip_longest(*(lines(field, place) for place, field in enumerate(_LABELS)))
    return ShownProfile(profile, list(lines("constraints", 0)), list(filter(None, chain.from_iterable(in_turns))))


def _values(profile: Profile, field: str) -> list[str]:
    held = getattr(profile, field)
    return [value for value in (held if isinstance(held, list) else [held]) if value]
