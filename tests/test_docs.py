"""The manual's links lead somewhere, and its examples run."""

import io
import re
import shlex
import shutil
from contextlib import ExitStack
from datetime import date

import pytest
from ruamel.yaml import YAML

from handrail import Agent, Definition, Flow, State, cli
from handrail.testing import scenario
from handrail.testing.bench import Bench
from tests.server.serving import serving
from tests.support import MONDAY, ROOT, write_agent

README, TUTORIAL = ROOT / "README.md", ROOT / "docs/tutorial.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run(line, monkeypatch):
    """The exit code of a `handrail` command, which `echo` may feed."""
    words = shlex.split(line, comments=True)
    fed = words[1] if words[0] == "echo" else ""
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(fed.encode())))
    with pytest.raises(SystemExit) as stopped:
        cli.app(words[words.index("handrail") + 1 :])
    return stopped.value.code


def replay(page, agent):
    """References are random, and lines are wrapped."""

    def plain(text):
        return re.sub(r"(JK|TR)-\w+", "JK", " ".join(text.split()))

    (transcript,) = blocks(page, "text")
    for turn in transcript.split("you> ")[1:]:
        message, _, reply = turn.partition("\n")
        assert plain(agent.send("c1", message).text) == plain(reply)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), anchor


@pages_with("python")
def test_python_examples_run(page):
    names = {"date": date}
    with ExitStack() as stack:
        if page.name == "server.md":
            names["url"] = str(stack.enter_context(serving(Agent.load("bank"))).base_url)
        if page.name == "widget.md":
            client = stack.enter_context(serving(Agent.load("bank"), "k"))
            names |= {"url": str(client.base_url), "api_key": "k"}
        for example in blocks(page, "python"):
            exec(example, names)


@pages_with("yaml")
def test_yaml_examples_are_scenarios_that_pass_or_parts_of_an_agent(page, tmp_path):
    least = {"states": {"END": {"end": "done"}}}
    for example in blocks(page, "yaml"):
        data = YAML(typ="safe").load(example)
        if "turns" in data:
            (tmp_path / "example.yaml").write_text(example, encoding="utf-8")
            with Bench("bank") as bench:
                loaded = scenario.load(tmp_path / "example.yaml", bench.blueprint)
                assert scenario.run(bench, *loaded) is None
        elif data.keys() <= Definition.model_fields.keys():
            flows = {name: least | flow for name, flow in data.get("flows", {"f": {}}).items()}
            Definition.model_validate({"name": "example"} | data | {"flows": flows})
        else:
            for name, part in data.items():
                (State if name.isupper() else Flow).model_validate(part)


@pytest.mark.parametrize("name", ["documents", "knowledge", "ledger"])
def test_commands_run(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "knowledge/bank", tmp_path / "knowledge/bank")
    monkeypatch.chdir(tmp_path)
    with Agent.load("bank") as agent:
        agent.send("c1", "what's my balance?")
    lines = "".join(blocks(ROOT / f"docs/{name}.md", "sh")).splitlines()
    assert {run(line, monkeypatch) for line in lines} == {0}


def test_the_documents_page_shows_what_is_really_read(tmp_path, monkeypatch, capsys):
    page = ROOT / "docs/documents.md"
    (tmp_path / "parking.html").write_text(*blocks(page, "html"))
    monkeypatch.chdir(tmp_path)
    assert run("handrail ingest --show parking.html", monkeypatch) == 0
    assert f"```\n{''.join(capsys.readouterr())}```" in page.read_text(encoding="utf-8")


def test_the_knowledge_pages_transcript_is_real(tmp_path):
    page = ROOT / "docs/knowledge.md"
    flows = "flows: {call: {examples: [Please call me back], states: {END: {end: done}}}}"
    write_agent(tmp_path, blocks(page, "yaml")[0] + flows, house_v2=blocks(page, "markdown")[0])
    with Agent.load(tmp_path) as agent:
        replay(page, agent)


def test_the_readmes_transcript_is_real():
    with Agent.load("reservation", clock=lambda: MONDAY) as agent:
        replay(README, agent)


def test_the_readmes_counterexample_is_real(tmp_path, monkeypatch, capsys):
    for folder in ("graphs/bank", "knowledge/bank"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    file = tmp_path / "graphs/bank/agent.yaml"
    file.write_text(file.read_text().replace("{yes: SEND,", "{unable: SEND, yes: SEND,"))
    assert run(f"handrail check {file.parent}", monkeypatch) == 1
    shown = re.findall(r"```\n( +agent .*?)```", README.read_text(), re.DOTALL)[0]
    assert " ".join(shown.split()) in " ".join(capsys.readouterr().out.split())


def test_the_tutorial_can_be_followed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = TUTORIAL.read_text(encoding="utf-8")
    for name, content in re.findall(r"^`(parcels/\S+)`.*?```\w+\n(.*?)```", text, re.S | re.M):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    with Agent.load("parcels", clock=lambda: MONDAY) as agent:
        replay(TUTORIAL, agent)
    assert {run(line, monkeypatch) for line in "".join(blocks(TUTORIAL, "sh")).splitlines()} == {0}
    file = tmp_path / "parcels/agent.yaml"
    file.write_text(file.read_text().replace("{yes: MOVE,", "{unable: MOVE, yes: MOVE,"))
    assert run("handrail check parcels", monkeypatch) == 1
    assert re.findall(r"FAULT .*", text)[0] in capsys.readouterr().out


@pytest.mark.parametrize(("name", "sample"), [("facts", "bank"), ("embedded", "reservation")])
def test_a_pages_transcript_is_real(name, sample):
    with Agent.load(sample, clock=lambda: MONDAY) as agent:
        replay(ROOT / f"docs/{name}.md", agent)


def test_the_readmes_shop_is_real_with_a_model_and_without():
    script = {}
    exec(blocks(ROOT / "docs/models.md", "python")[0], script)
    for model, transcript in zip(("", script["model"]), blocks(README, "console"), strict=True):
        with Agent.load("shop", model=model, store="memory") as agent:
            for turn in transcript.split("you> ")[1:]:
                message, _, reply = turn.partition("\n")
                assert agent.send("c1", message).text == reply.strip()
