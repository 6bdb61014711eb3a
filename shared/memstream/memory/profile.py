"""The profile, derived from what users have said of themselves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from memstream.language.attributes import STYLES, canonical_attribute
from memstream.models.memories import LASTING_IMPORTANCE, USER, Kind, Memory
from memstream.models.profile import Profile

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


def derive_profile(facts: Sequence[ProfileFact], overrides: Mapping[str, Any]) -> Profile:
    """Lists hold the memories' own words, most important first. A field in `overrides` wins, unless it is None."""
    own = [fact for fact in facts if fact.memory.status == "active" and fact.memory.subject == USER]
    newest = sorted(own, key=lambda fact: (fact.memory.valid_from, fact.memory.text), reverse=True)
    ranked = sorted(newest, key=lambda fact: (fact.memory.pinned, fact.memory.importance), reverse=True)
    styles = _texts(_about(newest, *STYLES), _STYLES_LENGTH)

    def of_kind(kind: Kind) -> list[str]:
        lasting = (fact for fact in ranked if fact.memory.importance >= LASTING_IMPORTANCE or fact.memory.pinned)
        return _texts(one for one in lasting if one.memory.kind == kind and one.memory.text not in styles)

    derived = Profile(
        name=_value(newest, "nickname") or _value(newest, "name"),
        location=_value(newest, "home") or _value(newest, "country"),
        preferences=of_kind("preference"),
        interests=of_kind("interest"),
        goals=of_kind("goal"),
        projects=of_kind("project"),
        expertise_level=next(iter(_texts(_about(newest, "expertise"))), None),
        communication_style=" ".join(styles) or None,
        constraints=_texts((fact for fact in ranked if fact.memory.kind == "constraint"), _CONSTRAINTS_LENGTH),
    )
    set_by_hand = {name: overrides[name] for name in Profile.model_fields if overrides.get(name) is not None}
    return derived.model_copy(update=set_by_hand)


def _about(facts: Iterable[ProfileFact], *attributes: str) -> list[ProfileFact]:
    return [fact for fact in facts if fact.attribute and canonical_attribute(fact.attribute) in attributes]


def _value(facts: Iterable[ProfileFact], attribute: str) -> str | None:
    return next((fact.value for fact in _about(facts, attribute) if fact.polarity and fact.value), None)


def _texts(facts: Iterable[ProfileFact], limit: int = _LIST_LENGTH) -> list[str]:
    return list(dict.fromkeys(fact.memory.text for fact in facts))[:limit]
