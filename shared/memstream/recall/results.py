"""Documents as the contract's results."""

from memstream.models.memories import Memory
from memstream.models.recall import SHOWN_SOURCES, RankedMemory, RankedTurn, ShownTurn
from memstream.models.turns import RecordedTurn
from memstream.recall.ranking import Signals

# A turn's and a memory's fields are passed whole: validation ignores extras, and is quicker than `model_construct`.


def shown_turn(turn: RecordedTurn, text: str) -> ShownTurn:
    return ShownTurn.model_validate({**vars(turn), "text": text})


def ranked_turn(turn: RecordedTurn, text: str, signals: Signals) -> RankedTurn:
    return RankedTurn.model_validate({**vars(turn), "text": text, "score": sum(signals.values()), "signals": signals})


def ranked_memory(memory: Memory, text: str, signals: Signals) -> RankedMemory:
    fields = {**vars(memory), "text": text, "score": sum(signals.values()), "signals": signals}
    if len(sources := memory.sources) > SHOWN_SOURCES:
        fields["sources"] = [sources[0], *sources[1 - SHOWN_SOURCES :]]
    return RankedMemory.model_validate(fields | {"source_count": len(sources)})
