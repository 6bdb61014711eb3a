"""API keys. Only their hashes are kept."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from memstream.models.turns import DEFAULT_TENANT
from memstream.store.database import Database, Row
from memstream.store.queries import load
from memstream.store.users import NotFoundError

_SQL = load("keys")

CHANGED_CHANNEL = "memstream_keys"

Scope = Literal["publish", "read", "admin"]


@dataclass(frozen=True, slots=True)
class Key:
    id: str
    name: str
    tenant: str
    scopes: list[Scope]
    created_at: datetime
    revoked_at: datetime | None


def hashed(secret: str) -> bytes:
    """Keys are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


async def create(db: Database, tenant: str, scopes: list[Scope], name: str) -> tuple[Key, str]:
    """The key, and its secret, which cannot be shown again."""
    key_id = secrets.token_hex(4)
    secret = f"ms_{key_id}_{secrets.token_urlsafe(32)}"
    (row,) = await db.fetch(_SQL["create"], key_id, hashed(secret), name, tenant, scopes, CHANGED_CHANNEL)
    return _key(row), secret


async def seed(db: Database, secret: str) -> None:
    """An admin key from a setting. Once revoked it stays revoked, though the setting remains."""
    await db.execute(
        _SQL["create"], secrets.token_hex(4), hashed(secret), "bootstrap", DEFAULT_TENANT, ["admin"], CHANGED_CHANNEL
    )


async def revoke(db: Database, key_id: str) -> None:
    if not await db.fetch(_SQL["revoke"], key_id, CHANGED_CHANNEL):
        raise NotFoundError("no such key")


async def by_hash(db: Database) -> dict[bytes, Key]:
    """Every key, revoked ones too."""
    return {row["hash"]: _key(row) for row in await db.fetch(_SQL["all"])}


def _key(row: Row) -> Key:
    return Key(row["id"], row["name"], row["tenant"], row["scopes"], row["created_at"], row["revoked_at"])
