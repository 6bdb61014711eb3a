"""What the pipeline makes of some turns with no LLM, by the same pure functions but with no server."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from memstream.memory.claims import RecordedClaim, claim_id
from memstream.memory.extract import extract
from memstream.memory.fold import Folded, fold
from memstream.models.memories import Memory, Source
from memstream.models.turns import RecordedTurn
from memstream.recall.documents import IndexedMemory, IndexedTurn
from memstream.recall.index import Index
from memstream.recall.passages import digest, split
from memstream.recall.table import Floats
from tests.remembering import classifier


@dataclass(frozen=True, slots=True)
class Documents:
    turns: list[IndexedTurn]
    memories: list[IndexedMemory]

    @classmethod
    def of(cls, turns: Sequence[RecordedTurn]) -> Self:
        """Takes one user's turns in the order in which they were said. Consolidation is left out."""
        indexed = [IndexedTurn(key, turn, (key, 0), tuple(split(turn.content))) for key, turn in enumerate(turns)]
        return cls(indexed, [_memory(folded) for folded in fold(list(_claims(indexed)), [])])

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


def _claims(turns: Sequence[IndexedTurn]) -> Iterator[RecordedClaim]:
    latest: dict[str, RecordedTurn] = {}
    for indexed in turns:
        turn = indexed.turn
        for position, claim in enumerate(extract(turn, latest.get(turn.conversation_id), classifier())):
            yield RecordedClaim(
                id=claim_id(turn.conversation_id, turn.id, claim), claim=claim, turn_id=turn.id,
                conversation_id=turn.conversation_id, agent_id=turn.agent_id, speaker=turn.speaker,
                metadata=turn.metadata, said_at=turn.occurred_at, entry=indexed.entry, position=position,
                recorded_at=turn.occurred_at,
            )  # fmt: skip
        latest[turn.conversation_id] = turn


def _source(said: RecordedClaim) -> Source:
    return Source(turn_id=said.turn_id, conversation_id=said.conversation_id, quote=said.claim.quote)


def _memory(folded: Folded) -> IndexedMemory:
    wording, first = folded.wording, folded.claims[0]
    memory = Memory(
        id=str(first.id), text=wording.text, type=wording.type, kind=wording.kind, subject=wording.subject,
        importance=wording.importance, confidence=wording.confidence, status=folded.status,
        happened_on=wording.happened_on, valid_from=folded.valid_from, valid_to=folded.valid_to,
        superseded_by=str(folded.superseded_by) if folded.superseded_by else None,
        sources=[_source(claim) for claim in folded.claims],
        agent_id=first.agent_id, speaker=first.speaker, metadata=folded.metadata,
        created_at=first.recorded_at, updated_at=folded.claims[-1].recorded_at,
    )  # fmt: skip
    return IndexedMemory(memory, wording.attribute, wording.value, wording.polarity)
