"""A query's vector, in time or not at all."""

import asyncio
import logging
from collections import OrderedDict

from memstream.language.secrets import mask
from memstream.observability.logs import whereabouts
from memstream.providers.protocols import Embedder, ProviderError
from memstream.recall.passages import digest
from memstream.recall.table import Floats

logger = logging.getLogger(__name__)

_MOST_KEPT = 2_048


class QueryVectors:
    def __init__(self, embedder: Embedder, timeout: float) -> None:
        self._embedder = embedder
        self._timeout = timeout
        self._kept: OrderedDict[tuple[str, bytes], Floats] = OrderedDict()

    async def of(self, tenant: str, query: str) -> Floats | None:
        """None where the embedder fails or is late. Tenants share nothing, or timing would tell what another asked."""
        key = tenant, digest(query)
        if key in self._kept:
            self._kept.move_to_end(key)
            return self._kept[key]
        try:
            async with asyncio.timeout(self._timeout):
                vector: Floats = (await self._embedder.embed([mask(query)]))[0].copy()
        except Exception as error:  # noqa: BLE001 (the caller is told that the answer is degraded)
            cause = str(error) if isinstance(error, ProviderError) else whereabouts(error)
            logger.warning("a query is answered by words alone", extra={"cause": cause})
            return None
        self._kept[key] = vector
        if len(self._kept) > _MOST_KEPT:
            self._kept.popitem(last=False)
        return vector

    def forget_all(self) -> None:
        self._kept.clear()
