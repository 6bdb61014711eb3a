"""deduplicate: claims into memories, as new, the same, or replacing."""

from memstream.store import claims, memories
from memstream_services.actions.judging import fold_judged, judge_claims
from memstream_services.workers.runtime.batch import Batch
from memstream_services.workers.runtime.stages import StageDefinition

_OUTCOMES = {"new": "new memory", "repeat": "added to a memory", "replacing": "replaced a memory"}


async def deduplicate(batch: Batch) -> None:
    models = batch.parts.models
    new = await claims.of_turns(batch.user, batch.turn_keys)
    judgement = await judge_claims(batch.user, [one.id for one in new], models.judge, batch.usage, paid=models.has_llm)
    async with batch.commit() as user:
        # Claims that were folded meanwhile have not met these. Only the pairs that are missing will be judged, and a
        # round that finds none is the last.
        adds_something = judgement.given or judgement.withdrawn or not all(one.family for one in new)
        if adds_something and await memories.changed_since(user, batch.user_version):
            await batch.forward(user, "overtaken", batch.turn_keys)
        elif models.has_llm:
            await batch.forward(user, "llm merges", {one.turn_key for one in new if not one.inherited_from})
        effects = await fold_judged(user, judgement)
        for claim in new:
            batch.note(claim.turn_key, _OUTCOMES[effects[claim.id]])


STAGE = StageDefinition("deduplicate", {"deduplicate": deduplicate})
