"""What the stages and the api ask of a model, whoever provides it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from memstream.memory.claims import Claim, RecordedClaim
from memstream.models.turns import RecordedTurn

Verdict = Literal["same", "replaces", "distinct"]


class ProviderError(Exception):
    """Its message names the cause and holds no user text."""


class ProviderUnavailableError(ProviderError):
    """An outage, a rate limit, a wrong key or an unknown model. It is waited out and uses up no attempts."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class BadReplyError(ProviderError):
    """A refusal, a cut-off, an unreadable reply or a rejected input. It is retried, and then a dead letter."""


@dataclass(slots=True)
class Usage:
    """Added to by every call, failed ones too."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Prompted:
    """A turn, with the one before it in its conversation."""

    turn: RecordedTurn
    previous: RecordedTurn | None


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Names the vector space. Vectors made under two names never mix."""

    async def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit row for each text, which does not depend on the other texts. Never blocks the event loop."""

    async def aclose(self) -> None: ...


class Reader(Protocol):
    """Reads one user's words, with an LLM or without."""

    async def extract(self, turns: Sequence[Prompted], usage: Usage) -> list[list[Claim]]:
        """Each turn's claims."""

    async def judge(self, pairs: Sequence[tuple[RecordedClaim, RecordedClaim]], usage: Usage) -> list[Verdict | None]:
        """Each pair's verdict, the earlier claim first. None leaves the pair to the rules."""

    async def merge(self, first: Claim, second: Claim, usage: Usage) -> Claim | None:
        """One claim that says all that both do, or None where they are two facts."""

    async def summarise(self, summary: str | None, turns: Sequence[RecordedTurn], usage: Usage) -> str:
        """The summary so far, carried on through these turns."""

    async def aclose(self) -> None: ...
