"""Install packages from conda-forge. Run with a prefix and their names, it prints only the cause of a failure."""

import asyncio
import os
import shutil
import signal
import sys
from pathlib import Path

from filelock import FileLock
from rattler import Client, Gateway, VirtualPackage, exceptions, install, solve

from memstream_services.embedded.programs import COMPLETE

FAILURES = (
    OSError,
    exceptions.FetchRepoDataError,
    exceptions.GatewayError,
    exceptions.InstallerError,
    exceptions.InvalidMatchSpecError,
    exceptions.SolverError,
)


def fetch(prefix: Path, packages: list[str]) -> None:
    with FileLock(f"{prefix}.lock"):
        if not (prefix / COMPLETE).exists():
            print(f"Fetching {' and '.join(packages)} from conda-forge, once", file=sys.stderr, flush=True)
            asyncio.run(_install(prefix, packages))
            (prefix / COMPLETE).touch()


async def _install(prefix: Path, packages: list[str]) -> None:
    downloads = prefix.with_name(f"{prefix.name}.downloads")
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted fetch left
    client = Client.default_client()
    gateway = Gateway(cache_dir=downloads / "index", client=client)
    records = await solve(["conda-forge"], packages, gateway=gateway, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, cache_dir=downloads / "packages", client=client, show_progress=sys.stderr.isatty())
    shutil.rmtree(downloads)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C needs no traceback
    status = 0
    try:
        fetch(Path(sys.argv[1]), sys.argv[2:])
    except FAILURES as error:
        print(str(error).rpartition("Caused by:")[2], flush=True)  # the last of a long chain is the one to act on
        status = 1
    os._exit(status)  # rattler's threads can crash an interpreter that is shutting down
