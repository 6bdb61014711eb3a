"""Turns in, memories out, through the pure functions alone."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files

from memstream.memory.claims import RecordedClaim, claim_id
from memstream.memory.classifier import Classifier
from memstream.memory.extract import describe, extract
from memstream.memory.fold import fold
from memstream.models.turns import RecordedTurn

START = datetime(2026, 5, 1, 10, tzinfo=UTC)


@cache
def classifier():
    return Classifier.from_bytes(files("memstream.memory").joinpath("classifier.npz").read_bytes())


def day(number):
    return START + timedelta(days=number)


@dataclass(frozen=True)
class Said:
    text: str
    on: int
    speaker: str | None = None
    agent_id: str | None = None
    direct: bool = False
    """Written through the API, and so kept whatever the classifier thinks of it."""


def claims_of(said):
    turn = RecordedTurn(id=str(said.on), role="user", content=said.text, occurred_at=day(said.on), speaker=said.speaker)
    claims = [describe(said.text, turn, classifier())] if said.direct else extract(turn, None, classifier())
    return [
        RecordedClaim(
            id=claim_id(turn.conversation_id, turn.id, claim),
            claim=claim,
            turn_id=turn.id,
            conversation_id=turn.conversation_id,
            agent_id=said.agent_id,
            speaker=said.speaker,
            metadata={},
            said_at=turn.occurred_at,
            entry=(0, 0),
            position=position,
            recorded_at=turn.occurred_at,
        )
        for position, claim in enumerate(claims)
    ]


def told(*turns, direct=False):
    """The claims of these turns. Plain texts are said a day apart."""
    said = [turn if isinstance(turn, Said) else Said(turn, on, direct=direct) for on, turn in enumerate(turns)]
    return [claim for one in said for claim in claims_of(one)]


def remember(*turns, direct=False):
    return fold(told(*turns, direct=direct), [])


def texts(memories, status="active"):
    return [memory.wording.text for memory in memories if memory.status == status]


def sources(memory):
    return {int(claim.turn_id) for claim in memory.claims}
