// The key, and the name that the ledger records with an operator's actions.

import { h, put, submitting } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { alertBox, dialog, field } from "../core/parts.js";
import { operatorName, recall, remember } from "../core/session.js";

export const brand = () =>
  h("span.brand", null, h("img", { src: "console/icon.svg", alt: "" }), "Handrail");

const nameInput = () =>
  h("input", { maxlength: 80, autocomplete: "name", value: recall("operator") });

export function signIn(root, problem, onDone) {
  // A header cannot carry anything but ASCII.
  const key = h("input", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "off",
  });
  const name = nameInput();
  const alert = alertBox();
  const onsubmit = submitting(() => {
    remember("key", key.value.trim());
    remember("operator", name.value.trim());
    onDone();
  });
  const form = h(
    "form.panel.stack",
    { onsubmit },
    h("h1", null, "Sign in"),
    h("p.muted", null, "Use the server's operator key, or its API key if it has only that."),
    alert.element,
    field("Key", key),
    field("Your name (optional)", name),
    h("button.primary", null, "Sign in"),
    h(
      "p.muted.small",
      null,
      "The key stays in this tab. The ledger records your name with what you do.",
    ),
  );
  put(root, h("main.sign-in", null, brand(), form));
  document.title = "Sign in · Handrail";
  alert.show(problem);
  key.focus();
}

function signOut() {
  for (const name of ["key", "operator", "chat", "drafts"]) remember(name, "");
  location.reload();
}

export function operatorButton() {
  const label = h("span", null, operatorName());
  function onclick() {
    const name = nameInput();
    const onsubmit = submitting(() => {
      remember("operator", name.value.trim());
      label.textContent = operatorName();
      box.close();
    });
    const buttons = h(
      "div.buttons.end",
      null,
      recall("key") && h("button", { type: "button", onclick: signOut }, "Sign out"),
      h("button.primary", null, "Save"),
    );
    const note = h("p.muted", null, "Colleagues see this name on your claims, and the ledger records it.");
    const box = dialog(
      "Operator",
      h("form.stack", { onsubmit }, note, field("Your name", name), buttons),
    );
  }
  return h("button.operator", { onclick }, icon("person"), label);
}
