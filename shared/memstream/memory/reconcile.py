"""How two claims bear on each other. Where the rules are in doubt, both stay."""

from itertools import product

from memstream.language.attributes import (
    ACCUMULATING,
    CONSTRAINTS,
    ENDED_BY_A_SWITCH,
    HABITUAL,
    MANY_VALUED,
    SUBSTITUTING,
)
from memstream.language.reading import Slot
from memstream.language.rivals import SORT_OF
from memstream.memory.claims import Claim, RecordedClaim
from memstream.memory.gist import Gist, gist_of, is_figure

_ONE_THING = 2
"""The most terms that are taken to name one thing."""


def keys(claim: Claim) -> frozenset[str]:
    """Related claims share a key, so a store need only look among those."""
    return gist_of(claim).keys


def related(first: RecordedClaim, second: RecordedClaim) -> bool:
    return first.voice == second.voice and bear_on(gist_of(first.claim), gist_of(second.claim))


def doubtful(first: RecordedClaim, second: RecordedClaim) -> bool:
    """Whether a pair that sounds alike is worth an LLM's opinion: one subject, and no rule that settles it."""
    one, other = gist_of(first.claim), gist_of(second.claim)
    return first.voice == second.voice and one.subject == other.subject and not bear_on(one, other)


def bear_on(first: Gist, second: Gist) -> bool:
    return same(first, second) or replaces(first, second) or replaces(second, first)


def same(first: Gist, second: Gist) -> bool:
    """Subject, value, numbers and polarity agree. Of two that fill the same slots, one may add detail."""
    if not _comparable(first, second):
        return False
    if (first.polarity, first.stance, first.day) != (second.polarity, second.stance, second.day):
        return False
    if first.displaced and second.displaced and first.displaced != second.displaced:
        return False
    if first.terms == second.terms:
        return first.figures == second.figures
    fuller, barer = sorted((first, second), key=lambda gist: -len(gist.terms))
    values = _values(barer)
    return first.polarity and bool(values) and values <= _values(fuller) and barer.terms <= fuller.terms


def replaces(later: Gist, earlier: Gist) -> bool:
    """What happened stays true, and a wish changes nothing but the same wish."""
    if not _comparable(later, earlier) or "event" in (later.stance, earlier.stance):
        return False
    if (later.stance == "wish") != (earlier.stance == "wish"):
        return False
    if later.polarity != earlier.polarity:
        return _contradicts(later, earlier)
    if not later.polarity or later.change == "added" or same(later, earlier):
        return False
    if pairs := _rival_slots(later, earlier):
        return any(_takes_the_slot(later, new, old) for new, old in pairs)
    if any(slot.attribute in MANY_VALUED | CONSTRAINTS for slot in earlier.slots):
        return False
    if _names_as_former(later, earlier):
        return True
    return later.changed and (_refills_the_frame(later, earlier) or _resets_a_figure(later, earlier))


def _comparable(first: Gist, second: Gist) -> bool:
    return first.subject == second.subject and not first.keys.isdisjoint(second.keys)


def _values(gist: Gist) -> set[tuple[str, frozenset[str]]]:
    return {(slot.attribute, slot.terms) for slot in gist.slots if slot.terms}


def _rival_slots(later: Gist, earlier: Gist) -> list[tuple[Slot, Slot]]:
    return [
        (new, old)
        for new, old in product(later.slots, earlier.slots)
        if old.attribute == new.attribute
        or (later.change == "switched" and ENDED_BY_A_SWITCH.get(new.attribute) == old.attribute)
    ]


def _takes_the_slot(later: Gist, new: Slot, old: Slot) -> bool:
    if new.attribute in MANY_VALUED:
        return bool(later.displaced) and later.displaced <= old.terms
    # "North Leeds" narrows "Leeds", and is no other home.
    narrows = new.terms <= old.terms or old.terms <= new.terms
    differs = not narrows or (len(new.numbers) == len(old.numbers) and new.numbers != old.numbers)
    gave_way = later.change in ("now", "switched") or (later.changed and new.attribute in HABITUAL)
    return differs and (new.exclusive or gave_way or _only_figures(later, new, old))


def _only_figures(later: Gist, new: Slot, old: Slot) -> bool:
    return later.changed and all(map(is_figure, new.terms ^ old.terms))


def _contradicts(later: Gist, earlier: Gist) -> bool:
    """A denial ends what it covers: no coffee at all ends coffee each morning, but no coffee after six does not."""
    denial, assertion = (earlier, later) if later.polarity else (later, earlier)
    if later.polarity and not later.changed and later.terms != earlier.terms:
        return False
    if denial.slots:
        return any(
            denied.terms == held.terms if denied.attribute in CONSTRAINTS else denied.terms <= held.terms
            for denied, held in _rival_slots(denial, assertion)
            if denied.terms or denial.change == "ended" or denial.terms <= assertion.terms
        )
    if denial.stance != assertion.stance or any(slot.attribute in CONSTRAINTS for slot in assertion.slots):
        return False
    return denial.terms <= assertion.terms and len(assertion.terms - denial.terms) <= 2 * _ONE_THING


def _names_as_former(later: Gist, earlier: Gist) -> bool:
    """Saying "Python instead of Java" ends what was about Java, and not what only mentions it."""
    if not later.displaced or not later.displaced <= earlier.terms:
        return False
    if earlier.displaced and earlier.displaced <= later.terms:
        return True
    beside = earlier.terms - later.displaced - later.terms - ACCUMULATING - SUBSTITUTING
    return later.changed and len(beside) <= (_ONE_THING if later.change == "switched" else 0)


def _refills_the_frame(later: Gist, earlier: Gist) -> bool:
    """The same words around another thing, with a word of change: "I swim on Fridays now"."""
    frame, new, old = later.terms & earlier.terms, later.terms - earlier.terms, earlier.terms - later.terms
    telling = frame - ACCUMULATING
    if later.stance != earlier.stance or not new:
        return False
    if all(map(is_figure, new | (old - ACCUMULATING))):
        return bool(telling) and (bool(old) or "have" in frame)
    new_sorts, old_sorts = ({SORT_OF[term] for term in terms if term in SORT_OF} for terms in (new, old))
    if new_sorts and old_sorts:
        alone = len(old - ACCUMULATING - SUBSTITUTING) <= _ONE_THING
        return new_sorts == old_sorts and alone and (later.change == "switched" or _in_place(later, frame, new, old))
    if later.change == "lately" or not old or max(len(new), len(old)) > _ONE_THING:
        return False
    words = [term for term in telling if not is_figure(term)]
    return len(words) >= _ONE_THING or (bool(frame & SUBSTITUTING) and min(len(new), len(old)) == 1)


def _resets_a_figure(later: Gist, earlier: Gist) -> bool:
    """Saying "my dose went up to 50 mg" ends what gave that dose another number of mg."""
    if later.change != "switched" or earlier.slots or not any(term[-1].isdigit() for term in earlier.terms):
        return False
    unsaid = [(slot.named | slot.terms) - earlier.terms for slot in later.slots if slot.named]
    return any(terms and all(term[-1].isdigit() for term in terms) for terms in unsaid)


def _in_place(later: Gist, frame: frozenset[str], new: frozenset[str], old: frozenset[str]) -> bool:
    """Only the rivals differ, after a verb whose objects do not add up."""
    return bool(frame - ACCUMULATING) and (later.change == "now" or len(new) == len(old) == 1)
