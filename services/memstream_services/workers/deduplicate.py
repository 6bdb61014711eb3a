"""deduplicate: claims into memories, as new, the same, or replacing."""

from datetime import UTC, datetime

from memstream.memory.decisions import Decision
from memstream.memory.reconcile import doubtful
from memstream.store import claims, decisions, folding, jobs
from memstream_services.workers.runtime.batch import Batch
from memstream_services.workers.runtime.stages import StageDefinition

# Similarity only shortlists, and each pair on the list costs tokens.
_SHORTLIST_SIMILARITY = 0.5
_SHORTLIST_LENGTH = 4

_TOLD = {"new": "new memory", "repeat": "added to a memory", "replacing": "replaced a memory"}


async def deduplicate(batch: Batch) -> None:
    verdicts = await _verdicts(batch) if batch.parts.has_llm else []
    async with batch.commit() as user:
        await decisions.save(user, verdicts)
        new = await claims.of_turns(user, batch.turn_keys)
        effects = await folding.fold_in(user, new)
        for claim in new:
            batch.note(claim.turn_key, _TOLD[effects[claim.id]])
        await jobs.open_for(user, "merge", batch.turn_keys, batch.lane)


async def _verdicts(batch: Batch) -> list[Decision]:
    """What the LLM says of the pairs that the rules cannot settle."""
    near = await claims.nominate_by_meaning(
        batch.user, batch.turn_keys, _SHORTLIST_SIMILARITY, _SHORTLIST_LENGTH, same_type=False
    )
    asked = [(one.first.recorded, one.second.recorded) for one in await decisions.undecided(batch.user, near)]
    asked = [pair for pair in asked if doubtful(*pair)]
    verdicts = await batch.parts.reader.judge(asked, batch.usage) if asked else []
    return [
        Decision(action=verdict, claim_id=first.id, other_id=second.id, decided_at=datetime.now(UTC))
        for (first, second), verdict in zip(asked, verdicts, strict=True)
        if verdict
    ]


STAGE = StageDefinition("deduplicate", {"deduplicate": deduplicate}, uses="reader")
