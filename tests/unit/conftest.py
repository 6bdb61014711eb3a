import pytest

from tests.llm import models_of
from tests.provider_server import MODEL


@pytest.fixture
async def models(provider, vendor):
    opened = models_of(f"{vendor}:{MODEL}")
    yield opened
    await opened.aclose()
