import json

import pytest

from handrail.understanding.model import Model, clients, failures


@pytest.fixture
def serve(monkeypatch):
    """Starts a stand-in, and points the environment's model at it."""
    monkeypatch.setattr(failures, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(clients, "_llama_cpp_at", {})
    started = []

    def start(kind, name, **traits):
        started.append(server := kind(**traits))
        monkeypatch.setenv("HANDRAIL_MODEL", name)
        monkeypatch.setenv("HANDRAIL_MODEL_OPTIONS", json.dumps(server.options()))
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def connect(serve):
    def start(kind, name, options=None, **traits):
        server = serve(kind, name, **traits)
        return Model(name, 120, options=server.options() | (options or {})), server

    return start
