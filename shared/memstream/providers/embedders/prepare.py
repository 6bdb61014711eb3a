"""The child process that fetches and converts a model. Progress goes to stderr, and a failure's one line to stdout."""

import os
import shutil
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from memstream.providers.embedders.adapter import Adapter
from memstream.providers.embedders.cache import DEFAULT_MODEL, STATIC, adapted_folder, folder_of
from memstream.providers.embedders.convert import convert, convert_adapted
from memstream.providers.embedders.distil import distil
from memstream.providers.embedders.source import fetch
from memstream.providers.protocols import ProviderError


def prepare(source: str, cache_dir: Path) -> Path:
    if source == STATIC:
        return _made(folder_of(source, cache_dir), lambda draft: distil(prepare(DEFAULT_MODEL, cache_dir), draft))
    return _made(folder_of(source, cache_dir), lambda draft: convert(fetch(source), draft))


def prepare_adapted(adapter: Adapter, source: str, cache_dir: Path) -> Path:
    folder = adapted_folder(adapter, source, cache_dir)
    return _made(folder, lambda draft: convert_adapted(fetch(source), adapter, draft))


def _made(folder: Path, write: Callable[[Path], None]) -> Path:
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            draft = Path(f"{folder}.partial")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            write(draft)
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


def main(source: str, cache_dir: str, adapter: str | None = None) -> int:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        if adapter:
            prepare_adapted(Adapter(Path(adapter)), source, Path(cache_dir))
        else:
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
