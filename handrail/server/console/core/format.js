// Values as a person reads them.

export function duration(seconds) {
  if (seconds < 0.001) return "<1 ms";
  return seconds < 0.9995 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(1)} s`;
}

const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const RELATIVE = new Intl.RelativeTimeFormat("en");

export function relative(at) {
  const seconds = (new Date(at) - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  if (unit) return RELATIVE.format(Math.round(seconds / size), unit);
  return seconds > 5 ? "within a minute" : "just now";
}

/** How long ago, as short as a list needs it. */
export function waited(at) {
  const seconds = (Date.now() - new Date(at)) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  return unit ? count(Math.floor(seconds / size), unit) : "just now";
}

export function clock(at) {
  const date = new Date(at);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? {} : { month: "short", day: "numeric" };
  return date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
}

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Rounding never turns "nearly all" into all, or "a few" into none. */
export function percent(part, whole) {
  if (!whole) return "–";
  const rounded = Math.round((100 * part) / whole);
  return `${part > 0 && part < whole ? Math.min(Math.max(rounded, 1), 99) : rounded}%`;
}

export const words = (name) => name.replaceAll("_", " ").replace(/^./, (c) => c.toUpperCase());

export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export const flowOf = (state) => state.slice(0, state.indexOf("."));

export const nameOf = (state) => state.slice(state.indexOf(".") + 1);

// A passage opens with its headings, the last of which the citation has given already.
export function withoutHeadings(text, citation) {
  const paragraphs = text.split(/\n{2,}/);
  const last = paragraphs.slice(0, -1).findIndex((each) => citation.endsWith(`, ${each}`));
  return paragraphs.slice(last + 1);
}
