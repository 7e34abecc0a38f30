import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from retrieval import Index
from retrieval.chunks import split
from retrieval.formats import parse

MANUALS = Path(__file__).parent / "manuals"
ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(tmp_path):
    """A copy of the bank's manuals that a test may change."""
    return Path(shutil.copytree(MANUALS / "bank", tmp_path / "manuals"))


@pytest.fixture
def index_home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def index(folder, index_home):
    with Index(folder, index_home) as index:
        yield index


@pytest.fixture(scope="session")
def manuals(tmp_path_factory):
    """Ingested indexes by name, for tests that only read."""
    home = tmp_path_factory.mktemp("home")
    with Index(MANUALS / "bank", home) as bank, Index(MANUALS / "bistro", home) as bistro:
        bank.ingest()
        bistro.ingest()
        yield {"bank": bank, "bistro": bistro}


@pytest.fixture
def chunks_of():
    def chunks(name, content):
        data = content.encode() if isinstance(content, str) else content
        return split(parse(data, Path(name).suffix), name)

    return chunks


@pytest.fixture
def spawn():
    """Starts Python code in another process, which does not outlive the test."""
    started = []

    def start(code, *arguments):
        command = [sys.executable, "-u", "-c", code, *map(str, arguments)]
        pipe = subprocess.PIPE
        started.append(subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def closed_url():
    """A port that this test holds without listening, so that connections are refused."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
