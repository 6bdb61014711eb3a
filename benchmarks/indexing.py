"""What the pipeline makes of some turns with no LLM, by the same pure functions but with no server."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from benchmarks.remembering import LocalModels
from memstream.memory.claims import RecordedClaim
from memstream.memory.fold import Folded
from memstream.models.memories import Memory, Source
from memstream.models.turns import RecordedTurn
from memstream.recall.documents import IndexedMemory, IndexedTurn
from memstream.recall.index import Index
from memstream.recall.passages import digest, split
from memstream.recall.table import Floats

_MODELS = LocalModels()


@dataclass(frozen=True, slots=True)
class Documents:
    turns: list[IndexedTurn]
    memories: list[IndexedMemory]

    @classmethod
    def of(cls, turns: Sequence[RecordedTurn]) -> Self:
        """Takes one user's turns in the order in which they were said."""
        return cls(cls.without_memories(turns).turns, list(map(_memory, _MODELS.memories(turns))))

    @classmethod
    def without_memories(cls, turns: Sequence[RecordedTurn]) -> Self:
        return cls([IndexedTurn(key, turn, (key, 0), tuple(split(turn.content))) for key, turn in enumerate(turns)], [])

    def embedded_texts(self, assistant_passages: int) -> list[str]:
        most = {"user": None, "assistant": assistant_passages}
        passages = (
            one.turn.content[start:end]
            for one in self.turns
            for start, end in one.passages[: most.get(one.turn.role, 0)]
        )
        return [*passages, *(one.memory.text for one in self.memories)]

    def index(self, vectors: Mapping[str, Floats], assistant_passages: int) -> Index:
        index = Index()
        own = {digest(text): vectors[text] for text in self.embedded_texts(assistant_passages)}
        index.extend(self.turns, self.memories, own)
        return index


def _source(said: RecordedClaim) -> Source:
    return Source(turn_id=said.turn_id, conversation_id=said.conversation_id, quote=said.claim.quote)


def _memory(folded: Folded) -> IndexedMemory:
    wording, first = folded.wording, folded.claims[0]
    memory = Memory(
        id=str(first.id), text=wording.text, type=wording.type, kind=wording.kind, subject=wording.subject,
        importance=wording.importance, confidence=wording.confidence, status=folded.status,
        topics=wording.topics, happened_precision=wording.happened_precision,
        happened_on=wording.happened_on, valid_from=folded.valid_from, valid_to=folded.valid_to,
        superseded_by=str(folded.superseded_by) if folded.superseded_by else None,
        sources=[_source(claim) for claim in folded.claims],
        agent_id=first.agent_id, speaker=first.speaker, metadata=folded.metadata,
        created_at=first.recorded_at, updated_at=folded.claims[-1].recorded_at,
    )  # fmt: skip
    return IndexedMemory(memory, wording.attribute, wording.value, wording.polarity)
