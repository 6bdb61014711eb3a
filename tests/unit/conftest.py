import pytest

from tests.llm import reader_of
from tests.provider_server import MODEL


@pytest.fixture
async def reader(provider, vendor):
    opened = reader_of(f"{vendor}:{MODEL}")
    yield opened
    await opened.aclose()
