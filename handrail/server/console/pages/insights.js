// How the agent is doing, and where it loses customers.

import { get } from "../core/api.js";
import { h, put } from "../core/dom.js";
import { count, duration, flowOf, nameOf, number, percent, words } from "../core/format.js";
import { alertBox, choices, empty, loading } from "../core/parts.js";
import { bar, daily, legend, table } from "./charts.js";

const PERIODS = [
  [7, "7 days"],
  [30, "30 days"],
  [90, "90 days"],
];
const ENDINGS = [
  ["completed", "Completed"],
  ["dropped", "Dropped"],
  ["handed_off", "Handed off"],
  ["open", "Open"],
];

const sum = (items, name) => items.reduce((total, item) => total + item[name], 0);
const none = (text) => h("p.empty", null, text);

const card = (title, meaning, ...content) =>
  h(
    "section.panel.figure-card",
    { "aria-label": title },
    h("h2", null, title),
    h("p.muted", null, meaning),
    content,
  );

function headlines({ conversations, days, questions, answered, tools, partial }) {
  const tile = (title, value, note) =>
    h(
      "div.panel.tile",
      null,
      h("dt", null, title),
      h("dd.value", null, value),
      h("dd.muted", null, note),
    );
  const [calls, failed] = [sum(tools, "calls"), sum(tools, "failed")];
  return h(
    "dl.tiles",
    null,
    tile(
      "Conversations",
      number(conversations),
      partial ? "Only the latest are counted" : `In the last ${days.length} days`,
    ),
    tile(
      "Contained",
      percent(sum(days, "contained"), conversations),
      `${number(sum(days, "handed_off"))} handed off`,
    ),
    tile(
      "Questions answered",
      percent(answered, questions),
      `${number(answered)} of ${count(questions, "question")}`,
    ),
    tile(
      "Tool calls that worked",
      percent(calls - failed, calls),
      `${number(failed)} of ${count(calls, "call")} failed`,
    ),
  );
}

function funnel(flow, states) {
  const own = states.filter(({ state }) => flowOf(state) === flow.name);
  const reached = (state) => ENDINGS.reduce((total, [name]) => total + state[name], 0);
  const most = Math.max(...own.map(reached));
  const row = (state) => [
    nameOf(state.state),
    bar(
      ENDINGS.map(([name]) => [name, state[name]]),
      most,
    ),
    percent(state.completed, reached(state)),
    ...ENDINGS.slice(1).map(([name]) =>
      h(`span.${state[name] ? `some-${name}` : "muted"}`, null, number(state[name])),
    ),
    number(reached(state)),
  ];
  const columns = ["State", "", ...ENDINGS.map(([, label]) => label), "Reached"];
  const title = h("h3", null, flow.description || flow.name, h("code.muted", null, flow.name));
  return own.length > 0 && h("div.funnel", null, title, table(columns, own.map(row)));
}

function repeats(agent, repeated) {
  const most = Math.max(...repeated.map((each) => each.asked));
  const row = ({ state, slot, asked, repeated: again }) => [
    [slot ? words(agent.labels[slot] ?? slot) : "Confirmation", h("code.muted", null, state)],
    bar(
      [
        ["dropped", again],
        ["open", asked - again],
      ],
      most,
    ),
    number(again),
    number(asked),
  ];
  return repeated.length
    ? table(["Question", "", "Again", "Asked"], repeated.map(row))
    : none("No question had to be asked again.");
}

function latency(tools) {
  const slowest = Math.max(...tools.map((each) => each.p95));
  const row = ({ tool, calls, failed, p50, p95 }) => [
    [
      tool,
      h(
        "span.muted.under",
        null,
        count(calls, "call"),
        failed > 0 && h("span.some-dropped", null, ` · ${number(failed)} failed`),
      ),
    ],
    bar(
      [
        ["median", p50],
        ["tail", p95 - p50],
      ],
      slowest,
    ),
    duration(p50),
    duration(p95),
  ];
  if (!tools.length) return none("No tool has been called.");
  const rows = tools.toSorted((a, b) => b.p95 - a.p95).map(row);
  return [
    legend([
      ["median", "Median"],
      ["tail", "95th percentile"],
    ]),
    table(["Tool", "", "Median", "95th"], rows),
  ];
}

function gaps(unanswered) {
  const row = ({ question, count: times }) => [
    question,
    bar([["handed_off", times]], unanswered[0].count),
    number(times),
  ];
  return unanswered.length
    ? table(["Question", "", "Asked"], unanswered.map(row))
    : none("No question went unanswered.");
}

function fallbacks({ calls, fallbacks: failed, causes }) {
  const row = ({ cause, count: times }) => [
    cause,
    bar([["dropped", times]], causes[0].count),
    number(times),
  ];
  return card(
    "Model fallbacks",
    `${number(failed)} of ${count(calls, "model call")} failed. A turn then uses embedded mode.`,
    failed > 0 && table(["Cause", "", "Turns"], causes.map(row)),
  );
}

function report(agent, figures) {
  if (!figures.conversations) {
    return h(
      "div.panel",
      null,
      empty("chart", "Nothing to chart yet", "No conversation took place in this period."),
    );
  }
  const { days, states, repeated, tools, unanswered, model } = figures;
  const funnels = states.length
    ? [legend(ENDINGS), agent.flows.map((flow) => funnel(flow, states))]
    : none("No flow has been started.");
  return [
    headlines(figures),
    model.calls > 0 && fallbacks(model),
    card(
      "Containment",
      "Conversations that never went to a person, by the day of their last turn.",
      legend([
        ["contained", "Contained"],
        ["handed_off", "Handed off"],
      ]),
      daily(days),
    ),
    h(
      "div.halves",
      null,
      card(
        "Completion and drop-off",
        "How each conversation's last visit to a state ended.",
        funnels,
      ),
      h(
        "div.report",
        null,
        card(
          "Unanswered questions",
          "What customers asked that the manuals could not answer.",
          gaps(unanswered),
        ),
        card(
          "Repeated questions",
          "What the agent had to ask again straight away.",
          repeats(agent, repeated),
        ),
        card("Tool latency", "How long each tool takes.", latency(tools)),
      ),
    ),
  ];
}

export function insightsPage({ agent }) {
  const [body, alert] = [h("div.report"), alertBox()];
  let [period, latest] = [30, 0];

  // Counting reads every ledger of the period, so it is not polled.
  async function load(days) {
    const request = ++latest;
    period = days;
    alert.show(null);
    put(body, loading());
    const figures = await get("internal/statistics", { days }).catch((error) => ({ error }));
    if (request !== latest) return;
    alert.show(figures.error?.message);
    put(body, !figures.error && report(agent, figures));
  }

  load(period);
  const refresh = h("button", { onclick: () => load(period) }, "Refresh");
  const head = h(
    "header.page-head",
    null,
    h("h1", null, "Insights"),
    refresh,
    choices("Period", PERIODS, period, load),
  );
  return { element: h("div.detail", null, h("div.page", null, head, alert.element, body)) };
}
