import json
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from handrail.cli import knowledge


@pytest.fixture
def run(index_home, monkeypatch):
    monkeypatch.setenv("HANDRAIL_HOME", str(index_home))
    app = typer.Typer()
    app.command()(knowledge.ingest)
    app.command()(knowledge.search)
    return lambda *words, **options: CliRunner().invoke(app, list(map(str, words)), **options)


def test_ingest_reports_progress_counts_and_skipped_files(run, folder):
    (folder / "logo.png").write_bytes(b"x")
    first, second = run("ingest", folder), run("ingest", folder)
    assert "4 added, 1 skipped" in first.stdout
    assert "4/4" in first.stderr
    assert "4 unchanged" in second.stdout
    assert "Skipped logo.png: unsupported" in second.stderr
    assert run("search", folder, "fees").stderr == ""


def test_ingest_without_a_folder_takes_each_of_knowledge(run, tmp_path, monkeypatch):
    for name in ("cafe", "shop"):
        (tmp_path / "knowledge" / name).mkdir(parents=True)
        (tmp_path / "knowledge" / name / "a.md").write_text("We open at nine.")
    monkeypatch.chdir(tmp_path)
    assert run("ingest").stdout.count("1 added") == 2


def test_search_answers_each_line_and_survives_bad_ones(run, folder):
    requests = [
        b'{"query": "lost card"}',
        b"\xff{",
        b'{"query": 3}',
        b'{"query": " "}',
        b'{"query": "fee", "history": [1]}',
        b'{"query": "how much?", "history": ["my balance went below zero"]}',
    ]
    result = run("search", folder, "--json", "-k", 1, input=b"\n".join(requests))
    first, *bad, last = map(json.loads, result.stdout.splitlines())
    assert [source["document"] for source in first["sources"]] == ["security.md"]
    assert [list(reply) for reply in bad] == [["error"]] * 4
    assert last["sources"][0]["section"] == "Overdrafts"


def test_documents_stay_text_in_the_terminal(run, folder):
    (folder / "odd\x1b[2J.txt").write_text("[red]Gift cards[/red] never \x1b[2Jexpire.")
    output = run("search", folder, "gift cards", "-k", 1, color=True).stdout
    assert "[red]Gift cards[/red] never [2Jexpire." in output
    assert "\x1b[2J" not in output


def test_a_mistyped_scope_gets_a_suggestion(run, folder):
    assert "'fees.md'" in str(run("search", folder, "fee", "--scope", "fee.md").exception)


def test_the_script_runs_from_any_folder_and_fails_in_one_line(tmp_path):
    script = Path(__file__).parents[2] / "ingest.py"
    command = [sys.executable, script, "nowhere"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert "nowhere does not exist" in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_ingest_names_what_it_left_out_of_a_file_every_time(run, folder):
    (folder / "pets.md").write_text("# Pets\n\nDogs are ~~not~~ welcome.")
    for result in (run("ingest", folder), run("ingest", folder)):
        assert 'In pets.md: left out struck or deleted text (under "Pets"): "not"' in result.stderr


def test_show_prints_what_is_read_and_indexes_nothing(run, tmp_path, index_home):
    (file := tmp_path / "a.html").write_text("<h2>Parking</h2>It is $25<sup>1</sup> a night.")
    result = run("ingest", "--show", file)
    assert (result.exit_code, result.stdout) == (0, "# Parking\n\nIt is $25 a night.\n")
    assert result.stderr == 'In a.html: left out footnote marks (under "Parking")\n'
    assert not (index_home / "knowledge").exists()


def test_show_says_why_it_cannot(run, folder):
    (folder / "old.doc").write_text("x")
    for words, cause in (
        ([folder], "is a folder"),
        ([folder / "none.md"], "cannot be read"),
        ([folder / "old.doc"], "save it as .docx"),
        ([folder / "fees.md", "--rebuild"], "takes one file"),
    ):
        assert cause in str(run("ingest", "--show", *words).exception)
