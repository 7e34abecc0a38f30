"""A model's reading stands where it is grounded and valid, and what it infers is said back."""

import json

import pytest

from handrail import Agent
from tests.support import ScriptedModel, commands, talk, tools_run, write_agent
from tests.understanding.support import NOW, lines

SHOP = """
name: shop
knowledge: manuals
slots:
  item: {type: choice, options: "{catalogue.items}", ask: "Which item?"}
  count: {type: integer, min: 1, max: 9, ask: "How many?"}
  day: {type: date, ask: "Which day?"}
  hour: {type: time, ask: "What time?"}
  gift: {type: boolean, ask: "Is it a gift?"}
  address: {type: text, validate: has_number, ask: "Where to?"}
  order: {type: choice, options: "{my_orders.orders}"}
  tier: {type: choice, options: [basic, gold]}
flows:
  buy:
    description: Buy an item
    examples: [I want to buy something]
    states:
      LOAD: {call: catalogue, on: {ok: ASK}}
      ASK: {collect: [item, count, day, hour, gift, address], next: SURE}
      SURE: {confirm: "Buy {count} {item}, to {address}?", on: {yes: PAY, no: END}}
      PAY: {call: pay, on: {ok: END}}
      END: {say: Over., end: over}
  orders:
    description: Talk about your orders
    examples: [tell me about my orders]
    states:
      LOAD: {set: {tier: basic}, call: my_orders, on: {ok: TALK}}
      TALK: {say: Ask away., open: Help with orders., tools: [tracking], on: {done: END}}
      END: {end: over}
"""
TOOLS = """
ITEMS = [{"value": f"sku{n}", "label": f"Speaker {n}", "price": 100 - n} for n in range(1, 12)]
ITEMS += [{"value": "sku0", "label": "Bike helmet", "price": 35.25, "colour": "mauve"}]
@tool(read_only=True)
def catalogue() -> Outcome[Literal["ok"]]: return Outcome("ok", items=ITEMS)
@tool(read_only=True)
def my_orders() -> Outcome[Literal["ok"]]:
    paid = {"A": ("headphones", 249.99), "B": ("cable", 12.5), "C": ("stand", 30.25)}
    return Outcome("ok", orders=[{"value": k, "label": n, "paid": p} for k, (n, p) in paid.items()])
@tool(read_only=True)
def tracking(order: str, tier: str, user: str | None) -> Outcome[Literal["ok"]]:
    return Outcome("ok", place=f"depot {order}")
@tool
def pay(item: str, count: int) -> Literal["ok"]: return "ok"
def has_number(address: str) -> bool: return any(map(str.isdigit, address))
"""
MANUAL = "# Delivery\n\nThe courier delivers parcels on weekdays, for a fee of $5.\n"
FILLED = {"item": "sku1", "count": "2", "day": "2026-03-06", "hour": "10:00", "gift": "false"}


class Shop:
    def __init__(self, agent, model):
        self.agent, self.model = agent, model

    def __call__(self, text, *read, then=()):
        self.model.outputs[:] = [commands(*read), *then]
        return talk(self.agent, text)

    def start(self):
        return self("I want to buy something", ("start", "buy"))

    def confirm(self):
        self.start()
        given = (FILLED | {"address": "1 Elm St, suite 4"}).items()
        return self("the usual thing, as always", *(("set", *each, "the usual") for each in given))


@pytest.fixture
def shop(tmp_path):
    model, folder = ScriptedModel(), write_agent(tmp_path / "shop", SHOP, TOOLS, delivery=MANUAL)
    with Agent.load(folder, model=model, store="memory", clock=lambda: NOW) as agent:
        yield Shop(agent, model)


@pytest.mark.parametrize(
    ("text", "slot", "value", "stored", "shown"),
    [
        ("We were 6 but two dropped out", "count", 4, 4, "count to be 4"),
        ("Friday is her birthday, so the night before", "day", "2026-03-05", None, "Thursday"),
        ("um halb 8", "hour", "19:30", None, "7:30 PM"),
        ("the cheaper speaker", "item", "sku11", None, "Speaker 11"),
        ("it's for my niece's birthday", "gift", True, True, "to be yes"),
    ],
)
def test_a_value_stands_and_is_said_back(shop, text, slot, value, stored, shown):
    shop.start()
    reply = shop(text, ("set", slot, value, text))
    assert (reply.slots, reply.model_calls) == ({slot: stored or value}, 1)
    assert shown in reply.text


def test_a_value_that_is_literal_or_shown_anyway_is_not_said_back(shop):
    shop.start()
    assert shop("let me have 3 of them", ("set", "count", "3", "3 of them")).text.startswith(
        "Which"
    )
    reply = shop.confirm()
    assert reply.text.count("Speaker 1") == 1
    assert "Friday, March 6" in reply.text


@pytest.mark.parametrize(
    "proposed",
    [
        ("set", "count", "2", "two of them"),
        ("set", "count", "2", "2"),
        ("set", "count", "2", ""),
        ("set", "count", "12", "12"),
        ("set", "count", "many", "12"),
        ("set", "item", "Speaker 99", "12"),
        ("set", "address", "nowhere", "12"),
        ("set", "tier", "gold", "12"),
        ("set", "user", "eve", "12"),
    ],
)
def test_a_value_that_is_ungrounded_or_invalid_does_not(shop, proposed):
    shop.start()
    assert shop("I was thinking of 12 or so", proposed).slots == {}


def test_a_quotation_may_be_from_an_earlier_message(shop):
    shop("I live at 1 Elm St", ("chat",))
    reply = shop(
        "I want to buy something", ("start", "buy"), ("set", "address", "1 Elm St", "1 elm st.")
    )
    assert reply.slots == {"address": "1 Elm St"}


def test_a_long_text_is_quoted_by_its_ends(shop):
    shop.start()
    said = "send it to Flat 2, The Old Mill, behind the church, Leeds if you would"
    reply = shop(said, ("set", "address", "", "Flat 2 … church, Leeds"))
    assert reply.slots == {"address": "Flat 2, The Old Mill, behind the church, Leeds"}


@pytest.mark.parametrize(("wish", "held"), [("helmet", {"item": "sku0"}), ("speaker", {})])
def test_a_value_waits_for_its_options(shop, wish, held):
    reply = shop(f"I need a {wish}", ("start", "buy"), ("set", "item", wish, wish))
    assert reply.slots == held
    assert ("Bike helmet" if held else "couldn't tell which") in reply.text


def test_a_correction_at_the_confirmation_is_confirmed(shop):
    shop.confirm()
    reply = shop(
        "sorry, suite 5 not 4", ("no",), ("set", "address", "1 Elm St, suite 5", "suite 5")
    )
    assert reply.text.endswith("to 1 Elm St, suite 5?")


@pytest.mark.parametrize(
    "text",
    lines("""
    I guess so | yes if it's free | is that final? | yes, the other one | nein danke | sí, claro
    over my dead body | I'll ask my husband | yes, and then cancel it | yes, for my sister
    """),
)
def test_a_model_cannot_make_a_yes(shop, text):
    shop.confirm()
    shop(text, ("yes",), ("start", "orders", "", text))
    assert "pay" not in tools_run(shop.agent)


def test_a_model_can_withhold_a_yes(shop):
    shop.confirm()
    assert shop("Yes. How long will it take?", ("unclear",)).state == "buy.SURE"


def test_a_yes_and_a_request_get_both(shop):
    shop.confirm()
    reply = shop("yes, and then please buy me a helmet", ("yes",), ("start", "buy"))
    assert (tools_run(shop.agent), reply.state) == (["catalogue", "pay", "catalogue"], "buy.ASK")


def test_a_yes_that_is_withheld_is_asked_for_before_the_request_beside_it(shop):
    shop.confirm()
    reply = shop("knock yourself out, then my orders", ("yes",), ("start", "orders"))
    assert reply.state == "buy.SURE"
    assert "other request" in reply.text
    assert "clear yes or no" in reply.text


def test_a_part_that_no_flow_covers_is_mentioned(shop):
    shop.start()
    reply = shop("3, and walk my dog", ("set", "count", "3", "3"), ("other", "", "", "walk my dog"))
    assert "I haven't acted on “walk my dog”" in reply.text


def test_a_clarifying_question_offers_choices_and_a_yes_to_it_is_no_consent(shop):
    shop.confirm()
    asks = {
        "do": "clarify",
        "name": "count",
        "value": "Is that 3 or 5?",
        "options": ["3", "5", "50"],
    }
    shop.model.outputs[:] = [{"commands": [asks]}]
    reply = talk(shop.agent, "a few more")
    assert (reply.text, [each["value"] for each in reply.choices]) == ("Is that 3 or 5?", [3, 5])
    assert shop("yes", ("yes",)).state == "buy.SURE"


def test_the_prompt_shows_every_option_with_its_fields_after_a_constant_part(shop):
    shop.start()
    shop("the cheaper speaker", ("unclear",))
    first, second = shop.model.prompts
    assert all(f'"label":"Speaker {n}","price":{100 - n}' in second for n in range(1, 12))
    constant = first[: first.index("Excerpts of the manuals")]
    assert second.startswith(constant)
    assert "orders: Talk about your orders" in constant


def test_beyond_the_budget_the_relevant_options_stay(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDRAIL_MODEL_CONTEXT", "2500")
    folder = write_agent(tmp_path / "big", SHOP, TOOLS.replace("1, 12", "1, 900"), delivery=MANUAL)
    model = ScriptedModel()
    with Agent.load(folder, model=model) as agent:
        shop = Shop(agent, model)
        shop.start()
        shop("the mauve one", ("unclear",))
    assert "Bike helmet" in model.prompts[-1].partition("Conversation:")[0]
    assert "more exist" in model.prompts[-1]
    assert len(model.prompts[-1]) <= 2500 * 3


@pytest.mark.parametrize(
    ("answer", "sums", "stands"),
    [
        ("You paid $249.99 for the headphones.", [], True),
        ("Together they came to $262.49.", [], True),
        ("The headphones cost $237.49 more.", [], True),
        ("All 3 came to $292.74.", [], True),
        ("Three stands would be $90.75.", ["3 * 30.25"], True),
        ("Together they came to $263.49.", [], False),
        ("Together they came to $263.49.", ["249.99 + 13.5"], False),
        ("See https://example.com/refunds for the headphones.", [], False),
        ("Bananas ripen quickly indoors.", [], False),
    ],
)
def test_a_question_is_answered_from_what_an_earlier_flow_was_told(shop, answer, sums, stands):
    shop("tell me about my orders", ("start", "orders"), then=[{"exit": "done"}])
    shop.start()
    reply = shop("what did I pay?", ("question",), then=[{"answer": answer, "sums": sums}])
    assert "249.99" in shop.model.prompts[-1]
    assert (answer in reply.text, reply.asking, reply.model_calls) == (stands, "item", 2)


def test_a_model_that_finds_no_answer_is_not_overruled_by_a_quotation(shop):
    reply = shop("does the courier deliver abroad?", ("question",), then=[{"answer": ""}])
    assert reply.text.startswith("I couldn't find an answer")


@pytest.mark.parametrize(
    ("arguments", "is_called"),
    [
        ({"order": "B"}, True),
        ({"order": "Z"}, False),
        ({}, False),
        ({"order": "B", "tier": "gold"}, False),
        ({"order": "B", "user": "eve"}, False),
    ],
)
def test_an_open_state_lets_the_model_choose_only_among_options(shop, arguments, is_called):
    shop("tell me about my orders", ("start", "orders"), then=[{"answer": "Here they are."}])
    chosen = [{"name": name, "value": value} for name, value in arguments.items()]
    moves = [{"tool": "tracking", "arguments": chosen}, {"answer": "It is at depot B."}]
    reply = shop("where is my cable?", ("question",), then=moves)
    assert [step.input for step in reply.steps] == [{"order": "B", "tier": "basic"}] * is_called
    assert ("depot B" in reply.text) is is_called


def test_any_reply_of_the_documented_shape_is_understood(shop):
    shop.start()
    read = {"do": "set", "name": "count", "value": 4, "quote": "four", "note": None}
    shop.model.outputs[:] = [f"```json\n{json.dumps({'commands': [read], 'language': None})}\n```"]
    assert talk(shop.agent, "four should be plenty").slots == {"count": 4}


@pytest.mark.parametrize(
    ("text", "calls"), [("Speaker 3", 0), ("the third speaker, I think", 1), ("what's the fee?", 2)]
)
def test_the_calls_that_a_turn_makes(shop, text, calls):
    shop.start()
    read = [("question", "", text), ("question", "", "when?")] if "?" in text else [("unclear",)]
    assert shop(text, *read, then=[{"answer": "$5.", "excerpts": [1]}]).model_calls == calls
