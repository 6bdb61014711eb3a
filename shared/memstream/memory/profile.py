"""The profile, derived from what users have said of themselves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from memstream.models.memories import LASTING_IMPORTANCE, USER, Kind, Memory
from memstream.models.profile import Profile

NAME, HOME, EXPERTISE, STYLE = "name", "home", "expertise", "communication style"

# Claims of release 0.1 tell these apart.
_NAMES, _HOMES = (NAME, "nickname"), (HOME, "country")
_STYLES = (STYLE, "answer length", "answer language", "answer register")

_LIST_LENGTH = 10
_CONSTRAINTS_LENGTH = 50
"""Longer than the other lists: an allergy left out does harm."""
_STYLES_LENGTH = 3


@dataclass(frozen=True, slots=True)
class ProfileFact:
    memory: Memory
    attribute: str | None
    value: str | None
    polarity: bool


def derive_profile(facts: Sequence[ProfileFact], overrides: Mapping[str, Any], user_id: str) -> Profile:
    """Lists hold the memories' own words, most important first. A field in `overrides` wins, unless it is None."""
    own = [fact for fact in facts if fact.memory.status == "active" and _is_own(fact.memory, user_id)]
    newest = sorted(own, key=lambda fact: (fact.memory.valid_from, fact.memory.text), reverse=True)
    ranked = sorted(newest, key=lambda fact: (fact.memory.pinned, fact.memory.importance), reverse=True)
    styles = _texts(_about(newest, *_STYLES), _STYLES_LENGTH)

    def of_kind(kind: Kind) -> list[str]:
        lasting = (fact for fact in ranked if fact.memory.importance >= LASTING_IMPORTANCE or fact.memory.pinned)
        return _texts(one for one in lasting if one.memory.kind == kind and one.memory.text not in styles)

    derived = Profile(
        name=_value(newest, _NAMES),
        location=_value(newest, _HOMES),
        preferences=of_kind("preference"),
        interests=of_kind("interest"),
        goals=of_kind("goal"),
        projects=of_kind("project"),
        expertise_level=next(iter(_texts(_about(newest, EXPERTISE))), None),
        communication_style=" ".join(styles) or None,
        constraints=_texts((fact for fact in ranked if fact.memory.kind == "constraint"), _CONSTRAINTS_LENGTH),
    )
    set_by_hand = {name: overrides[name] for name in Profile.model_fields if overrides.get(name) is not None}
    return derived.model_copy(update=set_by_hand)


def _is_own(memory: Memory, user_id: str) -> bool:
    """A named speaker is someone else in the user's chat, unless the name is the user's id."""
    return memory.subject == USER and (memory.speaker or user_id).casefold() == user_id.casefold()


def _about(facts: Iterable[ProfileFact], *attributes: str) -> list[ProfileFact]:
    return [fact for fact in facts if fact.attribute in attributes]


def _value(facts: Iterable[ProfileFact], attributes: Sequence[str]) -> str | None:
    return next((fact.value for fact in _about(facts, *attributes) if fact.polarity and fact.value), None)


def _texts(facts: Iterable[ProfileFact], limit: int = _LIST_LENGTH) -> list[str]:
    return list(dict.fromkeys(fact.memory.text for fact in facts))[:limit]
