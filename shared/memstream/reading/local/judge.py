"""The judge with no LLM: one network that reads both claims at once."""

import asyncio
from collections.abc import Sequence

from memstream.language.terms import numbers
from memstream.memory.claims import Claim
from memstream.memory.verdicts import Relation
from memstream.providers.protocols import Usage
from memstream.reading.local.inputs import pair_of
from memstream.reading.local.network import Network, softmax
from memstream.reading.local.outputs import VERDICTS
from memstream.reading.protocols import Pair

# Chosen on look-alikes: to end a true fact is worse than to miss a change.
SURELY_REPLACES = 0.75
SURELY_REPEATS = 0.65


class LocalJudge:
    def __init__(self, network: Network) -> None:
        self._network = network
        self.name = network.name

    async def judge(self, pairs: Sequence[Pair], usage: Usage) -> list[Relation]:
        odds = await asyncio.to_thread(self.odds, [(earlier.claim.text, later.claim.text) for earlier, later in pairs])
        return [_relation(own, earlier.claim, later.claim) for own, (earlier, later) in zip(odds, pairs, strict=True)]

    def odds(self, pairs: Sequence[tuple[str, str]]) -> list[dict[Relation, float]]:
        outputs = self._network.run([pair_of(*pair, self._network.tokeniser) for pair in pairs])
        return [dict(zip(VERDICTS, softmax(scores.mean(axis=0)).tolist(), strict=True)) for scores in outputs]


def _relation(odds: dict[Relation, float], earlier: Claim, later: Claim) -> Relation:
    if odds["replaces"] >= SURELY_REPLACES:
        return "replaces"
    if odds["same"] + odds["refines"] < SURELY_REPEATS or _figures_differ(earlier, later):
        return "distinct"
    return "refines" if odds["refines"] > odds["same"] and len(later.text) > len(earlier.text) else "same"


def _figures_differ(earlier: Claim, later: Claim) -> bool:
    """Numbers and days have a right answer, which a small network is poor at: two runs of 5 km are two memories."""
    first, second = numbers(earlier.text), numbers(later.text)
    if not (_is_within(first, second) or _is_within(second, first)):
        return True
    return earlier.happened_precision == later.happened_precision == "day" and earlier.happened_on != later.happened_on


def _is_within(fewer: list[str], more: list[str]) -> bool:
    """In the same order."""
    rest = iter(more)
    return all(number in rest for number in fewer)
