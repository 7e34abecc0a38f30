from playwright.sync_api import expect

from handrail.definition import loader
from handrail.server.views import outline
from tests.console.parts import MARKUP, PIN, QUESTION
from tests.support import SAMPLES


def test_markup_stays_text_and_long_words_fit_a_phone(console):
    page, long = console.page, "W" * 120
    name = f"{MARKUP}/../?#%2F 한{long}"
    # The manual has the other markup in it, and so would answer a question that quoted it.
    unanswerable = f"who painted the <marquee>Mona Lisa</marquee> {long}?"
    messages = ("refund 20 dollars", PIN, QUESTION, unanswerable, "yes")
    console.customer(name, *messages, user=MARKUP + long)
    console.post(name, "takeover", operator=MARKUP)
    console.post(name, "replies", text=MARKUP + long, operator=MARKUP + long)
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme="dark")

    def check(*parts, text=MARKUP):
        for part in parts:
            expect(part).to_contain_text(text)
        assert page.locator("#planted, main img, marquee").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 375

    console.open("chat")
    console.say(unanswerable)
    check(console.log, text=unanswerable)
    console.open("insights")
    check(console.region("Unanswered questions"), text=unanswerable)
    console.open("conversations")
    check(page.get_by_role("table"))
    console.open("inbox")
    check(console.region("Inbox"))
    console.region("Inbox").get_by_role("link").first.click()
    check(console.log.locator(".person .bubble"), console.log.locator(".person .byline"))
    page.get_by_role("link", name="Diagram").click()
    expect(console.state("refund.REVIEW")).to_be_visible()
    page.locator(".step.is-tool summary").click()
    tool, title = page.locator(".step.is-tool"), page.locator(".titles .name")
    check(tool, title, console.region("Excerpts used"), console.log.get_by_text("Filed as"))


COLLISIONS = """async (flows) => {
  const { drawing } = await import("/console/diagram/drawing.js");
  return flows.flatMap((flow) => {
    const { element, width } = drawing(flow);
    element.style.width = `${width}px`;
    document.body.replaceChildren(element);
    const all = (selector) => [...element.querySelectorAll(selector)];
    const owner = (part) => part.parentNode;
    const shapes = all(".state .body, .edge rect").map((s) => [s, s.getBoundingClientRect()]);
    const points = all(".edge .line").flatMap((line) =>
      Array.from({ length: 40 }, (_, index) => {
        const along = line.getPointAtLength((line.getTotalLength() * (index + 1)) / 42);
        const { x, y } = along.matrixTransform(line.getScreenCTM());
        return [line, new DOMRect(x, y)];
      }),
    );
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const spills = ([shape, box]) =>
      [...owner(shape).querySelectorAll("text")].some((t) => t.getBBox().width > box.width);
    const isHit = ([shape, box]) =>
      [...shapes, ...points].some(([other, at]) => owner(other) !== owner(shape) && meet(box, at));
    const faulty = shapes.filter((each) => spills(each) || isHit(each));
    const lost = all(".state").length === flow.states.length ? [] : [flow.name];
    return [...lost, ...faulty.map(([shape]) => `${flow.name}: ${owner(shape).textContent}`)];
  });
}"""


def test_no_sample_flow_has_a_state_or_label_that_something_else_runs_into(console):
    flows = [flow for name in SAMPLES for flow in outline(loader.load(name))["flows"]]
    loops = {"again": "odd.A", "next": "odd.B"}
    states = [
        {"id": f"odd.{name}", "kind": "say", "subject": "", "rules": [], "on": loops}
        for name in ("A", "B", "UNREACHED")
    ]
    console.open("chat")
    expect(console.state("refund.AUTH")).to_be_visible()
    assert console.page.evaluate(COLLISIONS, [*flows, {"name": "odd", "states": states}]) == []
