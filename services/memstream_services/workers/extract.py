"""extract: turns into claims."""

import asyncio
from collections.abc import Mapping

from memstream.observability import metrics
from memstream.reading.protocols import Read
from memstream.store import claims, memories, summaries, turns
from memstream.store.turns import HeldTurn
from memstream_services.actions.reading import misread, store_reads
from memstream_services.workers.runtime.batch import Batch
from memstream_services.workers.runtime.stages import StageDefinition


async def extract_claims(batch: Batch) -> None:
    held = {key: one for key, one in (await turns.with_windows(batch.user, batch.turn_keys)).items() if not one.expired}
    reads = await _read(batch, {key: one for key, one in held.items() if not one.direct})
    reads |= await _describe_again(batch, {key: one for key, one in held.items() if one.direct})
    for key, read in reads.items():
        batch.note(key, "claim drawn" if read.claims else "nothing to remember", len(read.claims) or 1)

    async with batch.commit() as user:
        await batch.forward(user, "has claims", await store_reads(user, held, reads, batch.lane))
        await batch.forward(user, "misread", await misread(user, held))
        due = await summaries.due(user, held, batch.parts.settings.summary_after_turns)
        await batch.forward(user, "summary due", due.values())
    for read in reads.values():
        if read.classification.keep:
            metrics.CONFIDENCE.observe(read.classification.confidence)
        for claim in read.claims:
            metrics.CLAIMS.labels(claim.type).inc()


async def _read(batch: Batch, held: Mapping[int, HeldTurn]) -> dict[int, Read]:
    models = batch.parts.models
    known = await memories.known(batch.user, held) if models.has_llm else []
    return dict(
        zip(held, await models.reader.read([one.window for one in held.values()], known, batch.usage), strict=True)
    )


async def _describe_again(batch: Batch, held: Mapping[int, HeldTurn]) -> dict[int, Read]:
    """Memories that were given directly to release 0.1, which `memstream reread` sends here for their topics."""
    return {
        one.turn_key: await asyncio.to_thread(
            batch.parts.models.local_reader.describe_again, held[one.turn_key].turn, one.recorded.claim
        )
        for one in await claims.of_turns(batch.user, held)
    }


STAGE = StageDefinition("extract", {"extract": extract_claims})
