"""`handrail serve` as a process: its start, its log, its telemetry and its end."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks.crashes.leaks import Listener
from benchmarks.servers import worker
from tests.server.serving import eventually, say
from tests.support import handrail, write_agent

AGENT = """
name: post
knowledge: manuals
slots:
  name: {type: name, ask: "Who is it for?"}
flows:
  send:
    examples: [send a parcel]
    states:
      SHIP: {collect: [name], call: ship, on: {ok: SENT}}
      SENT: {say: Sent., wait: 2s, on: {timeout: REMIND}}
      REMIND: {call: remind, on: {ok: DONE}}
      DONE: {say: It has arrived., end: done}
"""
TOOLS = """
import time
from pathlib import Path
HERE = Path(__file__).parent

@tool
def ship(name: str) -> None:
    (HERE / "inside").touch()
    while (HERE / "hold").exists():
        time.sleep(0.01)

@tool
def remind() -> None:
    with (HERE / "reminders").open("a") as log:
        log.write("x")
"""
MANUAL = "# Parcels\n\nA parcel may weigh at most 20 kilograms.\n"


def test_it_refuses_to_leave_loopback_without_a_key_or_to_take_a_busy_port():
    assert "Set HANDRAIL_API_KEY" in handrail("serve", "bank", "--host", "0.0.0.0").stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = handrail("serve", "bank", "--port", taken.getsockname()[1])
    assert (done.returncode, "in use" in done.stderr) == (1, True)


def test_shutdown_finishes_the_turn_in_flight_and_the_next_worker_fires_its_timer(
    tmp_path, postgres, chroma_server
):
    folder = write_agent(tmp_path / "post", AGENT, TOOLS, parcels=MANUAL)
    shared = {"HANDRAIL_STORE": postgres.fresh(), "HANDRAIL_CHROMA": chroma_server}
    (folder / "hold").touch()
    with worker(folder, **shared) as first, ThreadPoolExecutor() as pool:
        client = httpx.Client(base_url=first.url, timeout=120)
        turn = pool.submit(say, client, "send a parcel", "Zelda Quill")
        eventually((folder / "inside").exists)
        first.process.send_signal(signal.SIGTERM)
        eventually(lambda: socket.socket().connect_ex(("127.0.0.1", first.port)))
        (folder / "hold").unlink()
        assert turn.result().json()["text"].startswith("Sent.")
        assert first.process.wait() == 0
    with worker(folder, HANDRAIL_HOME=str(tmp_path / "elsewhere"), **shared) as second:
        client = httpx.Client(base_url=second.url, timeout=120)
        eventually(lambda: "It has arrived." in client.get("/conversations/c/messages").text)
        assert "20 kilograms" in say(client, "how heavy may a parcel be?").json()["text"]
    assert (folder / "reminders").read_text() == "x"


def test_logs_and_telemetry_name_the_work_and_hold_no_personal_data(tmp_path):
    folder, collector = write_agent(tmp_path / "post", AGENT, TOOLS, parcels=MANUAL), Listener()
    settings = {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "HANDRAIL_MODEL": "openai:mock"}
    with worker(folder, OPENAI_BASE_URL=collector.url, OPENAI_API_KEY="none", **settings) as server:
        client = httpx.Client(base_url=server.url, timeout=120)
        who = {"conversation": "zelda-chat", "user": "zelda@example.com"}
        assert say(client, "send a parcel", "Zelda Quill", **who).json()["status"] == "waiting"
        assert client.get("/zelda?name=zelda").status_code == 404
        assert server.stop(signal.SIGINT) == 0
        log = server.log
    collector.shutdown()
    exported = b"".join(collector.bodies["traces"])
    lines = [json.loads(line) for line in log[log.index("{") :].splitlines()]
    requests = [(line["route"], line["status"]) for line in lines if line["message"] == "request"]
    assert requests == [("/conversations/{id}/messages", 200)] * 2 + [(None, 404)]
    for work in (b"turn", b"tool", b"model"):
        assert exported.count(b"handrail.%s.duration" % work) == 1
        assert exported.count(b"handrail.%s" % work) > 1
    assert b"send.SHIP" in exported
    assert b"zelda" not in (log.encode() + exported).lower()
