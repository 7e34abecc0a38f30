"""A misspelt field is a warning where the fields of its record are known."""

from dataclasses import dataclass
from typing import Any, Literal

import pytest
from pydantic import BaseModel, ConfigDict, Field, computed_field
from ruamel.yaml import YAML
from typing_extensions import TypedDict

from handrail import Definition, Outcome, tool
from handrail.checker.check import Checker
from handrail.definition import loader
from tests.support import handrail, write_agent


@dataclass
class Item:
    id: str
    price: int
    parts: "list[Item]"


class Order(TypedDict):
    value: str
    status: str
    items: list[Item]
    extras: dict[str, int]


class Orders(BaseModel):
    orders: list[Order]
    latest: Order | None = Field(default=None, serialization_alias="lastOrder")

    @computed_field
    def count(self) -> int:
        return len(self.orders)


class Loose(BaseModel):
    model_config = ConfigDict(extra="allow")


SLOTS = """
name: store
slots:
  order: {type: choice, options: "{look.orders}", ask: "Which order?"}
  item: {type: choice, options: "{order.items}", ask: "Which item?"}
  home: {type: address, ask: "Where to?"}
  plan:
    type: choice
    ask: Which plan?
    options: [{value: solo, limits: {seats: 1}, addons: [{value: fax, price: 2}]}]
  addon: {type: choice, options: "{plan.addons}", ask: "Which add-on?"}
  stop: {type: address, ask: "Which stop?"}
  route: {type: list, of: [stop], ask: "Another?"}
  memo: {type: text}
"""


def definition(states, rules="[]"):
    flow = f"{{examples: [send it], rules: {rules}, states: {{{states}, END: {{end: done}}}}}}"
    return Definition.model_validate(YAML(typ="safe").load(f"{SLOTS}flows: {{f: {flow}}}"))


def tools(returns=Orders, fallback=None):
    def look():
        return {"orders": [{"value": "W1", "label": "Order W1", "status": "sent"}]}

    look.__annotations__["return"] = returns
    return [tool(read_only=True, fallback=fallback)(look)]


def warnings(states, rules="[]", **options):
    blueprint = loader.build(definition(states, rules), loader.named(tools(**options)))
    findings = Checker(blueprint).check().findings
    found = [f for f in findings if f.problem.code == "unknown-field"]
    assert {finding.severity for finding in found} <= {"warning"}
    return [(finding.problem.place, finding.problem.message) for finding in found]


def saying(field):
    return f"A: {{say: '{{{field}}}', next: END}}"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("look.count", "look.cuont"),
        ("look.lastOrder", "look.lastOder"),
        ("look.latest.status", "look.latest.stauts"),
        ("look.orders.0.status", "look.orders.0.stauts"),
        ("order.status", "order.stauts"),
        ("order.label", "order.lable"),
        ("item.price", "item.prise"),
        ("item.parts.0.parts.1.price", "item.parts.0.parts.1.prise"),
        ("home.postcode", "home.post_code"),
        ("route.stop.city", "route.stop.ctiy"),
        ("plan.limits.seats", "plan.limits.sets"),
        ("addon.price", "addon.prise"),
    ],
)
def test_a_misspelt_field_is_given_the_nearest_one(right, wrong):
    owner, _, key = wrong.rpartition(".")
    message = f"{owner} has no field {key!r}. Did you mean {right.rpartition('.')[2]!r}?"
    assert warnings(saying(right)) == []
    assert warnings(saying(wrong)) == [(("flows", "f", "states", "A", "say"), message)]


@pytest.mark.parametrize("returns", [Any, dict, dict[str, Any], Loose, Outcome[Literal["ok"]]])
def test_nothing_is_said_of_fields_that_cannot_be_known(returns):
    assert warnings(saying("order.stauts"), returns=returns) == []
    assert warnings(saying("look.cuont"), returns=Orders | returns) == []


def test_a_mapping_and_a_fallback_may_have_any_field():
    def cached():
        return {"cached": True}

    assert warnings(saying("order.extras.wrapping")) == []
    assert warnings(saying("look.cached"), fallback=cached) == []


def test_what_is_no_dictionary_or_model_is_the_field_result():
    places = dict(warnings(saying("look.result.prise"), returns=Item))
    assert places["slots", "order", "options"] == "look has no field 'orders'. Use one of: result."
    assert "Did you mean 'price'?" in places["flows", "f", "states", "A", "say"]


def test_conditions_copies_and_loops_are_looked_at():
    states = """
      A: {branch: "order.stauts == 'sent'", on: {true: B, false: C}},
      B: {branch: "{order.stauts}", on: {else: C}},
      C: {set: {memo: "{order.stauts}"}, next: END}"""
    found = warnings(states, "[{before: C, require: [{holds: order.stauts}]}]")
    ends = [("A", "branch"), ("B", "branch"), ("set", "memo"), ("rules", 0)]
    assert [place[-2:] for place, _ in found] == ends


def test_a_branch_on_a_missing_field_of_an_inline_option_is_warned_of():
    states = "A: {collect: [plan], next: B}, B: {branch: '{plan.limits.sets}', on: {else: END}}"
    assert len(warnings(states)) == 1


POST = """name: post
slots: {home: {type: address, ask: "Where to?"}}
flows:
  post:
    examples: [post it]
    states:
      ASK: {collect: [home], next: DONE}
      DONE: {say: "To {home.FIELD}.", end: done}
"""


def test_the_warning_has_its_line_and_the_check_passes(tmp_path):
    done = handrail("check", write_agent(tmp_path, POST.replace("FIELD", "ctiy")))
    assert done.returncode == 0
    assert "agent.yaml:8: warning: home has no field 'ctiy'. Did you mean 'city'?" in done.stdout


def test_an_address_of_the_agents_own_may_have_any_field(tmp_path):
    folder = write_agent(tmp_path, POST.replace("FIELD", "zone"))
    (tmp_path / "tools.py").write_text("def address(text):\n    return {'zone': text}\n")
    done = handrail("check", folder)
    assert done.returncode == 0
    assert "no field" not in done.stdout
