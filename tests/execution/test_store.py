"""Encryption, erasure, the store's format, and a store that cannot be written."""

import resource
import sqlite3
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path

import pytest

from handrail import InputError, StoreError
from handrail.store import port
from tests.execution.parts import SHOP, TIMED, Crash, Shop, all_bytes, entries
from tests.support import talk


def chat(agent, conversation, user, word):
    for text in (f"I am allergic to {word}", "pay a bill", "20", "yes"):
        agent.send(conversation, text, user=user, message_id=f"{word} {text}")


@pytest.mark.parametrize("key", ["", "a passphrase"])
def test_with_a_key_no_byte_is_plain_text(home, monkeypatch, key):
    monkeypatch.setenv("HANDRAIL_KEY", key)
    shop = Shop()
    with shop.agent as agent:
        chat(agent, "ticket-7781", "zelda@example.com", "walnuts")
        shop.crash_in("tip")
        with pytest.raises(Crash):
            agent.send("ticket-7781", "yes")
        with pytest.raises(InputError):
            agent.signal("ticket-7781", "nothing")
        written = all_bytes(home) + str(list(home.rglob("*"))).encode()
    words = (b"ticket-7781", b"zelda", b"walnuts", b"20.00", b"charge", b"went through")
    assert [word in written for word in words] == [not key] * len(words)
    assert shop.another().settle("ticket-7781", "ok").text.endswith("Thank you.")


def test_with_a_key_long_term_memory_is_written_only_when_asked_for(home, monkeypatch):
    monkeypatch.setenv("HANDRAIL_KEY", "a passphrase")
    chat(Shop(SHOP + "memory: true").agent, "c", "u1", "walnuts")
    assert b"walnuts" in all_bytes(home / "memory")


@pytest.mark.parametrize(
    ("made", "given", "complaint"),
    [("one", "two", "not the key"), ("one", "", "Set HANDRAIL_KEY"), ("", "one", "without a key")],
)
def test_a_key_that_does_not_fit_is_a_clear_error(monkeypatch, made, given, complaint):
    monkeypatch.setenv("HANDRAIL_KEY", made)
    first = Shop().at_confirmation()
    monkeypatch.setenv("HANDRAIL_KEY", given)
    with pytest.raises(StoreError, match=complaint):
        Shop().agent.send("c", "yes")
    assert "Paid" in first.send("c", "yes").text


@pytest.mark.parametrize(
    ("chosen", "gone"),
    [
        ({"conversation": "talk-walnuts"}, ["walnuts"]),
        ({"user": "user-zelda"}, ["walnuts", "shellfish"]),
        ({"older_than": timedelta(days=15)}, ["walnuts", "sesame"]),
    ],
)
def test_what_is_erased_is_gone_from_every_byte(shop, home, chosen, gone):
    users = {"walnuts": "user-zelda", "sesame": "user-omar", "shellfish": "user-zelda"}
    for word, user in users.items():
        chat(shop.agent, f"talk-{word}", user, word)
        shop.clock.now += timedelta(days=10)
    with shop.another() as eraser:
        assert eraser.erase(**chosen) == len(gone)
    written = all_bytes(home)
    for word in users:
        assert (word.encode() in written) == (word not in gone)
        if word in gone:
            assert shop.agent.steps(f"talk-{word}") == []
        else:
            assert shop.agent.verify(f"talk-{word}")
            assert shop.agent.send(f"talk-{word}", "no").text == "Thank you."
    assert (b"user-zelda" in written) == ("shellfish" not in gone)


def test_an_erased_conversations_id_starts_afresh_with_new_keys(shop):
    for _ in range(2):
        shop.at_confirmation().send("c", "yes", message_id="m")
        shop.agent.erase("c")
    assert len(set(shop.keys)) == 2


@pytest.mark.parametrize(
    "chosen", [{}, {"conversation": "c", "user": "u"}, {"older_than": timedelta(days=-1)}]
)
def test_an_unclear_erasure_is_refused(shop, chosen):
    agent = shop.at_confirmation()
    with pytest.raises(InputError):
        agent.erase(**chosen)
    assert agent.verify("c")


def test_an_erasure_that_a_reader_holds_up_says_so(home, monkeypatch):
    monkeypatch.setattr(port, "BUSY_SECONDS", 0.05)
    agent = Shop().agent
    chat(agent, "c", "u1", "walnuts")
    with closing(sqlite3.connect(home / "handrail.sqlite")) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM handrail_ledger").fetchone()
        with pytest.raises(StoreError, match="Erase again"):
            agent.erase("c")
    agent.erase("c")
    assert b"walnuts" not in all_bytes(home)


def test_a_newer_format_is_refused_and_left_alone(shop, home):
    shop.at_confirmation().close()
    with closing(sqlite3.connect(home / "handrail.sqlite")) as newer, newer:
        newer.execute("UPDATE handrail_meta SET value = '3' WHERE name = 'format'")
    before = all_bytes(home)
    with shop.another() as agent, pytest.raises(StoreError, match=r"format 3.*Upgrade"):
        agent.send("c", "yes")
    assert all_bytes(home) == before


def test_a_file_that_is_no_database_is_a_clear_error(tmp_path):
    (tmp_path / "notes.txt").write_text("not a database " * 100)
    with pytest.raises(StoreError, match=r"notes\.txt cannot be used"):
        Shop(store=tmp_path / "notes.txt").agent.send("c", "pay a bill")


def test_a_locked_database_stops_the_write_and_loses_nothing(home, monkeypatch):
    monkeypatch.setattr(port, "BUSY_SECONDS", 0.05)
    shop = Shop()
    agent = shop.at_confirmation()
    with closing(sqlite3.connect(home / "handrail.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match="database is locked"):
            agent.send("c", "yes")
    assert shop.calls == []
    assert "Paid as R1." in agent.send("c", "yes").text


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_disk_that_fills_at_any_point_of_a_turn_loses_nothing_answered(shop, home):
    endings = set()
    for room in range(0, 160_000, 8_000):
        name, shop.calls = f"c{room}", []
        agent = shop.at_confirmation(name)
        answered = agent.steps(name)
        try:
            with files_limited_to((home / "handrail.sqlite-wal").stat().st_size + room):
                agent.send(name, "yes", message_id="m")
            break
        except StoreError as error:
            assert "cannot be used" in str(error)
            written = len(shop.calls)
        reply = agent.send(name, "yes", message_id="m")
        endings.add((written, reply.status))
        assert agent.steps(name)[: len(answered)] == answered
        assert shop.calls == ["charge"]
        assert len(entries(agent, "tool", name)) == 1
        assert agent.verify(name)
    # The claim could not be saved, then the result, then the end of the turn.
    assert endings == {(0, "active"), (1, "handed_off"), (1, "active")}


def test_a_store_in_memory_writes_no_file(home):
    with Shop(store="memory").agent as agent:
        talk(agent, "pay a bill", "20", "yes")
        assert agent.verify("c")
    assert not home.exists()


def test_a_damaged_conversation_holds_up_no_other_and_can_be_erased(home):
    shop = Shop(TIMED)
    with shop.agent as agent:
        for conversation in ("damaged", "sound"):
            talk(agent, "pay a bill", "20", conversation=conversation)
        with closing(sqlite3.connect(home / "handrail.sqlite")) as raw, raw:
            raw.execute("UPDATE handrail_conversations SET label = x'00' WHERE rowid = 1")
        shop.clock.now += timedelta(hours=2)
        assert [reply.conversation for reply in agent.tick()] == ["sound"]
        with pytest.raises(StoreError, match="has been altered"):
            agent.verify("damaged")
        assert agent.erase("damaged") == 1


def test_erasing_an_expired_conversation_forgets_what_was_remembered(home, shop):
    shop.agent.send("c", "I am allergic to walnuts", user="ann")
    with closing(sqlite3.connect(home / "handrail.sqlite")) as raw, raw:
        raw.execute("DELETE FROM handrail_conversations")
    assert b"walnuts" in all_bytes(home / "memory")
    shop.agent.erase("c")
    assert b"walnuts" not in all_bytes(home)


def test_a_path_is_a_file_whatever_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Shop(store=Path("memory")).at_confirmation().close()
    assert (tmp_path / "memory").is_file()
