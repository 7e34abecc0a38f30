import pytest

from handrail.runtime import webhook
from handrail.server import desk
from tests.desk.parts import SECRET, receiving


@pytest.fixture
def store(request, tmp_path):
    kind = getattr(request, "param", "sqlite")
    return str(tmp_path / "store") if kind == "sqlite" else request.getfixturevalue(kind).fresh()


@pytest.fixture
def receiver(monkeypatch):
    with receiving() as running:
        monkeypatch.setenv("HANDRAIL_WEBHOOK_URL", running.url)
        monkeypatch.setenv("HANDRAIL_WEBHOOK_SECRET", SECRET)
        monkeypatch.setattr(webhook, "LONGEST_PAUSE_SECONDS", 0)
        monkeypatch.setattr(desk, "TICK_SECONDS", 0.05)
        yield running
