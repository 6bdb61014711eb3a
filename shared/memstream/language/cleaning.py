"""Text as it is stored."""

import re
import unicodedata

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(text: str) -> str:
    """NFC, without the NULs and lone surrogates that Postgres and UTF-8 cannot hold."""
    return unicodedata.normalize("NFC", UNSTORABLE.sub("", text))
