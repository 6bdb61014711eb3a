"""Families: the groups of claims that verdicts and decisions link, and that must be folded together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from memstream.memory.claims import RecordedClaim
from memstream.memory.decisions import Decision
from memstream.memory.verdicts import Verdict


@dataclass(slots=True)
class Family:
    claims: list[RecordedClaim] = field(default_factory=list)
    """In the order in which they were said."""
    verdicts: list[Verdict] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)


def families(
    claims: Sequence[RecordedClaim], verdicts: Sequence[Verdict], decisions: Sequence[Decision]
) -> list[Family]:
    """What names a missing claim, or a pair of two voices, is left out. So is `distinct`, which links nothing."""
    by_id = {claim.id: claim for claim in sorted(claims, key=lambda claim: claim.order)}
    parents = {claim_id: claim_id for claim_id in by_id}

    def root(claim_id: UUID) -> UUID:
        while parents[claim_id] != claim_id:
            parents[claim_id] = parents[parents[claim_id]]
            claim_id = parents[claim_id]
        return claim_id

    def link(first: UUID, second: UUID) -> bool:
        if stands := first in by_id and second in by_id and by_id[first].voice == by_id[second].voice:
            parents[root(second)] = root(first)
        return stands

    verdicts = [one for one in verdicts if one.relation != "distinct" and link(one.earlier, one.later)]
    decisions = [
        one for one in decisions if one.action != "distinct" and link(one.claim_id, one.other_id or one.claim_id)
    ]
    found: defaultdict[UUID, Family] = defaultdict(Family)
    for claim in by_id.values():
        found[root(claim.id)].claims.append(claim)
    for verdict in verdicts:
        found[root(verdict.later)].verdicts.append(verdict)
    for decision in decisions:
        found[root(decision.claim_id)].decisions.append(decision)
    return list(found.values())
