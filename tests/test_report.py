"""`handrail check --report`, and the `source` of a rule. The agents here are model-written."""

import json
import random
import re
import shutil
from itertools import combinations, pairwise

import pytest
from lxml import html
from playwright.sync_api import sync_playwright

from handrail import Agent
from handrail.checker.check import Checker
from handrail.definition import loader
from handrail.report.layout import lay_out
from handrail.report.page import render
from tests.support import SAMPLES, handrail, needs, talk, write_agent

SHOP = """\
name: shop
knowledge: manuals
slots:
  amount: {type: money, currency: USD, ask: "How much?"}
  email: {type: email, personal: true, ask: "Your email?"}
  pin: {type: pattern, pattern: '\\d{4}', secret: true, ask: "Your PIN?"}
flows:
  refund:
    examples: [refund me]
    states:
      ASK: {collect: [amount, email], next: CHECK}
      CHECK: {collect: [pin], call: allowed, expires: 2m, on: {ok: CONFIRM, refused: STOP}}
      CONFIRM: {confirm: "Refund {amount}?", on: {yes: PAY, no: STOP}}
      PAY: {call: pay, on: {ok: LOG}}
      LOG: {call: log, on: {ok: DONE}}
      DONE: {say: Refunded., end: done}
      STOP: {say: Nothing was refunded., end: stopped}
    rules:
      - {before: PAY, require: [CHECK.ok, CONFIRM.yes], source: "policy.md#Refunds"}
"""
TOOLS = """
@tool(read_only=True)
def allowed(pin) -> Literal["ok", "refused"]: return "ok"
def take_back(): ...
def post_cheque(amount): ...
@tool(idempotent=True, undo=take_back, fallback=post_cheque)
def pay(amount, email): ...
def log(amount): ...
"""
POLICY = """\
# Policy

## Refunds

A refund needs the customer's yes.

### Limits

| Who | Most |
|---|---|
| Staff | $50 |

## Parking

Parking is free.
"""
BROKEN = SHOP.replace("no: STOP", "no: PAY")


def shop(folder, yaml=SHOP, policy=POLICY):
    return write_agent(folder / "shop", yaml, TOOLS, policy=policy)


def page_of(agent):
    blueprint = loader.load(agent)
    return render(str(agent), blueprint, blueprint.source, Checker(blueprint).check())


def words(element):
    return " ".join(element.text_content().split())


def section(page, heading):
    (found,) = html.fromstring(page).xpath("//section[h2=$heading]", heading=heading)
    return found


def rows(element):
    return [[words(cell) for cell in row] for row in element.xpath(".//tbody/tr")]


def entries(article):
    return {words(term): term.getnext() for term in article.iter("dt")}


def test_each_write_is_described(tmp_path):
    pay, log = map(entries, section(page_of(shop(tmp_path)), "Actions").iter("article"))
    assert "Rule 1 Proved" in words(pay["Requires"])
    assert "the customer has said yes to Refund {amount}?" in words(pay["Requires"])
    assert [(row[0], row[2]) for row in rows(pay["Is given"])] == [
        ("amount", "Yes"),
        ("email", "No"),
    ]
    assert "refund.CHECK.ok lasts 2 minutes" in words(pay["Expiry"])
    assert "refund.CONFIRM.yes has no time limit" in words(pay["Expiry"])
    assert "pay: The agent can undo it with take_back" in words(pay["Undoing"])
    assert "post_cheque: The agent cannot undo it" in words(pay["Undoing"])
    assert "tries post_cheque" in words(pay["If it fails"])
    assert "pay: It is declared safe to repeat" in words(pay["Repeating"])
    assert words(log["Requires"]) == "No rule guards this action."
    assert "not asked for a yes" in words(log["Confirmation"])
    assert "not declared safe to repeat" in words(log["Repeating"])


def test_a_yes_in_a_called_flow_is_found_though_no_rule_names_it(tmp_path):
    agree = """\
flows:
  agree:
    states:
      ASK: {confirm: "Log {amount}?", on: {yes: GIVEN, no: REFUSED}}
      GIVEN: {end: given}
      REFUSED: {end: refused}
"""
    runs = "{ok: AGREE}}\n      AGREE: {run: agree, on: {given: LOG, refused: DONE}}"
    page = page_of(shop(tmp_path, SHOP.replace("flows:\n", agree).replace("{ok: LOG}}", runs)))
    _, log = map(entries, section(page, "Actions").iter("article"))
    assert "at agree.ASK. No rule of this action names this yes." in words(log["Confirmation"])
    assert rows(log["Is given"])[0][2] == "Yes"


def test_the_version_the_sensitive_slots_and_the_marks(tmp_path):
    page = page_of(folder := shop(tmp_path))
    assert loader.load(folder).version in words(html.fromstring(page).find(".//header"))
    tables = section(page, "Sensitive data").iter("table")
    assert [[(row[0], row[2]) for row in rows(table)] for table in tables] == [
        [("pin", "allowed")],
        [("email", "pay")],
        [("amount", "log, pay, post_cheque")],
    ]
    marked = section(page, "Flows").xpath(".//g[starts-with(@class, 'state ')]")
    assert {state[1].text: (state.get("class"), state[-1].text) for state in marked} == {
        "PAY": ("state write guarded", "ACTION · Rule 1"),
        "LOG": ("state write", "ACTION · no rule"),
    }


def test_an_end_that_expires_alone_is_told_from_one_that_lasts():
    page = page_of("bank")
    send = entries(section(page, "Actions").find("article"))
    assert "transfer.AUTH.verified lasts 15 minutes" in words(send["Expiry"])
    assert "verify.verified lasts 15 minutes" in words(send["Expiry"])
    verify = words(section(page, "Flows").find("article"))
    assert "verified is remembered for 15 minutes" in verify
    assert "failed is remembered for the whole conversation" in verify


def test_conditions_loops_and_lists(tmp_path):
    yaml = """\
    name: payroll
    slots:
      email: {type: email, personal: true, ask: "Whom?"}
      amount: {type: integer, ask: "How much?"}
      payments: {type: list, of: [email, amount], show: "{amount} to {email}", ask: "Another?"}
    flows:
      all:
        examples: [pay my staff]
        states:
          ASK: {collect: [payments], next: EACH}
          EACH: {run: one, each: payments, next: LOG}
          LOG: {call: log, on: {ok: DONE}}
          DONE: {end: done}
      one:
        states:
          LARGE: {branch: "amount > 100", on: {true: SURE, false: PAY}}
          SURE: {confirm: "Pay {amount}?", on: {yes: PAY, no: DONE}}
          PAY: {call: pay, on: {ok: DONE}}
          DONE: {end: done}
        rules:
          - {before: PAY, when: "amount > 100", require: [SURE.yes, {holds: "amount > 50"}]}
    """
    page = page_of(
        write_agent(tmp_path / "a", yaml, "def pay(amount): ...\ndef log(payments): ...")
    )
    for name in ("Rules", "Actions"):
        told = words(section(page, name))
        assert "Only where amount > 100:" in told and "amount > 50 is true" in told
    drawn = " ".join(section(page, "Flows").xpath(".//text/text()"))
    assert "one for each of payments" in drawn and "decides by amount > 100" in drawn
    assert ["email", "email", "log"] in rows(section(page, "Sensitive data"))
    assert ["Listing payments", "{amount} to {email}"] in rows(section(page, "Wording"))


def test_sentences_are_given_in_every_language_and_a_gap_is_marked(tmp_path):
    yaml = SHOP.replace("say: Refunded.", "say: {en: Refunded., es: Devuelto.}")
    page = page_of(shop(tmp_path, f"languages: [en, es]\n{yaml}"))
    said = {row[0]: row[1:] for row in rows(section(page, "Wording"))}
    assert said["Said at refund.DONE"] == ["Refunded.", "Devuelto."]
    assert said["Asking for amount"] == ["How much?", "Not translated: How much?"]
    assert said["Confirmation at refund.CONFIRM"][0] == "Refund {amount}?"
    assert ["greeting", "Hello!", "¡Hola!"] in rows(section(page, "Appendix: built-in sentences"))


@pytest.mark.parametrize(
    ("yaml", "options", "code", "told"),
    [
        (SHOP, [], 0, ["Passed.", "no rule guards it"]),
        (
            BROKEN,
            [],
            1,
            ["can break a rule", "Customerno", "AgentRefund $", "(agent.yaml, line 19)"],
        ),
        (SHOP, ["--max-moves", 5], 2, ["Undecided.", "cut short"]),
        (SHOP.replace("next: CHECK", "next: CHEK"), [], 1, ["not be loaded", "'CHECK'?"]),
    ],
    ids=["passed", "violated", "undecided", "unloadable"],
)
def test_it_is_written_whatever_the_verdict(tmp_path, yaml, options, code, told):
    (file := tmp_path / "r.html").write_text("an earlier pass")
    done = handrail("check", shop(tmp_path, yaml), "--json", "--report", file, *options)
    assert (done.returncode, json.loads(done.stdout)["ok"]) == (code, code == 0)
    result = words(section(file.read_text(encoding="utf-8"), "Result"))
    assert [text for text in told if text not in result] == []


@pytest.mark.parametrize("path", ["absent/r.html", "shop", "shop/agent.yaml"])
def test_a_path_that_cannot_take_it_is_an_error(tmp_path, path):
    done = handrail("check", shop(tmp_path), "--report", tmp_path / path)
    assert done.returncode == 1
    assert done.stderr.startswith("error: The report") and str(tmp_path / path) in done.stderr
    assert (tmp_path / "shop/agent.yaml").read_text() == SHOP


def test_the_same_definition_gives_the_same_page_anywhere(tmp_path, monkeypatch):
    pages = set()
    for seed in "123":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        handrail("check", shop(tmp_path / seed, BROKEN), "--report", file := tmp_path / "r.html")
        pages.add(re.sub(r"<time.*?</time>", "", file.read_text(encoding="utf-8")))
    assert len(pages) == 1


def test_the_authors_text_stays_text(tmp_path):
    markup = "</title></svg><img src=x><script>1</script>&amp;"
    yaml = BROKEN.replace("name: shop", f"name: '{markup}'").replace("Refund {", markup + " {")
    yaml = yaml.replace("end: done", "end: '<img src=x>'").replace("Your email?", markup)
    page = page_of(shop(tmp_path, yaml, POLICY.replace("A refund", f"`{markup}`")))
    tree = html.fromstring(page)
    assert tree.xpath("//script | //img | //link | //*[@src]") == []
    assert all(link.startswith("#") for link in tree.xpath("//@href"))
    assert tree.findtext(".//title") == f"Audit report: {markup}"
    assert markup in words(section(page, "Rules").find(".//blockquote"))
    assert all(markup in words(section(page, name)) for name in ("Result", "Actions", "Wording"))
    assert "<img src=x>" in words(section(page, "Flows"))


@pytest.mark.parametrize(
    "source", ["policy.md#Refunds", "./policy.md#refunds", "Refunds", "#refunds", "policy.md"]
)
def test_a_source_is_quoted_beside_its_rule(tmp_path, source):
    page = page_of(shop(tmp_path, SHOP.replace("policy.md#Refunds", source)))
    rule = section(page, "Rules").find("article")
    assert "Passed." in words(section(page, "Result"))
    assert "A refund needs the customer's yes." in words(rule)
    assert rows(rule) == [["Staff", "$50"]]
    assert ("Parking is free." in words(rule)) == (source == "policy.md")


def test_a_long_passage_is_cut_and_says_so(tmp_path):
    policy = POLICY.replace("A refund needs", "Keep the receipt. " * 1000)
    rule = words(section(page_of(shop(tmp_path, policy=policy)), "Rules"))
    assert 250 < rule.count("Keep the receipt.") < 350
    assert "It goes on in policy.md › Refunds." in rule


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("#Refunds", "#Refnds", "Did you mean 'policy.md#Refunds'?"),
        ("policy.md#Refunds", "Refnds", "Did you mean 'Refunds'?"),
        ("policy.md#Refunds", "polcy.md", "Did you mean 'policy.md'?"),
        ("policy.md#Refunds", "", "Use one of"),
        ("policy.md#Refunds", "damaged.docx", "No text can be read from damaged.docx"),
        ("knowledge: manuals", "", "no `knowledge` folder"),
    ],
)
def test_a_source_that_matches_nothing_is_a_fault(tmp_path, old, new, hint):
    folder = shop(tmp_path, SHOP.replace(old, new))
    (folder / "manuals/damaged.docx").write_text("no archive")
    blueprint = loader.load(folder)
    (fault,) = [f.problem for f in Checker(blueprint).check().findings if f.severity == "error"]
    assert (fault.code, blueprint.source.line(fault.place)) == ("empty-source", 19)
    assert hint in fault.message
    assert "which is not in the manuals" in words(section(page_of(folder), "Rules"))


def test_editing_a_source_leaves_conversations_where_they_are(tmp_path):
    cited = SHOP + "rules: [{before: log, require: [refund.PAY.ok], source: Parking}]\n"
    bare = re.sub(r", source: [^}]*", "", cited)
    with Agent.load(folder := shop(tmp_path, bare)) as agent:
        assert talk(agent, "refund me", "$5", "a@example.com", "1234").state == "refund.CONFIRM"
    version = loader.load(folder).version
    assert loader.load(shop(tmp_path, cited)).version == version
    with Agent.load(folder) as agent:
        assert "Refunded." in talk(agent, "yes").text


@pytest.mark.parametrize("seed", range(40))
def test_no_arrow_or_box_runs_into_a_box_or_label(seed):
    chance = random.Random(seed)
    sizes = {
        str(n): (chance.randint(60, 200), chance.randint(30, 90)) for n in range(seed // 2 + 1)
    }
    links = {tuple(chance.choices(list(sizes), k=2)): (40, 17) for _ in range(seed)}
    layout = lay_out(sizes, links)
    spots = [*layout.boxes.values(), *layout.labels.values()]
    for a, b in combinations(spots, 2):
        assert (
            abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= (a.height + b.height) / 2
        )
    for link, points in layout.routes.items():
        assert all(0 <= x <= layout.size[0] and 0 <= y <= layout.size[1] for x, y in points)
        own = [layout.labels[link], *(layout.boxes[name] for name in link)]
        middles = [((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in pairwise(points)]
        for x, y in points + middles:
            hit = [s for s in spots if abs(x - s.x) < s.width / 2 and abs(y - s.y) < s.height / 2]
            assert all(spot in own for spot in hit)


def test_the_samples_in_a_browser():
    chromium = needs(shutil.which("chromium"), "Install chromium to test the report.")
    spills = """states => states.filter(state =>
        state.getBBox().width > state.querySelector('rect').getBBox().width + 0.5
    ).map(state => state.textContent)"""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab = browser.new_page(offline=True, viewport={"width": 400, "height": 800})
        # Proving `reservation` takes longer than all the rest, and `shop` has the larger diagrams.
        for sample in (name for name in SAMPLES if name != "reservation"):
            tab.set_content(page_of(sample))
            assert tab.locator("svg .state").count() == len(loader.load(sample).nodes)
            assert tab.locator("svg g").evaluate_all(spills) == []
            assert tab.evaluate("document.documentElement.scrollWidth") <= 400
        inks = []
        for media in ("screen", "print"):
            tab.emulate_media(media=media, color_scheme="dark")
            inks.append(tab.locator("svg text").first.evaluate("t => getComputedStyle(t).fill"))
    on_screen, on_paper = (int(re.findall(r"\d+", ink)[0]) for ink in inks)
    assert on_paper < 60 and on_screen > 200
