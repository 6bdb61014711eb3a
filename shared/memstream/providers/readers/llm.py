"""The reader with an LLM. The model proposes, and nothing is kept that the speaker's words do not bear out."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from memstream.memory.claims import Claim, RecordedClaim
from memstream.memory.classifier import Classifier
from memstream.memory.summary import MAX_SUMMARY_CHARACTERS
from memstream.models.turns import RecordedTurn
from memstream.providers.protocols import BadReplyError, Prompted, Usage, Verdict
from memstream.providers.readers import tasks
from memstream.providers.readers.chat import Asker, Chat, Task
from memstream.providers.readers.claims import claims_from
from memstream.providers.readers.excerpts import Excerpt, excerpt_batches, shortened, transcript_batches
from memstream.providers.readers.grounding import drifted, keeps_both, numbers
from memstream.providers.readers.tasks import FoundClaim

_PAIRS_A_CALL = 20
_LONGEST_STATEMENT = 600
_DRIFTED = "The model does not keep to the speaker's language"

Pair = tuple[RecordedClaim, RecordedClaim]
Found = list[tuple[Excerpt, FoundClaim]]


class LlmReader:
    def __init__(self, chat: Chat, classifier: Classifier, concurrency: int) -> None:
        self._chat = chat
        self._asker = Asker(chat, concurrency)
        self._classifier = classifier

    async def extract(self, turns: Sequence[Prompted], usage: Usage) -> list[list[Claim]]:
        batches = await asyncio.to_thread(excerpt_batches, turns)
        found = await self._asker.each(partial(self._extract, usage=usage), batches)
        proposals = [proposal for batch in found for proposal in batch]
        return await asyncio.to_thread(claims_from, proposals, len(turns), self._classifier)

    async def judge(self, pairs: Sequence[Pair], usage: Usage) -> list[Verdict | None]:
        batches = [pairs[start : start + _PAIRS_A_CALL] for start in range(0, len(pairs), _PAIRS_A_CALL)]
        verdicts = await self._asker.each(partial(self._judge, usage=usage), batches)
        return [verdict for batch in verdicts for verdict in batch]

    async def merge(self, first: Claim, second: Claim, usage: Usage) -> Claim | None:
        if max(len(first.text), len(second.text)) > _LONGEST_STATEMENT or first.polarity != second.polarity:
            return None
        merge = await self._asker.ask(tasks.MERGE, {"first": first.text, "second": second.text}, usage)
        if not merge.one_fact:
            return None
        if not merge.text:
            raise BadReplyError("The model's wording of a merge is empty")
        if not keeps_both(merge.text, first.text, second.text):
            return None
        if unchanged := next((claim for claim in (first, second) if claim.text == merge.text), None):
            return unchanged
        base, other = (first, second) if first.attribute or not second.attribute else (second, first)
        return replace(
            base,
            text=merge.text,
            importance=max(first.importance, second.importance),
            happened_on=base.happened_on or other.happened_on,
            emotion=base.emotion or other.emotion,
            location=base.location or other.location,
            links=tuple(dict.fromkeys(first.links + second.links)),
        )

    async def summarise(self, summary: str | None, turns: Sequence[RecordedTurn], usage: Usage) -> str:
        summary = summary or ""
        for batch in await asyncio.to_thread(transcript_batches, turns):
            data = {"summary": summary, "turns": batch, "limit": MAX_SUMMARY_CHARACTERS}
            written = (await self._asker.ask(tasks.SUMMARISE, data, usage)).summary
            if not written:
                raise BadReplyError("The model's summary is empty")
            said = " ".join([summary, *(turn["text"] for turn in batch)])
            if drifted(written, said):
                raise BadReplyError(_DRIFTED)
            summary = shortened(written, MAX_SUMMARY_CHARACTERS)
        return summary

    async def aclose(self) -> None:
        await self._chat.aclose()

    async def _extract(self, excerpts: list[Excerpt], usage: Usage) -> Found:
        found = await self._find(tasks.EXTRACT, excerpts, usage)
        if not (translated := _translated(found)):
            return found
        again = await self._find(tasks.EXTRACT_UNTRANSLATED, translated, usage)
        if _translated(again):
            raise BadReplyError(_DRIFTED)
        return [proposal for proposal in found if proposal[0] not in translated] + again

    async def _find(self, task: Task[tasks.FoundClaims], excerpts: list[Excerpt], usage: Usage) -> Found:
        numbered = dict(enumerate(excerpts, 1))
        reply = await self._asker.ask(task, {"turns": [each.shown(n) for n, each in numbered.items()]}, usage)
        if any(claim.turn not in numbered for claim in reply.claims):
            raise BadReplyError("The model's reply names a turn that it was not given")
        return [(numbered[claim.turn], claim) for claim in reply.claims]

    async def _judge(self, pairs: Sequence[Pair], usage: Usage) -> list[Verdict | None]:
        numbered = dict(enumerate(pairs, 1))
        shown = [
            {"n": n, "earlier": _dated(earlier), "later": _dated(later)} for n, (earlier, later) in numbered.items()
        ]
        reply = await self._asker.ask(tasks.JUDGE, {"pairs": shown}, usage)
        if sorted(each.pair for each in reply.verdicts) != list(numbered):
            raise BadReplyError("The model's reply does not give each pair one verdict")
        verdicts = {each.pair: each.verdict for each in reply.verdicts}
        return [verdicts[n] if _may_stand(verdicts[n], *pair) else None for n, pair in numbered.items()]


def _translated(found: Found) -> list[Excerpt]:
    return list(dict.fromkeys(excerpt for excerpt, claim in found if excerpt.is_translated_by(claim.quote, claim.text)))


def _dated(recorded: RecordedClaim) -> dict[str, str]:
    shown = {"text": shortened(recorded.claim.text, _LONGEST_STATEMENT), "said": recorded.said_at.date().isoformat()}
    return shown | ({"happened": day.isoformat()} if (day := recorded.claim.happened_on) else {})


def _may_stand(verdict: Verdict, earlier: RecordedClaim, later: RecordedClaim) -> bool:
    if earlier.speaker != later.speaker:
        return verdict == "distinct"
    first, second = numbers(earlier.claim.text), numbers(later.claim.text)
    return verdict != "same" or first <= second or second <= first
