"""Real Postgres, real Redis and memstream's own processes, each of which can be started, frozen and killed alone."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import asyncpg
import httpx
from redis import Redis

from memstream import Memstream
from memstream.settings import Settings
from memstream.streams.names import Streams
from memstream_services.embedded.folder import Access, DataFolder
from memstream_services.embedded.ports import free_port
from memstream_services.embedded.servers import POSTGRES, REDIS, Servers

CACHE = Settings().cache_dir
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MEMSTREAM_")}
ENVIRONMENT["MEMSTREAM_CACHE_DIR"] = str(CACHE)
MEMSTREAM = [sys.executable, "-m", "memstream_services"]


def until(holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {getattr(holds, '__code__', holds)}"
        time.sleep(0.03)
    return result


def variables(settings):
    return {f"MEMSTREAM_{name.upper()}": str(value) for name, value in settings.items()}


@cache
def _empty_cluster(major):
    folder = TemporaryDirectory()
    with Servers(Path(folder.name), CACHE, postgres=major, redis=None):
        return folder


def _copy_empty_cluster(major, target):
    """Copying a cluster takes a fraction of the time of making one."""
    empty = DataFolder(Path(_empty_cluster(major).name))
    shutil.copytree(empty.path, target.path)
    manifest = empty.read()
    manifest.postgres = Access(password=manifest.postgres.password)
    target.write(manifest)


class Deployment:
    """Keywords are settings. It starts only the two servers; `serve` and `work` start the rest."""

    def __init__(self, folder, environment=None, **settings):
        self.folder = folder
        postgres, redis = os.environ.get("TEST_POSTGRES", POSTGRES), os.environ.get("TEST_REDIS", REDIS)
        self.servers = Servers(folder / "data", CACHE, postgres=postgres, redis=redis)
        if not self.servers.folder.path.exists():
            _copy_empty_cluster(postgres, self.servers.folder)
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.key = settings.get("bootstrap_key", "")
        self.environment = (
            ENVIRONMENT
            | (environment or {})
            | variables({"port": port, "url": self.url, "api_key": self.key} | settings)
        )
        self.log = folder / "log"
        self._processes = []

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.servers)
            stack.callback(self._kill_all)
            self.database_url, self.redis_url = self.servers.database_url, self.servers.redis_url
            self.environment |= variables({"database_url": self.database_url, "redis_url": self.redis_url})
            self.client = stack.enter_context(Memstream(self.url, api_key=self.key, timeout=120))
            headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
            self.http = stack.enter_context(
                httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
            )
            self.redis = stack.enter_context(Redis.from_url(self.redis_url))
            self._closing = stack.pop_all()
        return self

    def __exit__(self, *failure):
        self._closing.close()

    def start(self, *words, **settings):
        with self.log.open("ab") as log:
            options = {"env": self.environment | variables(settings), "stdout": log, "stderr": log}
            self._processes.append(subprocess.Popen([*MEMSTREAM, *words], stdin=subprocess.DEVNULL, **options))
        return self._processes[-1]

    def run(self, *words, typed="", cwd=None, **settings):
        options = {"env": self.environment | variables(settings), "input": typed, "cwd": cwd, "timeout": 240}
        return subprocess.run([*MEMSTREAM, *map(str, words)], capture_output=True, text=True, check=False, **options)

    def serve(self, **settings):
        api = self.start("api", **settings)
        until(lambda: api.poll() is not None or self._answers())
        assert api.poll() is None, self.logged
        return api

    def work(self, *stages, **settings):
        return self.start("worker", *(stages or ["all"]), **settings)

    def stop(self, process):
        process.terminate()
        return process.wait(60)

    def kill(self, process):
        process.kill()
        process.wait()

    def settle(self, seconds=180):
        def is_idle():
            status = self.http.get("/v1/status")
            return status.is_success and not status.json()["degraded"] and status.json()["pending"] == 0

        until(is_idle, seconds)

    def has_entries(self):
        """On the pipeline's streams. That of events keeps its own."""
        return any(self.redis.xlen(one.name) for one in Streams("memstream").all())

    def publish_bare(self, turns, stream="memstream:turns"):
        """By XADD, as fast as Redis takes them."""
        with self.redis.pipeline(transaction=False) as each:
            for turn in turns:
                each.xadd(stream, turn)
            return [one.decode() for one in each.execute()]

    def sql(self, query, *arguments):
        return asyncio.run(self._connected(lambda connection: connection.fetch(query, *arguments)))

    def script(self, statements):
        asyncio.run(self._connected(lambda connection: connection.execute(statements)))

    @contextmanager
    def locking(self, table):
        with asyncio.Runner() as runner:
            connection = runner.run(asyncpg.connect(self.database_url))
            try:
                runner.run(connection.execute(f"BEGIN; LOCK TABLE {table}"))
                yield
            finally:
                runner.run(connection.close())

    def program(self, name):
        """One of Postgres's own, of the server's version."""
        [(folder,)] = self.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'")
        return f"{folder}/{name}"

    def everything_stored(self):
        """Every row of every table and every entry of every stream, as text."""
        tables = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        rows = " UNION ALL ".join(f"SELECT row::text FROM {name} AS row" for (name,) in tables)
        entries = (entry for key in self.redis.scan_iter(_type="stream") for _, entry in self.redis.xrange(key))
        queued = [value.decode(errors="replace") for entry in entries for value in entry.values()]
        return "\n".join([*(text for (text,) in self.sql(rows)), *queued])

    @property
    def logged(self):
        return self.log.read_text(errors="replace")

    async def _connected(self, work):
        connection = await asyncpg.connect(self.database_url)
        try:
            return await work(connection)
        finally:
            await connection.close()

    def _answers(self):
        with suppress(httpx.TransportError):
            return self.http.get("/readyz").is_success

    def _kill_all(self):
        for process in self._processes:
            process.send_signal(signal.SIGKILL)
            process.wait()
