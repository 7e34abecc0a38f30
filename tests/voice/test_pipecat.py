"""Calls, in a real Pipecat pipeline."""

import asyncio
import threading
from datetime import timedelta

import pytest
from pipecat.frames import frames
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.tests.utils import SleepFrame, run_test

from handrail import Agent, InputError
from handrail.voice import pipecat, utterance
from handrail.voice.pipecat import HandrailProcessor
from tests.execution.parts import SHOP, TIMED, Shop, all_bytes, entries
from tests.support import MONDAY, tools_run
from tests.voice.calls import calling, final, until

pytestmark = pytest.mark.anyio
DISCLOSING = SHOP + "disclosure: This call is with an AI. It is recorded.\n"
DISCLOSURE = "This call is with an AI. It is recorded."
AGAIN = "I hadn't finished, so I need to ask again."
BOOKING = "a table for four on Friday at half past seven, under Ann Lee"
CARD = "4242424242424242#1234#123#"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    monkeypatch.setattr(pipecat, "NEWS_SECONDS", 0.05)


@pytest.fixture
def restaurant():
    with Agent.load("reservation", clock=lambda: MONDAY) as agent:
        yield agent


def unheard(agent):
    decisions = (step.details for step in entries(agent, "decision", personal=True))
    return [each["reason"] for each in decisions if each["code"] == "unheard"]


def messages(agent):
    return [step.details["text"] for step in entries(agent, "message")]


async def test_a_table_is_booked_by_voice_and_keypad(restaurant, home):
    async with calling(restaurant) as call:
        assert (await call.listen(frames.LLMRunFrame())).startswith("You are talking to the AI")
        answer = await call.say("can I bring my dog?")
        assert "terrace" in answer and "Source" not in answer and ".md" not in answer
        assert call.replies[-1].sources and entries(restaurant, "answer")[0].details["sources"]
        held = await call.say(BOOKING)
        assert "for four on Friday, March sixth at seven thirty P M" in held
        assert "forty dollars" in held
        booked = await call.press(CARD)
    assert booked.startswith("You're booked. Your reference is J, K, ")
    assert not any(map(str.isdigit, held + booked))
    assert unheard(restaurant) == call.errors == []
    assert b"42424242" not in all_bytes(home)


async def test_a_card_does_not_pay_a_deposit_that_was_not_heard(restaurant):
    async with calling(restaurant) as call:
        await call.say(BOOKING, stop_at="forty dollars")
        assert "forty dollars" in await call.press(CARD)
        assert "charge_deposit" not in tools_run(restaurant)
        assert "You're booked" in await call.press(CARD)


async def test_only_a_whole_turn_of_final_transcripts_is_read():
    shop = Shop()
    async with calling(shop.agent) as call:
        await call.say("pay a bill of $20")
        guess = frames.InterimTranscriptionFrame("yes", "caller", "")
        eager = frames.EagerTranscriptionFrame("yes", "caller", "")
        await call.send(frames.VADUserStartedSpeakingFrame(), guess, eager)
        assert (await call.say("Yes.", "But make it thirty.")).endswith("Pay thirty dollars?")
    assert messages(shop.agent)[1:] == ["Yes. But make it thirty."]
    assert shop.calls == []


@pytest.mark.parametrize("interruptions", [True, False])
async def test_a_yes_over_a_confirmation_does_not_count(interruptions):
    shop = Shop()
    async with calling(shop.agent, interruptions=interruptions) as call:
        await call.say("pay a bill of $20", stop_at="Pay twenty")
        assert (await call.say("yes")).endswith(f"{AGAIN} Pay twenty dollars?")
        assert shop.calls == entries(shop.agent, "consent") == []
        assert unheard(shop.agent) == ["This question was not heard whole: Pay $20.00?"]
        assert (await call.say("yes")).startswith("Paid")
    assert shop.calls == ["charge"]


async def test_a_yes_that_began_early_does_not_count_though_its_words_come_late():
    shop = Shop()
    async with calling(shop.agent, interruptions=False) as call:
        await call.say("pay a bill of $20", stop_at="Pay twenty")
        await call.send(frames.VADUserStartedSpeakingFrame())
        await until(lambda: call.processor._utterance.is_in_turn)
        call.ear.go_on()
        await until(lambda: call.ear.heard == ["Pay twenty dollars?"])
        await call.listen(final("yes"), frames.VADUserStoppedSpeakingFrame())
    assert shop.calls == []


async def test_a_disclosure_is_said_until_it_has_been_heard():
    shop = Shop(DISCLOSING)
    async with calling(shop.agent) as call:
        await call.listen(frames.LLMRunFrame(), stop_at="recorded")
        await call.say("pay a bill", stop_at="This call")
        assert await call.say("20") == f"{DISCLOSURE} Pay twenty dollars?"
        assert DISCLOSURE not in await call.say("yes")
    assert unheard(shop.agent).count(f"This disclosure was not heard whole: {DISCLOSURE}") == 2


async def test_a_disclosure_that_was_heard_is_not_said_again_with_the_question_after_it():
    shop = Shop(DISCLOSING)
    async with calling(shop.agent) as call:
        await call.say("pay a bill", stop_at="How much")
        assert await call.say("20") == "Pay twenty dollars?"


async def test_after_a_cough_the_agent_goes_on(monkeypatch):
    monkeypatch.setattr(utterance, "TRANSCRIPT_WAIT", 0.05)
    shop = Shop()
    async with calling(shop.agent) as call:
        await call.say("pay a bill of $20", stop_at="Pay twenty")
        cough = frames.VADUserStartedSpeakingFrame(), frames.VADUserStoppedSpeakingFrame()
        assert await call.listen(*cough) == "Pay twenty dollars?"
        await call.say("yes")
    assert shop.calls == ["charge"]


async def test_a_question_whose_voice_failed_is_put_again():
    shop = Shop()
    async with calling(shop.agent) as call:
        await call.say("pay a bill")
        call.voice.fails_at = "Pay twenty"
        assert await call.say("20") == "Pay twenty dollars?"
    assert unheard(shop.agent) == ["This question was not heard whole: Pay $20.00?"]


async def test_speaking_during_a_write_neither_stops_it_nor_hides_its_result():
    shop, may_end = Shop(), threading.Event()
    shop.during["charge"] = may_end.wait
    async with calling(shop.agent) as call:
        await call.say("pay a bill of $20")
        await call.send(final("yes"))
        await until(lambda: shop.calls)
        await call.send(frames.VADUserStartedSpeakingFrame())
        await until(lambda: call.processor._utterance.is_in_turn)
        may_end.set()
        await until(lambda: len(call.replies) == 2)
        assert await call.say("yes") == f"Paid as R one. {AGAIN} Add a tip?"
    assert shop.calls == ["charge"]


async def test_a_notice_is_spoken_while_a_slow_tool_runs_and_a_last_reply_is_played_out():
    shop = Shop(SHOP.replace("{call: charge,", "{say: One moment., call: charge,"))
    may_end = threading.Event()
    shop.during["charge"] = may_end.wait
    async with calling(shop.agent) as call:
        await call.say("pay a bill of $20")
        await call.send(final("yes"))
        await until(lambda: "One moment." in call.ear.heard)
        await call.send(frames.EndFrame())
        may_end.set()
        await until(call.worker.has_finished)
    assert call.ear.heard[-1] == "Add a tip?" and unheard(shop.agent) == []


async def test_hanging_up_on_a_disclosure_is_recorded_and_the_next_call_begins_with_it():
    shop = Shop(DISCLOSING)
    async with calling(shop.agent) as call:
        await call.say("pay a bill of $20", stop_at="recorded")
    assert unheard(shop.agent)[0].startswith("This disclosure")
    async with calling(shop.agent) as call:
        assert (await call.say("yes")).startswith(DISCLOSURE) and shop.calls == []


async def test_a_new_call_has_not_heard_the_question_of_a_chat():
    shop = Shop()
    async with calling(shop.at_confirmation()) as call:
        assert (await call.say("yes")).endswith("Pay twenty dollars?")
    assert shop.calls == []


async def test_keys_give_an_amount_and_only_a_heard_question_takes_a_key_for_a_yes():
    shop = Shop()
    async with calling(shop.agent, yes_no_keys=True) as call:
        await call.say("pay a bill")
        await call.press("20*5#", stop_at="twenty dollars and fifty cents")
        assert (await call.press("1#")).startswith(AGAIN) and shop.calls == []
        await call.press("1#")
    assert entries(shop.agent, "consent")[0].details["pressed"] and shop.calls == ["charge"]


async def test_a_pause_ends_the_digits_and_a_key_is_no_yes_by_default():
    shop = Shop()
    async with calling(shop.agent, keypad_timeout=0.05) as call:
        await call.say("pay a bill")
        assert await call.press("7") == "Pay seven dollars?"
        await call.press("1")
    assert shop.calls == []


async def test_what_a_timer_says_is_spoken():
    shop = Shop(TIMED)
    async with calling(shop.agent) as call:
        await call.say("pay a bill of $20")
        shop.clock.now += timedelta(hours=2)
        assert await call.listen() == "Paid as R one. Add a tip?"
        await call.say("yes")
    assert shop.calls == ["charge", "tip"]


async def test_a_turn_that_fails_is_reported_and_loses_no_disclosure():
    shop = Shop(DISCLOSING)
    async with calling(shop.agent) as call:
        await call.say("pay a bill", stop_at="recorded")
        await call.send(final("a" * 20_001))
        await until(lambda: "Sorry, I didn't catch that." in call.ear.heard and call.errors)
        assert "too long" in call.errors[0]
        assert (await call.say("20")).startswith(DISCLOSURE)


@pytest.mark.parametrize(("is_interrupted", "calls"), [(False, ["charge"]), (True, [])])
async def test_without_an_output_transport_the_bots_frames_tell(is_interrupted, calls):
    shop = Shop()
    processor = HandrailProcessor(shop.at_confirmation(), "c", greet=True)
    asked = asyncio.Event()
    processor.add_event_handler("on_reply", lambda *_: asked.set())

    async def before(_, frame):
        if isinstance(frame, frames.BotStartedSpeakingFrame):
            await asked.wait()

    processor.add_event_handler("on_before_process_frame", before)
    sent = [frames.BotStartedSpeakingFrame(), *[frames.InterruptionFrame()] * is_interrupted]
    sent += [frames.BotStoppedSpeakingFrame(), SleepFrame(0.05), final("yes")]
    down, _ = await run_test(processor, frames_to_send=sent, start_timeout=60)
    assert shop.calls == calls
    assert not [frame for frame in down if isinstance(frame, frames.TranscriptionFrame)]


async def test_mistakes_in_setting_up_are_named():
    shop = Shop()
    with pytest.raises(InputError, match="does not speak 'fr'"):
        HandrailProcessor(shop.agent, "c", language="fr")
    async with calling(shop.agent) as call:
        await call.send(frames.LLMContextFrame(LLMContext()))
        await until(lambda: call.errors)
    assert "UserTurnProcessor" in call.errors[0]
