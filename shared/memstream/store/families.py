"""Families: the sets of claims that can affect each other, so that a fold need not read all of a user's."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from uuid import UUID

from memstream.memory.claims import RecordedClaim
from memstream.memory.decisions import Decision
from memstream.memory.reconcile import related
from memstream.store.claims import HeldClaim


class Families:
    """A union-find. A claim that has not been folded is a family of its own, under its id."""

    def __init__(self) -> None:
        self._joined: dict[UUID, UUID] = {}
        self.touched: set[UUID] = set()

    def of(self, claim: HeldClaim) -> UUID:
        family = claim.family or claim.id
        while family in self._joined:
            family = self._joined[family]
        return family

    def join(self, seed: HeldClaim, other: HeldClaim) -> None:
        if other.family:
            self.touched.add(other.family)
        if (joining := self.of(seed)) != (kept := self.of(other)):
            self._joined[joining] = kept


def link(seeds: Sequence[HeldClaim], known: Mapping[UUID, HeldClaim], decisions: Sequence[Decision]) -> Families:
    """Join each seed with the known claims that the rules or a decision relate to it."""
    families = Families()
    families.touched.update(seed.family for seed in seeds if seed.family)
    readings = _readings(known.values(), decisions)
    by_key = defaultdict(list)
    for claim in known.values():
        for key in claim.keys:
            by_key[key].append(claim)

    for seed in seeds:
        for other in {one.id: one for key in seed.keys for one in by_key[key]}.values():
            pairs = product(readings[seed.id], readings[other.id])
            if families.of(seed) != families.of(other) and any(related(*pair) for pair in pairs):
                families.join(seed, other)

    seed_ids = {seed.id for seed in seeds}
    for decision in decisions:
        pair = (decision.claim_id, decision.other_id or decision.claim_id)
        for one, other_id in (pair, pair[::-1]):
            if one in seed_ids and other_id in known:
                families.join(known[one], known[other_id])
    return families


def _readings(claims: Iterable[HeldClaim], decisions: Sequence[Decision]) -> dict[UUID, list[RecordedClaim]]:
    """Each claim as it was said, and as it has been reworded."""
    readings = {claim.id: [claim.recorded] for claim in claims}
    for decision in decisions:
        if decision.wording and (said := readings.get(decision.claim_id)):
            said.append(replace(said[0], claim=decision.wording))
    return readings
