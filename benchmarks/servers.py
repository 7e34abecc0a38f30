"""Real servers on loopback, for benchmarks and tests."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import httpx


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def program(name: str) -> str | None:
    """Debian keeps PostgreSQL's programs off the path."""
    places = [Path(sys.executable).parent, *sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1]]
    return shutil.which(name, path=os.pathsep.join([*map(str, places), os.environ["PATH"]]))


class Server:
    """A process with a port and a folder of its own. `start` returns once it answers."""

    def __init__(self) -> None:
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="handrail-server-"))
        self.url = f"http://127.0.0.1:{self.port}"
        self.command: Sequence[Any] = ()
        self.options: dict[str, Any] = {"cwd": self.folder}
        self.ask: Callable[[], object] = lambda: None

    @property
    def log(self) -> str:
        return (self.folder / "log").read_text()

    def files(self) -> Iterator[bytes]:
        """All that it has written, its log included."""
        for file in filter(Path.is_file, self.folder.rglob("*")):
            with suppress(FileNotFoundError):
                yield file.read_bytes()

    def start(self) -> None:
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*map(str, self.command)],
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self.options,
            )
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.ask()
                return
            except Exception:
                time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"{self.command[0]} did not start:\n{self.log}")

    def stop(self, how: int = signal.SIGKILL) -> int:
        if self.process.poll() is None:
            os.killpg(self.process.pid, how)
        return self.process.wait()

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Its connections stay open and nothing answers, as when a machine stalls."""
        own = [self.process.pid]
        os.kill(own[0], signal.SIGSTOP)
        try:
            # Each of PostgreSQL's children leads a process group of its own.
            children = subprocess.run(["pgrep", "-P", str(own[0])], capture_output=True)
            own += map(int, children.stdout.split())
            for child in own[1:]:
                os.kill(child, signal.SIGSTOP)
            yield
        finally:
            for each in reversed(own):
                os.kill(each, signal.SIGCONT)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Http(Server):
    """A program that takes --host and --port."""

    def __init__(
        self, command: Sequence[Any], health: str, cwd: Path | None = None, **environment: str
    ) -> None:
        super().__init__()
        self.command = [*command, "--host", "127.0.0.1", "--port", self.port]
        self.options = {"cwd": cwd or self.folder, "env": os.environ | environment}
        self.ask = lambda: httpx.get(self.url + health).raise_for_status()


def worker(agent: str | Path, **environment: str) -> Http:
    return Http([sys.executable, "-m", "handrail", "serve", agent], "/health", **environment)


def chroma() -> Http:
    return Http([program("chroma"), "run", "--path", "data"], "/api/v2/heartbeat")


class Postgres(Server):
    def __init__(self, *, fsync: bool = True) -> None:
        super().__init__()
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            self.options["user"] = "nobody"
            shutil.chown(self.folder, "nobody")
        self.data = self.folder / "data"
        create = [program("initdb"), "--no-sync", "-A", "trust", "-U", "handrail", "-E", "UTF8"]
        subprocess.run([*create, self.data], check=True, capture_output=True, **self.options)
        self.command = [program("postgres"), "-D", self.data, "-p", self.port, "-k", ""]
        self.command += ["-h", "127.0.0.1", "-c", f"fsync={fsync}"]
        self.url = f"postgresql://handrail@127.0.0.1:{self.port}"
        self.ask, self._databases = lambda: self.run("SELECT 1"), 0

    def run(self, sql: str) -> None:
        import psycopg

        with psycopg.connect(f"{self.url}/postgres", autocommit=True) as connection:
            connection.execute(sql)

    def fresh(self) -> str:
        """The URL of an empty database."""
        self._databases += 1
        self.run(f"CREATE DATABASE store{self._databases}")
        return f"{self.url}/store{self._databases}"

    def stop(self, how: int = signal.SIGQUIT) -> int:
        """An immediate shutdown, so the next start has to recover as after a crash."""
        self.process.send_signal(how)
        return self.process.wait()


class Redis(Server):
    def __init__(self) -> None:
        super().__init__()
        self.command = [program("redis-server"), "--port", self.port, "--bind", "127.0.0.1"]
        self.command += ["--appendonly", "yes", "--appendfsync", "always", "--databases", "1000"]
        self.url = f"redis://127.0.0.1:{self.port}"
        self.ask, self._databases = self._ping, 0

    def _ping(self) -> None:
        import redis

        with redis.Redis(port=self.port, host="127.0.0.1", retry=None) as client:
            client.ping()

    def fresh(self) -> str:
        self._databases += 1
        return f"{self.url}/{self._databases}"
