"""What a language's reader makes of one clause, in terms that no longer depend on the language."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from memstream.language.attributes import is_one_valued

SPEAKER = "user"
SOMEONE = "someone"
"""The subject behind a pronoun. Two such clauses need not be about one person."""

Stance = Literal["state", "taste", "wish", "event"]
Change = Literal["none", "added", "lately", "now", "switched", "ended"]
"""`added` joins what held before ("also"). `lately`, `now` and `switched` say ever more plainly that it gave way."""

Terms = tuple[str, ...]
TermsOf = Callable[[str], Terms]


@dataclass(frozen=True, slots=True, kw_only=True)
class Slot:
    """An attribute that a clause fills, and the words that fill it."""

    attribute: str
    value: str | None
    terms: frozenset[str]
    exclusive: bool = False
    """It holds one value at a time, as a home does."""
    named: frozenset[str] = frozenset()
    """The attribute's own terms, where the speaker named it."""

    @property
    def numbers(self) -> list[str]:
        """With their repeats, which `terms` loses: 3/3 is no part of 3/17."""
        return sorted(re.findall(r"\d+", self.value or ""))


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    subject: str = SPEAKER
    slots: tuple[Slot, ...] = ()
    polarity: bool = True
    stance: Stance = "state"
    change: Change = "none"
    terms: Terms = ()
    """Normalised content words in order, without the subject, the negation and the markers of change."""
    displaced: Terms = ()
    """The terms of what is named as the lesser or former choice: Java, in "Python instead of Java"."""
    location: str | None = None


@dataclass(frozen=True, slots=True)
class Shape:
    """A way to state an attribute. The pattern's groups are `value` and, where the speaker names it, `attribute`."""

    attribute: str
    pattern: re.Pattern[str]
    change: Change = "none"
    """What this wording says by itself: a move is a switch."""
    sole: bool = False
    """This wording names the only value, though the attribute can hold several."""
    value: str | None = None
    """Where the wording itself is the value."""


def shape(attribute: str, pattern: str, change: Change = "none", *, sole: bool = False, value: str = "") -> Shape:
    return Shape(attribute, re.compile(pattern, re.IGNORECASE), change, sole, value or None)


@dataclass(frozen=True, slots=True)
class Filled:
    slots: tuple[Slot, ...]
    rest: str
    """The words that no shape accounts for."""
    change: Change

    def reading(self, terms_of: TermsOf, *, one_of_a_kind: bool) -> Reading:
        """No value is the only one where the subject may be one of several, as "my sister" may."""
        filled = (term for slot in self.slots for term in (slot.attribute, *sorted(slot.terms)))
        return Reading(
            slots=tuple(replace(slot, exclusive=slot.exclusive and one_of_a_kind) for slot in self.slots),
            polarity=self.change != "ended",
            change=self.change,
            terms=(*filled, *terms_of(self.rest)),
            location=next((slot.value for slot in self.slots if slot.attribute in ("home", "country")), None),
        )


def slot_of(attribute: str, value: str | None, found: re.Match[str], shape: Shape, terms_of: TermsOf) -> Slot:
    return Slot(
        attribute=attribute,
        value=value,
        terms=frozenset(terms_of(value or "")),
        exclusive=shape.sole or is_one_valued(attribute),
        named=frozenset(terms_of(found.groupdict().get("attribute") or "")),
    )


def fill(words: str, shapes: Iterable[Shape], to_slot: Callable[[Shape, re.Match[str]], Slot | None]) -> Filled:
    """The slots that these words fill, each by the first shape that fits it."""
    slots: dict[str, Slot] = {}
    rest = list(words)
    change: Change = "none"
    for shape in shapes:
        found = shape.pattern.search(words)
        if not found or (slots and not shape.attribute) or not (slot := to_slot(shape, found)):
            continue
        if slot.attribute not in slots:
            slots[slot.attribute] = slot
            rest[found.start() : found.end()] = " " * len(found.group())
            change = shape.change if change == "none" else change
    return Filled(tuple(slots.values()), "".join(rest), change)


def take(pattern: re.Pattern[str], words: str) -> tuple[str, bool]:
    """The words without what the pattern matches, and whether it did."""
    left, count = pattern.subn(" ", words)
    return " ".join(left.split()), bool(count)
