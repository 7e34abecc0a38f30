"""An agent that speaks several languages is one machine with several wordings."""

from decimal import Decimal

import pytest

from handrail import Agent, DefinitionError, InputError
from handrail.checker.check import Checker
from handrail.definition import loader
from tests.support import MONDAY, ScriptedModel, commands, write_agent

AGENT = """
name: gifts
languages: [en, de]
disclosure: {en: I am an AI., de: Ich bin eine KI.}
slots:
  amount: {type: money, label: {en: amount, de: Betrag}, ask: {en: "How much?", de: "Wie viel?"}}
  day: {type: date, label: {en: day, de: Tag}, ask: {en: "Which day?", de: "Welcher Tag?"}}
  wrap:
    type: choice
    options: [{value: r, label: {en: red, de: rot}}, {value: b, label: {en: blue, de: blau}}]
    ask: {en: "Which colour?", de: "Welche Farbe?"}
  memo: {type: text}
flows:
  give:
    description: {en: Send a gift, de: Ein Geschenk senden}
    examples: [send a gift]
    rules: [{before: SEND, require: [SURE.yes]}]
    states:
      ASK: {collect: [amount, day, wrap], next: SURE}
      SURE:
        set: {memo: "{amount} in {wrap}"}
        confirm: {en: "Send {amount} on {day}, {wrap}?", de: "{amount} am {day} senden, {wrap}?"}
        on: {yes: SEND, no: END}
      SEND: {call: send, on: {ok: END}}
      END: {end: over}
"""
TOOLS = '@tool\ndef send(amount: Decimal, memo: str) -> Literal["ok"]: return "ok"'
GIFT = [
    ("start", "give"),
    ("set", "amount", "1250", "1250"),
    ("set", "day", "2026-03-06", "Freitag"),
]


def load(tmp_path, text=AGENT, *outputs):
    model = ScriptedModel(outputs=list(outputs)) if outputs else None
    return Agent.load(write_agent(tmp_path / "a", text, TOOLS), model=model, clock=lambda: MONDAY)


def findings(tmp_path, text):
    report = Checker(loader.load(write_agent(tmp_path / "a", text, TOOLS))).check()
    return [(finding.problem.code, finding.severity) for finding in report.findings]


def test_the_model_settles_the_language_before_the_disclosure(tmp_path):
    with load(tmp_path, AGENT, commands(*GIFT, language="de-AT")) as agent:
        reply = agent.send("c", "Ein Geschenk über 1250 für Freitag")
        assert reply.text.startswith("Ich bin eine KI.")
        assert [choice["label"] for choice in reply.choices] == ["rot", "blau"]
        reply = agent.send("c", "rot")
        assert reply.text == "1.250,00 $ am Freitag, 6. März 2026 senden, rot?"
        (step,) = agent.send("c", "ja, bitte").steps
    # What a tool gets is the same in every language.
    assert (Decimal(step.input["amount"]), step.input["memo"]) == (1250, "$1,250.00 in red")


@pytest.mark.parametrize(("given", "read", "spoken"), [("en", "de", "en"), (None, "fr", "en")])
def test_a_model_changes_neither_the_callers_language_nor_to_an_unlisted_one(
    tmp_path, given, read, spoken
):
    with load(tmp_path, AGENT, commands(("start", "give"), language=read)) as agent:
        assert agent.send("c", "ein Geschenk bitte", language=given).language == spoken


def test_the_callers_language_holds_with_no_model(tmp_path):
    with load(tmp_path) as agent:
        assert agent.send("c", "send a gift", language="de").text.endswith("Wie viel?")
        assert agent.send("c", "20").text == "Welcher Tag?"
        with pytest.raises(InputError, match="does not speak 'ko'"):
            agent.send("c", "20", language="ko")


def test_check_finds_a_missing_language(tmp_path):
    assert findings(tmp_path, AGENT) == []
    for gap in ('{en: "Which day?"}', '"Which day?"'):
        text = AGENT.replace('{en: "Which day?", de: "Welcher Tag?"}', gap)
        assert findings(tmp_path, text) == [("missing-language", "error")]
    dutch = AGENT.replace("[en, de]", "[en, nl]").replace(" de: ", " nl: ")
    assert findings(tmp_path, dutch) == [("untranslated", "warning")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{amount} am {day} senden", "Am {day} senden", "Another language shows {amount}"),
        ("de: Betrag", "fr: montant", "'fr' is not among `languages`"),
        ("[en, de]", "[en, de, klingon]", "'klingon' is no language"),
    ],
)
def test_a_wrong_translation_is_refused_on_loading(tmp_path, old, new, cause):
    with pytest.raises(DefinitionError) as error:
        load(tmp_path, AGENT.replace(old, new))
    assert cause in str(error.value)
