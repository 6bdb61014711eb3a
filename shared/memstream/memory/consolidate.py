"""When one memory makes another needless."""

from memstream.memory.claims import Claim
from memstream.memory.gist import gist_of
from memstream.memory.reconcile import same


def says_all(first: Claim, second: Claim) -> bool:
    """The second's words must stand unbroken in the first: liking hot dogs is not liking dogs."""
    fuller, barer = gist_of(first), gist_of(second)
    if not (barer.terms <= fuller.terms and barer.displaced <= fuller.displaced):
        return False
    if same(fuller, barer):
        return True
    # More words make a denial say less, and another slot's value is another fact.
    if not (fuller.polarity and barer.polarity) or barer.slots or barer.day not in (None, fuller.day):
        return False
    length = len(barer.wording)
    runs = (fuller.wording[start : start + length] for start in range(len(fuller.wording)))
    return (fuller.subject, fuller.stance) == (barer.subject, barer.stance) and length > 1 and barer.wording in runs
