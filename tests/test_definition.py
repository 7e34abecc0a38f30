import json
from typing import Literal

import jsonschema
import pytest
from ruamel.yaml import YAML

from handrail import Agent, Definition, DefinitionError, Flow, Rule, Slot, State, tool
from handrail.definition import loader
from handrail.project import files
from tests.support import ROOT, SAMPLES, talk, write_agent

GOOD = r"""name: shop
slots:
  count: {type: integer, ask: "How many?"}
  pin: {type: pattern, pattern: '\d{4}', secret: true, ask: "PIN?"}
flows:
  buy:
    examples: [I want to buy pens]
    states:
      ASK: {collect: [count], next: SURE}
      SURE: {confirm: "Buy {count} — café?", on: {yes: PAY, no: DONE}}
      PAY: {call: charge, on: {ok: DONE}}
      DONE: {end: done}
    rules:
      - {before: PAY, require: [SURE.yes]}
"""
TOOLS = "@tool\ndef charge(count: int) -> Literal['ok']: return 'ok'\n"


def refusal(folder, text=GOOD, tools=TOOLS):
    with pytest.raises(DefinitionError) as error:
        loader.load(write_agent(folder, text, tools))
    return str(error.value)


@pytest.mark.parametrize(
    ("good", "bad", "line", "advice"),
    [
        ("next: SURE", "next: SUER", 9, "Did you mean 'SURE'"),
        ("collect: [count]", "colect: [count]", 9, "Did you mean 'collect'"),
        ("collect: [count]", "collect: [cuont]", 9, "Did you mean 'count'"),
        ("type: integer", "type: intger", 3, "Did you mean 'integer'"),
        ('ask: "How', 'aks: "How', 3, "Did you mean 'ask'"),
        ("Buy {count}", "Buy {cont}", 10, "Did you mean 'count'"),
        ("Buy {count}", "Buy {count:.2f}", 10, "Write {{ or }}"),
        ("Buy {count}", "Buy { count }", 10, "Write {{ or }}"),
        ("{end: done}", "{clear: {count}, next: ASK}", 12, 'Put it in quotes: "{count}"'),
        ("{end: done}", "{end: true}", 12, "`end` must be text"),
        ("{end: done}", "{branch: count + 1 > 5, on: {yes: ASK}}", 12, "a function in tools.py"),
        ("{end: done}", "{branch: count, on: {1: ASK, unable: ASK}}", 12, "asks nothing"),
        ("type: integer", "type: choice, options: 'a {charge.x}'", 3, "just one reference"),
        ("Buy {count}", "Buy {pin}", 10, "is a secret"),
        ("call: charge", "call: chrage", 11, "Did you mean 'charge'"),
        ("{ok: DONE}", "{okay: DONE}", 11, "Did you mean 'ok'"),
        ("SURE.yes", "SURE.yess", 14, "Did you mean 'SURE.yes'"),
        ("before: PAY", "before: PAID", 14, "Did you mean 'PAY'"),
        ("examples:", "exampels:", 7, "Did you mean 'examples'"),
        (", no: DONE", "", 10, "needs 'no'"),
        (", next: SURE", "", 9, "needs `next`"),
        ("{end: done}", "{end: done, run: buy}", 12, "does one thing"),
        ("{end: done}", "{wait: soon, on: {a: ASK}}", 12, "no duration"),
        ("{end: done}", "{say: {count}, end: done}", 12, "in quotes"),
        ("      DONE:", "      PAY:", 12, "already defined on line 11"),
        ("next: SURE}", "next: SURE", 10, "not valid YAML"),
        ("name: shop", "name: shop\nformat: 2", 2, "Upgrade Handrail"),
        ("name: shop", "name: shop\nknowledge: nowhere", 2, "no folder"),
        ("name: shop", "name: shop\ntimezone: Europe/Pariss", 2, "Europe/Paris'"),
        ("name: shop", "name: shop\nsentences: {not_understod: Eh}", 2, "'not_understood'"),
        ("name: shop", "name: shop\nsentences: {changed: '{slott}'}", 2, "Did you mean 'slot'"),
    ],
)
def test_a_mistake_is_refused_with_file_line_and_advice(tmp_path, good, bad, line, advice):
    message = refusal(tmp_path, GOOD.replace(good, bad))
    assert f"agent.yaml:{line}:" in message
    assert advice in message


def test_a_tool_can_only_take_slots(tmp_path):
    assert "'cuont', which is no slot. Did you mean 'count'" in refusal(
        tmp_path, tools=TOOLS.replace("count", "cuont")
    )


def test_a_broken_tools_file_is_named_with_its_line(tmp_path):
    assert "tools.py:6: NameError" in refusal(tmp_path, tools=TOOLS + "oops\n")


@pytest.mark.parametrize("statement", ["import backend", "from . import backend"])
def test_each_agent_gets_the_module_beside_its_own_tools(tmp_path, statement):
    for name in ("one", "two"):
        tools = f"{statement}\ndef charge(count: int): return backend.NAME"
        folder = write_agent(tmp_path / name, GOOD, tools)
        (folder / "backend.py").write_text(f"NAME = {name!r}")
        assert loader.load(folder).tools["charge"](1) == name


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_files_load_however_they_were_saved(tmp_path, encoding):
    write_agent(tmp_path, "", TOOLS)
    (tmp_path / "agent.yaml").write_bytes(GOOD.replace("\n", "\r\n").encode(encoding))
    assert loader.load(tmp_path).nodes["buy.SURE"].state.confirm == "Buy {count} — café?"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GOOD.encode("cp1252"), "agent.yaml:10: This is not UTF-8"),
        (b"", "must hold keys and values"),
        (b"\x00\x01", "not valid YAML"),
        (b"#" * 3_000_000, "over the limit"),
        (b"a: " + b"[" * 5000, "nests too deeply"),
        (b"a: &a [*a]", "nests too deeply"),
    ],
    ids=["cp1252", "empty", "binary", "huge", "deep", "circular"],
)
def test_unreadable_files_name_their_cause(tmp_path, content, cause):
    (tmp_path / "agent.yaml").write_bytes(content)
    with pytest.raises(DefinitionError, match=cause):
        loader.load(tmp_path)


def test_a_missing_agent_gets_the_nearest_name():
    with pytest.raises(DefinitionError, match="Did you mean 'bank'"):
        Agent.load("bnak")


def test_an_agent_can_be_built_in_python():
    charged = []

    @tool
    def charge(count: int) -> Literal["ok"]:
        charged.append(count)
        return "ok"

    states = {
        "ASK": State(collect=["count"], next="PAY"),
        "PAY": State(call="charge", on={"ok": "DONE"}),
        "DONE": State(say="{{Paid}} for {count}.", end="done"),
    }
    rules = [Rule(before="PAY", require=["ASK.next"])]
    definition = Definition(
        name="shop",
        slots={"count": Slot(type="integer", ask="How many?")},
        flows={"buy": Flow(examples=["I want to buy pens"], states=states, rules=rules)},
    )
    with Agent(definition, [charge]) as agent:
        assert talk(agent, "I'd like to buy some pens", "three").text == "{Paid} for 3."
    assert charged == [3]


def test_the_published_schema_is_current_and_fits_the_samples():
    published = (ROOT / "docs" / files.SCHEMA_FILE).read_text(encoding="utf-8")
    assert published == files.schema(), "Run `make schema`."
    for name in SAMPLES:
        data = YAML(typ="safe", pure=True).load(ROOT / "graphs" / name / "agent.yaml")
        jsonschema.validate(data, json.loads(published))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"name": "x", "flows": {"f": {"stats": {}}}}, json.loads(published))


def test_values_are_read_as_written_and_in_the_agents_locale(tmp_path):
    yaml = """
    name: x
    locale: en_GB
    slots:
      version: {type: choice, options: [3.9, 3.10], ask: "Which version?"}
      day: {type: date, default: 03/04/2030, ask: "When?"}
      note: {type: text}
    flows:
      go:
        examples: [book an upgrade]
        states:
          ASK: {collect: [version, day], next: NOTE}
          NOTE: {set: {note: "{version} on {day}"}, next: END}
          END: {say: "{note}", end: done}
    """
    with Agent.load(write_agent(tmp_path, yaml), store="memory") as agent:
        assert talk(agent, "book an upgrade", "3.10").text == "3.10 on 3 April 2030"


def test_a_tool_cannot_be_declared_twice():
    with pytest.raises(DefinitionError, match="a tool already"):
        tool(read_only=True)(tool(lambda: None))
