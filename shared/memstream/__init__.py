"""Long-term memory for chat backends."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "AccessDeniedError",
    "AsyncMemstream",
    "Context",
    "InvalidRequestError",
    "Memory",
    "Memstream",
    "MemstreamError",
    "NotFoundError",
    "Page",
    "Profile",
    "Prompt",
    "Receipt",
    "Turn",
    "UnavailableError",
]

if TYPE_CHECKING:
    from memstream.client import (
        AccessDeniedError,
        AsyncMemstream,
        Context,
        InvalidRequestError,
        Memory,
        Memstream,
        MemstreamError,
        NotFoundError,
        Page,
        Profile,
        Prompt,
        Receipt,
        Turn,
        UnavailableError,
    )
else:
    # The workers share this package, and should not pay for a client that they never use.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("memstream.client"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
