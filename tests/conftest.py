import os

import pytest
from hypothesis import HealthCheck, settings

from benchmarks import servers
from tests.support import needs

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a home folder of its own, and none of the developer's settings."""
    for name in list(os.environ):
        if name.startswith(("HANDRAIL_", "OPENAI_", "LANGSMITH_")) and "_TEST_" not in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("HANDRAIL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def postgres():
    needs(servers.program("initdb"), "Install PostgreSQL.")
    with servers.Postgres(fsync=False) as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    needs(servers.program("redis-server"), "Install Redis.")
    with servers.Redis() as server:
        yield server


@pytest.fixture(scope="session")
def chroma_server():
    with servers.chroma() as server:
        yield server.url
