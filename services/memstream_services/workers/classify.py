"""classify: is this turn worth remembering? Every turn goes on to embed, and a kept one to extract too."""

import asyncio
from collections.abc import Mapping

from memstream.memory.classifier import Classifier
from memstream.memory.classify import assess
from memstream.models.memories import Classification
from memstream.observability import metrics
from memstream.providers.protocols import Prompted
from memstream.store import jobs, summaries, turns
from memstream_services.workers.runtime.batch import Batch
from memstream_services.workers.runtime.stages import StageDefinition


async def classify_turns(batch: Batch) -> None:
    prompted = await turns.prompted(batch.user, batch.turn_keys)
    verdicts = await asyncio.to_thread(_verdicts, prompted, batch.parts.classifier)
    kept = [key for key, (verdict, _) in verdicts.items() if verdict.keep]
    for key, (verdict, _) in verdicts.items():
        batch.note(key, f"kept as {verdict.type}" if verdict.keep else "skipped")

    async with batch.commit() as user:
        # A turn that is read again must lose the claims that it no longer gives.
        with_claims = await turns.save_classifications(user, verdicts)
        await jobs.open_for(user, "extract", sorted({*kept, *with_claims}), batch.lane)
        await jobs.open_for(user, "embed_passages", batch.turn_keys, batch.lane)
        due = await summaries.due(user, batch.turn_keys, batch.parts.settings.summary_after_turns)
        await jobs.open_for(user, "summarise", due.values(), batch.lane)
    for key in kept:
        metrics.CONFIDENCE.observe(verdicts[key][0].confidence)


def _verdicts(prompted: Mapping[int, Prompted], classifier: Classifier) -> dict[int, tuple[Classification, bool]]:
    return {key: assess(one.turn, one.previous, classifier) for key, one in prompted.items()}


STAGE = StageDefinition("classify", {"classify": classify_turns})
