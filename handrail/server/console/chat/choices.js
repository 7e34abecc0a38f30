// The answers that can be pressed.

import { h, submitting } from "../core/dom.js";

/** `press(body, shown)` sends one. */
export function choiceButtons({ choices, many }, words, press) {
  const group = words.set(h("div.answers", { role: "group" }), { "aria-label": "choices" });
  if (!many) {
    const button = ({ id, label }) =>
      h("button.answer", { dir: "auto", onclick: () => press({ choice: id }, label) }, label);
    group.append(...choices.map(button));
    return group;
  }

  const boxes = choices.map(() => h("input", { type: "checkbox" }));
  const ticked = () => choices.filter((_, index) => boxes[index].checked);
  const send = h("button.primary", { disabled: true }, words.text("send_chosen"));
  const option = ({ label }, index) => h("label.answer", null, boxes[index], h("bdi", null, label));
  group.append(...choices.map(option));
  const onsubmit = submitting(() => {
    const [ids, labels] = ["id", "label"].map((key) => ticked().map((choice) => choice[key]));
    press({ choice: ids }, labels.join(", "));
  });
  const onchange = () => (send.disabled = !ticked().length);
  return h("form.several", { onsubmit, onchange }, group, send);
}
