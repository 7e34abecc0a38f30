"""The campaigns of benchmarks/crashes, small and seeded."""

import json
import subprocess
import sys

import pytest

from benchmarks.crashes import leaks, search
from benchmarks.servers import Postgres, program
from tests.support import ROOT, needs


def campaign(*options):
    command = [sys.executable, "-m", "benchmarks.crashes", "--no-secrets", *options]
    done = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=600)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)


def test_kills_and_races_repeat_no_write_and_lose_no_turn():
    code, found = campaign("--kills", "12", "--races", "10")
    assert code == 0, found
    assert found["kills"]["kills"] >= 12
    assert found["races"]["races"] == 10


def test_the_campaign_fails_where_the_guarantees_are_taken_away():
    code, found = campaign("--kills", "8", "--races", "2", "--control")
    assert code == 1
    assert found["kills"]["faults"]["duplicate writes"]
    assert found["races"]["faults"]["duplicate writes"]


def test_no_planted_secret_is_written_logged_traced_or_sent_to_the_model(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    found = leaks.campaign(tmp_path, ["openai:mock"], stride=3)
    assert found["examples"] == []


def test_no_planted_secret_reaches_postgresqls_files(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    needs(program("initdb"), "Install PostgreSQL.")
    with Postgres() as postgres:
        assert leaks.campaign(tmp_path, [""], stride=4, postgres=postgres)["examples"] == []


@pytest.mark.parametrize(
    "text", ['"2580"', " 2 5 8 0.\n", "=2-5-8-0,", " two five eight zero ", ":2580}", "pin2580 "]
)
def test_the_search_sees_a_secret_in_any_spelling(text):
    assert search.occurrences("2580", text.encode())
