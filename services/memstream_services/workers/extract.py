"""extract: turns into claims."""

from memstream.observability import metrics
from memstream.store import claims, folding, jobs, turns
from memstream_services.workers.runtime.batch import Batch
from memstream_services.workers.runtime.stages import StageDefinition


async def extract_claims(batch: Batch) -> None:
    prompted = await turns.prompted(batch.user, batch.turn_keys)
    drawn = dict(zip(prompted, await batch.parts.reader.extract(list(prompted.values()), batch.usage), strict=True))
    for key, own in drawn.items():
        batch.note(key, "claim drawn", len(own))

    async with batch.commit() as user:
        earlier = await claims.of_turns(user, drawn)
        saved = await claims.save(user, {key: (prompted[key].turn, own) for key, own in drawn.items()})
        await folding.fold_out(user, [claim for claim in earlier if claim.id not in saved])
        await jobs.open_for(user, "embed_claims", [key for key, own in drawn.items() if own], batch.lane)
    for claim in (claim for own in drawn.values() for claim in own):
        metrics.CLAIMS.labels(claim.type).inc()


STAGE = StageDefinition("extract", {"extract": extract_claims}, uses="reader")
