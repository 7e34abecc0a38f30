"""Secrets both ways: a value of a secret's shape is masked, and all other words are kept."""

import json

import pytest

from handrail import Agent, InputError
from handrail.runtime import actions
from tests.support import ScriptedModel, commands, talk, write_agent

AT_PIN = ("balance", "12345678")
AT_AMOUNT = ("send money to Bob", "12345678", "4321")
AT_NAME = ("I want to report fraud", "I don't know", "Ann Lee", "12 April 1988")
DECLINED = ("1 of product A", "yes", "4000 0000 0000 0002 12/34 123")
PERSON = "I want to talk to a person"
FORGOTTEN = "I have forgotten it, can you reset it?"


@pytest.fixture
def bank():
    with Agent.load("bank", model="") as agent:
        yield agent


def stored(agent, *messages):
    """Sends the messages, and returns how the ledger has them."""
    talk(agent, *messages)
    steps = agent.steps("c", personal=True)
    return [step.details["text"] for step in steps if step.kind == "message"][-len(messages) :]


def assert_stored(agent, expected):
    """Each line is a message, with braces around what must be masked."""
    typed = [line.replace("{", "").replace("}", "") for line in expected]
    masked = [
        "[secret]".join(part.rpartition("}")[2] for part in line.split("{")) for line in expected
    ]
    assert stored(agent, *typed) == masked


def guarded(tmp_path, secret, then="{type: text, ask: 'Any note?'}"):
    """An agent that asks for a secret, and then for something else."""
    yaml = f"""
        name: gate
        slots:
          key: {{{secret}, secret: true, ask: "Your key?"}}
          extra: {then}
        flows:
          enter:
            examples: [let me in]
            states:
              ASK: {{collect: [key], call: check, on: {{ok: NEXT}}}}
              NEXT: {{collect: [extra], next: DONE}}
              DONE: {{say: "Got {{extra}}.", end: done}}
    """
    tools = "@tool(read_only=True)\ndef check(key) -> None: ..."
    return Agent.load(write_agent(tmp_path / "gate", yaml, tools), model="")


@pytest.mark.parametrize("ending", [["4321"], ["1111", "2222", "3333"], ["never mind"], [PERSON]])
def test_a_pin_is_masked_after_its_question_has_gone(bank, ending):
    talk(bank, *AT_PIN, *ending)
    late = ["{4321}", "{4 3 2 1}", "{four three two one}", "{4321 4321}", "did you get {4321}?"]
    late += ["c'est {4321}", "{4321}입니다", "{cuatro tres dos uno}", "for my account it is {4321}"]
    late += ["12345678 {4321}", "{4242, 4242, 4242, 4242}", "{4242. 4242. 4242. 4242}"]
    assert_stored(bank, late)


def test_a_number_that_says_what_it_is_stays(bank):
    talk(bank, *AT_PIN, "4321", PERSON)
    kept = ["it was $1500", "I paid 1500", "that was in 2024", "call me on 415 555 0142", "25.50"]
    assert_stored(bank, [*kept, "my ticket is 5521", "see ORD-5521", "I live at 1200 Elm Street"])


def test_no_number_is_masked_before_a_secret_has_been_asked_for(bank):
    assert_stored(bank, ["what is 1099?"])


def test_a_pin_typed_twice_is_not_remembered(bank):
    for text in (*AT_PIN, "4321", "4321", "I like tulips, and it was 4321"):
        bank.send("c", text, user="u")
    reply = bank.send("d", "what did I say last time about tulips?", user="u")
    assert "tulips, and it was [secret]" in reply.text


def test_a_pin_typed_again_is_no_amount_however_often_it_comes(bank):
    talk(bank, *AT_AMOUNT)
    for text in ("4321", "hello?", "I sent 4321"):
        reply = bank.send("c", text)
        assert reply.asking == "amount"
        assert ("add the currency" in reply.text) == ("4321" in text)
    assert "Send $20.00" in talk(bank, "20", "4321").text
    assert "4321" not in json.dumps([s.details.get("text") for s in bank.steps("c", personal=True)])


@pytest.mark.parametrize(
    "messages",
    [
        *(["$1100"], ["1100", "1100 dollars"], ["1,100"], ["eleven hundred"], ["send 1100"]),
        *(["amount: 1100"], ["20", "make it 1100"], ["20", "no, 1100"]),
        ["never mind", "send money to Bob", "1100"],
    ],
)
def test_an_amount_as_long_as_a_pin_can_still_be_sent(bank, messages):
    assert "Send $1,100.00 to Bob?" in talk(bank, *AT_AMOUNT, *messages).text


@pytest.mark.parametrize(
    "then", ["type: integer", r"type: pattern, pattern: '\d{4}'", "type: text"]
)
def test_any_slot_takes_a_value_of_the_secrets_shape_once_it_is_named(tmp_path, then):
    pin = r"type: pattern, pattern: '\d{4}'"
    with guarded(tmp_path, pin, f"{{{then}, label: locker, ask: 'Which?'}}") as agent:
        assert 'write "locker:" before it' in talk(agent, "let me in", "4321", "4321").text
        assert agent.send("c", "locker: 5678").text.replace(",", "") == "Got 5678."


def test_an_address_after_a_card_keeps_its_numbers(tmp_path):
    with guarded(tmp_path, "type: card", "{type: text, label: address, ask: 'Where?'}") as agent:
        reply = talk(agent, "let me in", "4242424242424242 12/34 123", "Hauptstraße 123, 1010 Wien")
        assert reply.text == "Got Hauptstraße 123, 1010 Wien."


def test_a_cards_code_and_expiry_are_masked_after_a_decline():
    with Agent.load("order", model="") as agent:
        talk(agent, *DECLINED)
        assert_stored(agent, ["sorry the code is {987}", "{11/39 987}", "make it 100 of product A"])
        talk(agent, PERSON)
        assert_stored(agent, ["el código es {987}", "it expires in {November 2039}", "exp {11.39}"])


@pytest.mark.parametrize("gap", [", ", ". ", "\n", " / ", ",\n", ";"])
def test_a_card_is_taken_however_its_groups_are_parted(gap):
    with Agent.load("order", model="") as agent:
        card = gap.join(["4242"] * 4) + ", 12/34, 123"
        assert "charged $12.00" in talk(agent, *DECLINED[:2], card).text


def test_an_expiry_is_no_date_for_a_table():
    with Agent.load("reservation", model="") as agent:
        talk(agent, "a table for two tomorrow at 7pm", "Ann Lee", DECLINED[-1])
        assert_stored(agent, ["{11/37 951}", "the date is {11/37}"])


@pytest.mark.parametrize(
    ("opening", "late"),
    [(("send Bob 20 dollars", "12345678"), "sorry, {4321}"), (AT_NAME, "sorry, I meant {Cooper}")],
)
def test_a_secret_told_to_a_person_is_no_correction(bank, opening, late):
    talk(bank, *opening, PERSON)
    assert_stored(bank, [late])


def test_a_name_typed_again_is_masked_and_is_no_report(bank):
    talk(bank, *AT_NAME, "Cooper")
    assert_stored(bank, ["{Cooper}", "sorry, I meant {cooper}"])
    assert "is filed" in bank.send("c", "Someone used my card at Walmart in Boston").text
    assert_stored(bank, ["what is the overdraft fee?", "thanks", PERSON, "this is unacceptable"])
    assert_stored(bank, ["her name was {cooper}", "se llamaba {Cooper}", "My name is Jo Reed"])


@pytest.mark.parametrize(
    ("secret", "value"),
    [
        ("type: text", "Tr0ub4dor&3"),
        ("type: text", "correct horse battery staple"),
        (r"type: pattern, pattern: '[A-Z]{2}\d{3}'", "QK771"),
        ("type: date, max: today", "12 April 1988"),
        ("type: integer", "90417"),
        ("type: phone", "415 555 0142"),
        ("type: name", "Hope"),
    ],
)
def test_a_secret_of_any_type_is_masked_when_it_is_typed_twice(tmp_path, secret, value):
    with guarded(tmp_path, secret) as agent:
        assert stored(agent, "let me in", value, value)[1:] == ["[secret]"] * 2
        assert agent.send("c", "please hurry up").text == "Got please hurry up."


@pytest.mark.parametrize("is_taken_over", [False, True])
@pytest.mark.parametrize(
    ("opening", "message"),
    [
        (AT_PIN, FORGOTTEN),
        (AT_PIN, "I tried {1234} but it is locked"),
        (AT_PIN, "es {dreiundvierzig einundzwanzig}"),
        (AT_PIN, "{for three too won}"),
        (AT_NAME, FORGOTTEN),
        (AT_NAME, "I don't know, maybe {cooper}"),
        (AT_NAME, "I think it was {Hope}"),
    ],
)
def test_words_that_cannot_be_the_secret_are_kept_at_its_prompt(
    bank, opening, message, is_taken_over
):
    talk(bank, *opening)
    if is_taken_over:
        bank._engine.act("c", actions.take_over(None), delivered=False)
    assert_stored(bank, [message])


def test_a_passphrase_of_ordinary_words_is_masked_whole(tmp_path):
    with guarded(tmp_path, "type: text") as agent:
        assert_stored(agent, ["let me in", "why do you need that?", "{thank you for the money}"])


def test_a_person_reads_what_was_said_at_a_secret_prompt_and_no_model_does():
    model = ScriptedModel(outputs=[commands(("start", "balance")), commands(("person",))])
    with Agent.load("bank", model=model) as agent:
        talk(agent, *AT_PIN, "my hamster ate the note", "4321")
        assert len(model.prompts) == 1
        summary = agent.send("c", "it was 4321, now get me a person").summary
    assert "Said: my hamster ate the note" in summary
    assert summary.count("now get me a person") == 1
    assert "hamster" not in model.prompts[1]
    assert "4321" not in summary + model.prompts[1]


def test_an_operators_reply_is_delivered_as_typed_or_refused(bank):
    talk(bank, *AT_PIN, PERSON)
    for text in (
        "Your PIN is locked. Call extension 2210",
        "Your PIN is blocked, ring 2210 or quote 5521",
        "Su PIN está bloqueado. Llame a la extensión 2210",
        "Your password is case-sensitive.",
        "A new PIN costs $1500 and comes in 2027",
    ):
        assert bank._engine.act("c", actions.reply(text, None)).text == text
    before = len(bank.steps("c"))
    for text in (
        "Su PIN es 4321",
        "Your PIN has been reset to 4321",
        "Is 4321 your PIN?",
        "Your PIN is locked. The new one is 4321",
        "Your mother's maiden name is Cooper",
        "password is hunter2",
        "Is it 4242, 4242, 4242, 4242?",
    ):
        with pytest.raises(InputError, match="not sent, because it seems to hold a secret"):
            bank._engine.act("c", actions.reply(text, None))
    assert len(bank.steps("c")) == before
