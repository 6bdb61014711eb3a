"""The reader with no LLM."""

import asyncio
from collections.abc import Sequence

from memstream.memory.claims import Claim, RecordedClaim
from memstream.memory.classifier import Classifier
from memstream.memory.consolidate import says_all
from memstream.memory.extract import extract
from memstream.memory.summary import summarise
from memstream.models.turns import RecordedTurn
from memstream.providers.protocols import Prompted, Usage, Verdict


class LocalReader:
    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    async def extract(self, turns: Sequence[Prompted], usage: Usage) -> list[list[Claim]]:
        return await asyncio.to_thread(lambda: [extract(each.turn, each.previous, self._classifier) for each in turns])

    async def judge(self, pairs: Sequence[tuple[RecordedClaim, RecordedClaim]], usage: Usage) -> list[Verdict | None]:
        return [None] * len(pairs)

    async def merge(self, first: Claim, second: Claim, usage: Usage) -> Claim | None:
        if says_all(first, second):
            return first
        return second if says_all(second, first) else None

    async def summarise(self, summary: str | None, turns: Sequence[RecordedTurn], usage: Usage) -> str:
        return await asyncio.to_thread(summarise, summary, turns, self._classifier)

    async def aclose(self) -> None:
        pass
