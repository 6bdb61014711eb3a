"""For tests that have a reader talk to the loopback server."""

from memstream.models.turns import RecordedTurn
from memstream.providers.protocols import Prompted, Usage
from memstream.providers.readers import open_reader
from memstream.settings import Settings
from tests.remembering import START, classifier


def reader_of(llm, **settings):
    return open_reader(Settings(llm=llm, **settings), classifier())


def said(text, role="user", after=None):
    """A turn, `after` an assistant's."""
    previous = after and RecordedTurn(id="0", role="assistant", content=after, occurred_at=START)
    return Prompted(RecordedTurn(id="1", role=role, content=text, occurred_at=START), previous)


async def extracted(reader, text, usage=None):
    (claims,) = await reader.extract([said(text)], usage or Usage())
    return claims
