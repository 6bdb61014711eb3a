"""Named queries, from the files in sql/."""

import re
from importlib.resources import files


def load(name: str) -> dict[str, str]:
    """Each query of sql/NAME.sql, under the name on its `-- name:` line."""
    text = (files("memstream.store") / "sql" / f"{name}.sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
