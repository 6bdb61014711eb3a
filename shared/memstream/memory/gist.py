"""A claim's gist: what is left of it once its wording is set aside."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache

from memstream.language.attributes import ACCUMULATING, ENDED_BY_A_SWITCH, UNITS, canonical_attribute
from memstream.language.dates import resolve_date
from memstream.language.reading import SOMEONE, Change, Slot, Stance, Terms
from memstream.language.rivals import SORT_OF
from memstream.language.statements import read_statement
from memstream.memory.claims import Claim


@dataclass(frozen=True, kw_only=True)
class Gist:
    subject: str
    slots: tuple[Slot, ...]
    polarity: bool
    stance: Stance
    change: Change
    wording: Terms
    """Its terms in the order said."""
    terms: frozenset[str]
    displaced: frozenset[str]
    day: date | None
    """The day that tells it from a like statement: two runs of 5 km are two memories."""

    @property
    def changed(self) -> bool:
        return self.change not in ("none", "added")

    @property
    def figures(self) -> Terms:
        """Its numbers, units, weekdays, months and times of day."""
        return tuple(filter(is_figure, self.wording))

    @cached_property
    def keys(self) -> frozenset[str]:
        """Two gists that bear on each other share one of these."""
        attributes = {ENDED_BY_A_SWITCH.get(slot.attribute, slot.attribute) for slot in self.slots}
        terms = self.terms.union(self.displaced, *(slot.named for slot in self.slots))
        telling = {term for term in terms if term not in ACCUMULATING and not is_figure(term)}
        sorts = {SORT_OF[term] for term in telling if term in SORT_OF}
        return frozenset(f"{self.subject}: {key}"[:200] for key in attributes | sorts | (telling or self.terms))


def is_figure(term: str) -> bool:
    return term[0] == "@" or term[-1].isdigit() or term in UNITS


@lru_cache(maxsize=4096)
def gist_of(claim: Claim) -> Gist:
    reading = read_statement(claim.text)
    slots, polarity = reading.slots, reading.polarity
    if claim.attribute and claim.value and not slots:  # an LLM saw a shape that the rules do not know
        value = frozenset(read_statement(claim.value).terms)
        attribute = canonical_attribute(claim.attribute)
        slots = (Slot(attribute=attribute, value=claim.value, terms=value, exclusive=claim.exclusive),)
        polarity = claim.polarity
    is_dated = reading.stance == "event" or (reading.change == "none" and not reading.slots)
    return Gist(
        subject=f"{SOMEONE} {claim.text}" if claim.subject == SOMEONE else claim.subject.casefold(),
        slots=slots,
        polarity=polarity,
        stance=reading.stance,
        change="now" if claim.changed and reading.change == "none" else reading.change,
        wording=reading.terms,
        terms=frozenset(reading.terms),
        displaced=frozenset(reading.displaced),
        day=claim.happened_on if is_dated or _names_a_day(slots) else None,
    )


def _names_a_day(slots: tuple[Slot, ...]) -> bool:
    """True of "My flight is tomorrow", whose value means another day each time that it is said."""
    return any(slot.value and resolve_date(slot.value, date(2000, 1, 1)) for slot in slots)
