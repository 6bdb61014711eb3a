"""Who may call: the keys, held in memory so that a request costs no query."""

import ipaddress
from dataclasses import dataclass
from http import HTTPStatus

from starlette.datastructures import URL, Headers

from memstream.models.turns import DEFAULT_TENANT
from memstream.store import keys
from memstream.store.database import Pool
from memstream.store.keys import Key, Scope
from memstream_services.api.problems import ProblemError

_SCHEMES = ("bearer", "token")


@dataclass(frozen=True, slots=True)
class Grant:
    tenant: str
    scopes: tuple[Scope, ...]

    def allows(self, scope: Scope) -> bool:
        return scope in self.scopes or "admin" in self.scopes


_LOCAL = Grant(DEFAULT_TENANT, ("admin",))


class Keyring:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._keys: dict[bytes, Key] = {}
        self.in_use = False
        """Once there has been a key, one is asked for."""

    async def refresh(self) -> None:
        self._keys = await keys.by_hash(self._pool)
        self.in_use = self.in_use or bool(self._keys)

    def grant(self, headers: Headers) -> Grant:
        if not self.in_use:
            _require_local(headers)
            return _LOCAL
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() not in _SCHEMES:
            raise _unauthorised("A key is needed: send `Authorization: Bearer KEY`.")
        key = self._keys.get(keys.hashed(secret.strip()))
        if key is None or key.revoked_at:
            raise _unauthorised("This key is unknown or revoked.")
        return Grant(key.tenant, tuple(key.scopes))


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _require_local(headers: Headers) -> None:
    """Without keys, a web page that the user has open must not reach us, by a form or by rebinding its name."""
    host = headers.get("host", "localhost")
    if not is_loopback(_hostname(host)):
        raise ProblemError(HTTPStatus.FORBIDDEN, "Host: without keys, only localhost is served.")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        raise ProblemError(HTTPStatus.FORBIDDEN, "Origin: without keys, no other site's page is served.")


def _hostname(host: str) -> str | None:
    try:
        return URL(f"//{host}").hostname
    except ValueError:
        return None


def _unauthorised(detail: str) -> ProblemError:
    return ProblemError(HTTPStatus.UNAUTHORIZED, detail, {"WWW-Authenticate": "Bearer"})
