// Masked fields. Each kind gives `read()`: the text to send, or else the field that is `wrong`.

import { h } from "../core/dom.js";

const PRIVATE = { spellcheck: "false", autocapitalize: "off", autocorrect: "off" };

function field(label, attributes, kind = "") {
  const input = h("input", { type: "password", dir: "ltr", ...PRIVATE, ...attributes });
  return [input, h(`label.field.${kind}`, null, h("span", null, label), input)];
}

function single({ label, kind }) {
  const [input, element] = field(label.replace(/^./, (first) => first.toUpperCase()), {
    // Or a browser offers to save it as the site's password.
    autocomplete: "one-time-code",
    inputmode: kind === "digits" && "numeric",
    dir: "auto",
  });
  const read = () => (input.value.trim() ? { text: input.value } : { wrong: input });
  return { elements: [element], inputs: [input], masked: [input], read };
}

const digitsOf = (input) => input.value.normalize("NFKC").replace(/[\s.-]/g, "");

function passesLuhn(digits) {
  const doubled = [...digits].reverse().map((digit, place) => digit * (1 + (place % 2)));
  return doubled.reduce((sum, each) => sum + (each > 9 ? each - 9 : each), 0) % 10 === 0;
}

/** The agent checks all of this too, but by then the fields are empty. */
function card(words) {
  const part = (name, autocomplete, more) =>
    field(words.text(`card_${name}`), { autocomplete, inputmode: "numeric", ...more }, name);
  const [number, numberField] = part("number", "cc-number");
  const [expiry, expiryField] = part("expiry", "cc-exp", { type: "text" });
  const [code, codeField] = part("code", "cc-csc");
  words.set(expiry, { placeholder: "card_expiry_form" });

  // A phone's number pad has no slash.
  expiry.addEventListener("input", ({ inputType }) => {
    if (inputType?.startsWith("delete")) return;
    expiry.value = expiry.value.replace(/^(0[1-9]|1[0-2])\/*(\d*)$/, "$1/$2");
    expiry.value = expiry.value.replace(/^([2-9]|1(?=\/))\/*$/, "0$1/");
  });

  function read() {
    // All three, pasted at once.
    if (number.value.includes("/")) return { text: number.value };
    const digits = digitsOf(number);
    if (!/^\d{13,19}$/.test(digits) || !passesLuhn(digits)) return { wrong: number };
    const [, month, year] = digitsOf(expiry).match(/^(0?[1-9]|1[0-2])\/?(?:20)?(\d\d)$/) ?? [];
    if (!month) return { wrong: expiry };
    if (!/^\d{3,4}$/.test(digitsOf(code))) return { wrong: code };
    return { text: `${digits} ${month.padStart(2, "0")}/${year} ${digitsOf(code)}` };
  }

  const elements = [numberField, expiryField, codeField];
  return { elements, inputs: [number, expiry, code], masked: [number, code], read };
}

export const secretFields = (secret, words) =>
  secret.kind === "card" ? card(words) : single(secret);
