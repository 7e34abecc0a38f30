// The form that says how an unknown write ended.

import { h, put, submitting } from "../core/dom.js";
import { plain, words } from "../core/format.js";
import { icon } from "../core/icons.js";
import { field, pairs } from "../core/parts.js";

/** Only a list or an object is read as JSON, so that a reference such as 0012 stays text. */
function parsed(text) {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** The server has said what the flow does with the field. It reads "true" and "false" itself. */
function control({ kind, options }) {
  const values = { choice: options, boolean: ["true", "false"] }[kind];
  if (values) {
    const listed = values.map((value) => h("option", { value }, value));
    return h("select", { required: true }, h("option", { value: "" }, "Choose…"), listed);
  }
  const hints = {
    number: { inputmode: "decimal", placeholder: "A number, such as 12.50" },
    json: { placeholder: "A JSON list or object" },
    flag: { placeholder: "true, false or a value" },
  };
  return h("input", { required: true, pattern: ".*\\S.*", autocomplete: "off", ...hints[kind] });
}

export function settlement(write, settle) {
  const option = (name) =>
    h("option", { value: name }, name === "error" ? "error: it did not write" : name);
  const outcome = h(
    "select",
    { required: true, onchange },
    h("option", { value: "" }, "Choose…"),
    write.outcomes.map(option),
  );
  const [needed, entries] = [h("div.stack", { hidden: true }), []];
  let required = [];

  // The flow would stop at a state that reads a field which was left out.
  function onchange() {
    const shapes = Object.entries(write.fields[outcome.value] ?? {});
    required = shapes.map(([name, shape]) => [name, control(shape)]);
    put(
      needed,
      required.map(([name, input]) => field(words(name), input)),
    );
    needed.hidden = !required.length;
    result.hidden = ["", "error"].includes(outcome.value);
  }

  function addField() {
    const entry = { name: h("input"), value: h("input") };
    entries.push(entry);
    add.before(h("div.two", null, field("Field", entry.name), field("Value", entry.value)));
    entry.name.focus();
  }
  const add = h(
    "button.quiet.add",
    { type: "button", onclick: addField },
    icon("plus"),
    "Add a result field",
  );
  const result = h("div.stack", { hidden: true }, add);

  const onsubmit = submitting(() => {
    const added = result.hidden ? [] : entries.map(({ name, value }) => [name.value.trim(), value]);
    const filled = [...added, ...required].filter(([name, input]) => name && input.value);
    const fields = Object.fromEntries(
      filled.map(([name, input]) => [name, parsed(input.value.trim())]),
    );
    settle({ key: write.key, outcome: outcome.value, fields });
  });
  return h(
    "form.panel.card.unknown",
    { onsubmit, "aria-label": `Settle ${write.tool}` },
    h("h2", null, icon("alert"), "Unknown write"),
    h(
      "p",
      null,
      "The tool ",
      h("strong", null, write.tool),
      " may or may not have written. Ask the back end what happened under this key.",
    ),
    pairs([
      ["Key", h("code.whole", null, write.key)],
      ...Object.entries(write.input).map(([name, value]) => [words(name), plain(value)]),
      ...(write.error ? [["Error", write.error]] : []),
    ]),
    field("Outcome", outcome),
    needed,
    result,
    h("div.buttons", null, h("button.primary", null, "Settle")),
  );
}
