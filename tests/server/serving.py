"""A real uvicorn in this process, around an agent whose tools and clock a test can reach."""

import json
import threading
import time
from contextlib import contextmanager

import httpx
import uvicorn

from handrail.server import process
from handrail.server.access import Keys
from handrail.server.app import application


@contextmanager
def serving(agent, api=None, operator=None, origins=()):
    keys = Keys(api, operator, frozenset(origins))
    with agent, process.bind("127.0.0.1", 0, keys) as listener:
        listener.listen(512)
        config = uvicorn.Config(application(agent._engine, keys), log_config=None, access_log=False)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            limits = httpx.Limits(max_connections=None)
            with httpx.Client(base_url=url, timeout=120, limits=limits) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def say(client, *texts, conversation="c", headers=None, **fields):
    """The last response."""
    path = f"/conversations/{conversation}/messages"
    return [client.post(path, json={"text": t, **fields}, headers=headers) for t in texts][-1]


def events(response):
    name = None
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line[7:]
        elif line.startswith("data: "):
            yield name, json.loads(line[6:])


def eventually(test):
    for _ in range(1200):
        if found := test():
            return found
        time.sleep(0.05)
    raise AssertionError("It never happened.")
