"""Families: the groups of claims that can affect one another, and so must be folded together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from memstream.memory.claims import Claim, RecordedClaim
from memstream.memory.decisions import Decision
from memstream.memory.gist import Gist, gist_of
from memstream.memory.reconcile import bear_on


@dataclass(slots=True)
class Family:
    claims: list[RecordedClaim] = field(default_factory=list)
    """In the order in which they were said."""
    decisions: list[Decision] = field(default_factory=list)


def families(claims: Sequence[RecordedClaim], decisions: Sequence[Decision]) -> list[Family]:
    """Decisions that name a missing claim, or a pair of two voices, are left out."""
    by_id = {claim.id: claim for claim in sorted(claims, key=lambda claim: claim.order)}
    standing = [decision for decision in decisions if _stands(decision, by_id)]
    wordings = [(claim, claim.claim) for claim in by_id.values()]
    wordings += [(by_id[one.claim_id], one.wording) for one in standing if one.action == "edit" and one.wording]
    pairs = [(one.claim_id, one.other_id) for one in standing if one.other_id]

    parents = {claim_id: claim_id for claim_id in by_id}

    def root(claim_id: UUID) -> UUID:
        while parents[claim_id] != claim_id:
            parents[claim_id] = parents[parents[claim_id]]
            claim_id = parents[claim_id]
        return claim_id

    for first, second in (*_links(wordings), *pairs):
        parents[root(second)] = root(first)
    found: defaultdict[UUID, Family] = defaultdict(Family)
    for claim in by_id.values():
        found[root(claim.id)].claims.append(claim)
    for decision in standing:
        found[root(decision.claim_id)].decisions.append(decision)
    return list(found.values())


def _stands(decision: Decision, claims: dict[UUID, RecordedClaim]) -> bool:
    first, second = claims.get(decision.claim_id), claims.get(decision.other_id or decision.claim_id)
    return first is not None and second is not None and first.voice == second.voice


def _links(wordings: Sequence[tuple[RecordedClaim, Claim]]) -> Iterator[tuple[UUID, UUID]]:
    """Each gist is compared once however often it was said, and only with those that share a key."""
    seen: dict[tuple[object, Gist], UUID] = {}
    shortlists: defaultdict[tuple[object, str], list[tuple[Gist, UUID]]] = defaultdict(list)
    for claim, wording in wordings:
        gist = gist_of(wording)
        if twin := seen.get((claim.voice, gist)):
            yield twin, claim.id
            continue
        seen[claim.voice, gist] = claim.id
        for key in gist.keys:
            shortlist = shortlists[claim.voice, key]
            yield from ((other_id, claim.id) for other, other_id in shortlist if bear_on(gist, other))
            shortlist.append((gist, claim.id))
