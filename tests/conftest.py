import os

import pytest
from hypothesis import HealthCheck, settings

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
