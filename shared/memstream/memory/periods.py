"""Periods: a family's memories as they open, grow and close while its claims are replayed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from memstream.memory.claims import Claim, RecordedClaim
from memstream.memory.decisions import Decision
from memstream.memory.verdicts import Verdict


@dataclass(slots=True, eq=False)
class Period:
    """One memory in the making."""

    claims: list[RecordedClaim]
    wording: Claim
    worded_by: UUID | None
    """The claim whose words it has. None once an edit or a merge has chosen them: then no repeat changes them."""
    tellings: list[Claim]
    """Every wording since the last edit, from which the details are gathered."""
    replaced: list["Period"] = field(default_factory=list)
    ended_at: datetime | None = None
    successor: UUID | None = None
    """A claim of the period that replaced it."""


class Timeline:
    """Takes a family's claims in the order said, with its decisions in between."""

    def __init__(self, verdicts: Sequence[Verdict]) -> None:
        self.period_of: dict[UUID, Period] = {}
        self._said: dict[UUID, RecordedClaim] = {}
        self._verdicts_on: defaultdict[UUID, list[Verdict]] = defaultdict(list)
        for verdict in verdicts:
            self._verdicts_on[verdict.later].append(verdict)

    def say(self, claim: RecordedClaim) -> None:
        rulings = self._rulings(claim)
        repeated = [earlier for earlier, verdict in rulings.items() if verdict.relation != "replaces"]
        # One period only: a short claim that agrees with two longer ones must not fuse them.
        if period := next((one for one in repeated if one.ended_at is None), None):
            period.claims.append(claim)
            period.tellings.append(claim.claim)
            if rulings[period].relation == "refines" and self._has_words_of(period, rulings[period].earlier):
                period.wording, period.worded_by = claim.claim, claim.id
        else:
            period = Period([claim], claim.claim, claim.id, [claim.claim])
        self._said[claim.id], self.period_of[claim.id] = claim, period

        rivals = [earlier for earlier, verdict in rulings.items() if verdict.relation == "replaces"]
        # Saying an ended fact again also ends what it had once replaced, if a person has restored that since.
        rivals += (old for one in repeated if one.ended_at for old in one.replaced if old not in rulings)
        for rival in rivals:
            self._end(rival, claim.said_at, claim.id)

    def decide(self, decision: Decision, now: datetime) -> None:
        """`now` is when the latest claim was said: validity is kept in the speaker's time, not the wall clock's."""
        period = self.period_of[decision.claim_id]
        if decision.action == "edit" and decision.wording:
            period.wording, period.worded_by, period.tellings = decision.wording, None, [decision.wording]
        elif decision.action == "restore" and period.ended_at:
            latest = self._latest_successor(period)
            period.ended_at = period.successor = None
            self._end(latest, now, period.claims[0].id)
        elif decision.action == "retire":
            self._end(period, max(decision.ended_at or now, period.claims[0].said_at), decision.other_id)
        elif decision.action == "merge" and decision.other_id:
            self._merge(period, self.period_of[decision.other_id], decision.wording)

    def _rulings(self, claim: RecordedClaim) -> dict[Period, Verdict]:
        """One verdict for each period, latest first: that on the claim that words it, or else on its latest."""
        verdicts = [one for one in self._verdicts_on[claim.id] if one.earlier in self._said]
        rulings: dict[Period, Verdict] = {}
        for verdict in sorted(verdicts, key=lambda one: self._said[one.earlier].order, reverse=True):
            period = self.period_of[verdict.earlier]
            if period not in rulings or period.worded_by == verdict.earlier:
                rulings[period] = verdict
        return rulings

    def _has_words_of(self, period: Period, claim_id: UUID) -> bool:
        return period.worded_by is not None and period.wording.text == self._said[claim_id].claim.text

    def _latest_successor(self, period: Period) -> Period:
        seen = {period}
        while period.successor and (following := self.period_of[period.successor]) not in seen:
            seen.add(period := following)
        return period

    def _merge(self, kept: Period, absorbed: Period, wording: Claim | None) -> None:
        if kept is not absorbed:
            if kept.ended_at or absorbed.ended_at:
                return
            kept.claims = sorted(kept.claims + absorbed.claims, key=lambda claim: claim.order)
            kept.tellings += absorbed.tellings
            kept.replaced += absorbed.replaced
            self.period_of.update((claim.id, kept) for claim in absorbed.claims)
        if wording:
            kept.wording, kept.worded_by = wording, None

    def _end(self, period: Period, at: datetime, successor: UUID | None) -> None:
        period = self.period_of[period.claims[0].id]  # it may have been merged since it was named
        following = self.period_of[successor] if successor else None
        if period.ended_at is None and following is not period:
            period.ended_at, period.successor = at, successor
            if following:
                following.replaced.append(period)
