"""Rules on values are proved, and judged again on the real ones."""

import re

import pytest

from handrail import DefinitionError
from tests.business.parts import CANCEL, EXCHANGE, Store, transfer


@pytest.mark.parametrize(
    ("branch", "when", "verdict"),
    [
        ("amount > 500", "amount > 1000", "proved"),
        ("amount > 1000", "amount > 1000", "proved"),
        ("not amount <= 1000", "amount > 1000", "proved"),
        ("amount > 1000", "amount >= 1000", "violated"),
        ("amount > 5000", "amount > 1000", "violated"),
        ("amount > 900 or amount < 5", "amount in [1, 2, 950]", "proved"),
        ("amount > 900 and amount != 950", "900 < amount < 1000", "violated"),
    ],
)
def test_a_branch_covers_a_rule_only_where_every_value_says_so(branch, when, verdict):
    assert list(Store(transfer(branch, when)).check().rules.values()) == [verdict]


@pytest.mark.parametrize(
    ("branch", "verdict"),
    [
        ("amount < order.total", "proved"),
        ("order.total >= amount", "proved"),
        ("amount == order.total", "proved"),
        ("amount != order.total", "violated"),
        ("amount >= order.total", "violated"),
    ],
)
def test_two_values_are_compared_with_each_other(branch, verdict):
    store = Store(f"""
flows:
  refund:
    examples: [I want a refund]
    rules: [{{before: SEND, require: [{{holds: "amount <= order.total"}}]}}]
    states:
      LIST: {{call: list_orders, on: {{ok: ASK}}}}
      ASK: {{collect: [order, amount], next: FITS}}
      FITS: {{branch: "{branch}", on: {{true: SEND, false: END}}}}
      SEND: {{call: send, on: {{ok: END}}}}
      END: {{end: done}}
""")
    assert list(store.check().rules.values()) == [verdict]


def test_a_counterexample_names_an_amount_that_the_engine_then_blocks():
    store = Store(transfer("amount > 5000"))
    (finding,) = store.check().findings
    typed = [text for who, text in finding.conversation if who == "customer"]
    assert 1000 < float(re.sub(r"[^\d.]", "", typed[-1])) <= 5000
    store(*typed)
    assert store.writes == []


def test_a_rule_applies_only_when_its_condition_holds():
    store = Store(transfer("amount > 1000"))
    assert "Sent" in store("send money", "1000").text
    assert store("send money", "1000.01").waiting
    store.agent.signal("c", "approved")
    assert [str(amount) for _, amount in store.writes] == ["1000.00", "1000.01"]


def test_a_rule_on_a_field_is_proved_from_a_condition_and_from_a_branch_on_it():
    report = Store(EXCHANGE + CANCEL).check()
    assert (list(report.rules.values()), report.findings) == (["proved"] * 2, [])


def test_a_missing_branch_on_a_field_is_found_and_blocked():
    store = Store(EXCHANGE.replace("false: EARLY", "false: ITEMS").replace("EARLY:", "#"))
    assert list(store.check().rules.values()) == ["violated"]
    store("I want to exchange an item", "W2", "tall", "no", "yes")
    assert store.writes == []


@pytest.mark.parametrize(
    "text", ["__import__('os').system('x')", "amount + 1 > 2", "amount >", "amont > 1"]
)
def test_what_is_no_condition_is_refused_on_loading(text):
    with pytest.raises((DefinitionError, ValueError)):
        Store(transfer("amount > 1", text))
