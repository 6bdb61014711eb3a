"""An embedder's vectors, each made once and kept in a file between runs."""

import asyncio
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import numpy as np

from memstream.providers.embedders import open_embedder
from memstream.recall.table import Floats
from memstream.settings import Settings

_TEXTS_A_COMMIT = 256


def default_cache() -> Path:
    return Settings().cache_dir / "benchmark-vectors.sqlite"


def vectors_of(texts: Iterable[str], settings: Settings, cache: Path) -> dict[str, Floats]:
    """By text, at the half precision that Postgres keeps them in."""
    cache.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache, timeout=60)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS vectors (model text, text text, vector blob, PRIMARY KEY (model, text))")
        found = asyncio.run(_embed(set(texts), settings, db))
    return {text: vector.astype(np.float16).astype(np.float32) for text, vector in found.items()}


async def _embed(texts: set[str], settings: Settings, db: sqlite3.Connection) -> dict[str, Floats]:
    embedder = await open_embedder(settings)
    try:
        kept = db.execute("SELECT text, vector FROM vectors WHERE model = ?", (embedder.name,))
        found = {text: np.frombuffer(vector, np.float32) for text, vector in kept if text in texts}
        missing = sorted(texts - found.keys(), key=len)
        for start in range(0, len(missing), _TEXTS_A_COMMIT):
            batch = missing[start : start + _TEXTS_A_COMMIT]
            found.update(zip(batch, await embedder.embed(batch), strict=True))
            with db:
                rows = [(embedder.name, text, found[text].tobytes()) for text in batch]
                db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)
        return found
    finally:
        await embedder.aclose()
