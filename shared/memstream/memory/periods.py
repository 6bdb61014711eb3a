"""Periods: a family's memories as they open, grow and close while its claims are replayed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from memstream.memory.claims import Claim, RecordedClaim
from memstream.memory.consolidate import says_all
from memstream.memory.decisions import Decision
from memstream.memory.gist import Gist, gist_of
from memstream.memory.reconcile import replaces, same


@dataclass(slots=True, eq=False)
class Period:
    """One memory in the making."""

    claims: list[RecordedClaim]
    wording: Claim
    lead: Gist
    """The fullest thing that it says. A repeat must agree with this, or repeats could drift from fact to fact."""
    gists: set[Gist]
    tellings: list[Claim]
    """Every wording since the last edit, from which the details are gathered."""
    worded: bool = False
    """A person or an LLM chose the wording, so no repeat changes it."""
    verdicts: list[Decision] = field(default_factory=list)
    ended_at: datetime | None = None
    successor: UUID | None = None
    """A claim of the period that replaced it."""


class Timeline:
    """Takes a family's claims in the order said, with its decisions in between."""

    def __init__(self, verdicts: Sequence[Decision]) -> None:
        """`verdicts` are an LLM's on pairs, oldest first."""
        self.period_of: dict[UUID, Period] = {}
        self._said: dict[UUID, RecordedClaim] = {}
        self._current: list[Period] = []
        self._verdicts: dict[UUID, list[Decision]] = {}
        for verdict in {frozenset(_pair(one)): one for one in verdicts}.values():
            for claim_id in _pair(verdict):
                self._verdicts.setdefault(claim_id, []).append(verdict)

    def say(self, claim: RecordedClaim) -> None:
        gist = gist_of(claim.claim)
        verdicts = list(self._verdicts.get(claim.id, ()))
        period = Period([claim], claim.claim, gist, {gist}, [claim.claim], verdicts=verdicts)
        self._said[claim.id] = claim
        self.period_of[claim.id] = period
        self._current.append(period)
        period = self._join_repeats(period)
        rulings = self._rulings(period)
        for rival in self._rivals(period):
            if ruling := rulings.get(rival):
                ends = ruling.action == "replaces" and self._winner(ruling) is period
            else:
                # What is said in one breath holds together, unless the speaker takes it back.
                ends = (gist.changed or not _one_turn(claim, rival.claims[-1])) and _displaces(gist, rival)
            if ends:
                self._end(rival, claim.said_at, claim.id)

    def decide(self, decision: Decision, now: datetime) -> None:
        """`now` is when the latest claim was said: validity is kept in the speaker's time, not the wall clock's."""
        period = self.period_of[decision.claim_id]
        current = period.ended_at is None
        if decision.action == "edit" and decision.wording:
            period.wording, period.tellings, period.worded = decision.wording, [decision.wording], True
            period.lead = gist_of(decision.wording)
            period.gists = {period.lead}
            if current:
                self._assert(period, now)
        elif decision.action == "restore" and not current:
            period.ended_at = period.successor = None
            self._current.append(period)
            self._assert(period, now)
        elif decision.action == "retire" and current:
            self._end(period, max(decision.ended_at or now, period.claims[0].said_at), None)
        elif decision.action == "merge" and current and decision.other_id:
            self._merge(period, self._said[decision.other_id], decision.wording)

    def _assert(self, period: Period, now: datetime) -> None:
        """A person vouches for this period, which is as good as saying it."""
        gist = period.lead
        period = self._join_repeats(period)
        rulings = self._rulings(period)
        for rival in self._rivals(period):
            kept_apart = rival in rulings and rulings[rival].action == "distinct"
            if not kept_apart and _displaces(gist, rival):
                self._end(rival, now, period.claims[0].id)

    def _join_repeats(self, period: Period) -> Period:
        rulings = self._rulings(period)
        twins = [other for other, ruling in rulings.items() if ruling.action == "same"]
        if not twins:
            # One twin only: a short claim that agrees with two longer ones must not fuse them.
            unruled = [other for other in self._rivals(period) if other not in rulings]
            exact = [other for other in unruled if period.lead in other.gists]
            twins = (exact or [other for other in unruled if same(period.lead, other.lead)])[:1]
        for twin in twins:
            fuller = not twin.worded and len(period.lead.terms) > len(twin.lead.terms)
            period = self._join(twin, period, worded_by=period if period.worded or fuller else twin)
        return period

    def _merge(self, period: Period, claim: RecordedClaim, wording: Claim | None) -> None:
        other = self.period_of[claim.id]
        if other is period or other.ended_at is not None:
            return
        if wording:
            merged = self._join(period, other, worded_by=period)
            merged.wording, merged.worded = wording, True
        elif other.wording == claim.claim or says_all(period.wording, other.wording):
            self._join(period, other, worded_by=period)
        elif says_all(other.wording, period.wording):
            self._join(period, other, worded_by=other)

    def _join(self, kept: Period, absorbed: Period, *, worded_by: Period) -> Period:
        kept.wording, kept.lead, kept.worded = worded_by.wording, worded_by.lead, worded_by.worded
        in_order = kept.claims[-1].order < absorbed.claims[0].order
        kept.claims += absorbed.claims
        if not in_order:
            kept.claims.sort(key=lambda claim: claim.order)
        kept.gists |= absorbed.gists
        kept.tellings += absorbed.tellings
        kept.verdicts += absorbed.verdicts
        self.period_of.update((claim.id, kept) for claim in absorbed.claims)
        self._current.remove(absorbed)
        return kept

    def _end(self, period: Period, at: datetime, successor: UUID | None) -> None:
        period.ended_at, period.successor = at, successor
        self._current.remove(period)

    def _rivals(self, period: Period) -> list[Period]:
        return [other for other in self._current if other is not period]

    def _rulings(self, period: Period) -> dict[Period, Decision]:
        """The latest verdict between this period and each current one."""
        rulings = {}
        for verdict in sorted(period.verdicts, key=lambda one: one.decided_at):
            for claim_id in _pair(verdict):
                other = self.period_of.get(claim_id)
                if other and other is not period and other.ended_at is None:
                    rulings[other] = verdict
        return rulings

    def _winner(self, verdict: Decision) -> Period:
        return self.period_of[max(_pair(verdict), key=lambda claim_id: self._said[claim_id].order)]


def _pair(verdict: Decision) -> tuple[UUID, UUID]:
    return verdict.claim_id, verdict.other_id or verdict.claim_id


def _one_turn(first: RecordedClaim, second: RecordedClaim) -> bool:
    return (first.conversation_id, first.turn_id) == (second.conversation_id, second.turn_id)


def _displaces(gist: Gist, period: Period) -> bool:
    return any(replaces(gist, held) for held in period.gists)
