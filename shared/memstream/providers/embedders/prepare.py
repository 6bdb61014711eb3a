"""The child process that fetches and converts a model. Progress goes to stderr, and a failure's one line to stdout."""

import os
import shutil
import sys
import threading
from pathlib import Path

from filelock import FileLock

from memstream.providers.embedders.cache import DEFAULT_MODEL, STATIC, folder_of
from memstream.providers.embedders.convert import convert
from memstream.providers.embedders.distil import distil
from memstream.providers.embedders.source import fetch
from memstream.providers.protocols import ProviderError


def prepare(source: str, cache_dir: Path) -> Path:
    folder = folder_of(source, cache_dir)
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            draft = Path(f"{folder}.partial")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            if source == STATIC:
                distil(prepare(DEFAULT_MODEL, cache_dir), draft)
            else:
                convert(fetch(source), draft)
            _flush(draft)
            draft.rename(folder)
    return folder


def _flush(folder: Path) -> None:
    """Otherwise a power cut could keep the rename and lose the contents."""
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.fsync(file.fileno())


def _end_with_parent() -> None:
    """The parent holds our stdin open for as long as it waits."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(source: str, cache_dir: str) -> int:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        prepare(source, Path(cache_dir))
    except ProviderError as error:
        print(error)
    except OSError as error:
        print(f"Cannot keep the embedding model in {cache_dir} (MEMSTREAM_CACHE_DIR): {error}")
    except KeyboardInterrupt:
        print("Preparing the embedding model was interrupted")
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
