// Line icons on a grid of 16.

import { svg } from "./dom.js";

export const PATHS = {
  chat: "M3.5 2.5h9A1.5 1.5 0 0 1 14 4v5.5a1.5 1.5 0 0 1-1.5 1.5H7.5L4.5 13.5V11h-1A1.5 1.5 0 0 1 2 9.5V4a1.5 1.5 0 0 1 1.5-1.5z",
  inbox: "M2 9l2-6h8l2 6v4H2zM2 9h3.5l1 1.8h3l1-1.8H14",
  list: "M5.5 4H14M5.5 8H14M5.5 12H14M2.3 4h.2M2.3 8h.2M2.3 12h.2",
  chart: "M3 13.5V8M8 13.5v-11M13 13.5V5.5",
  person:
    "M8 2.5a2.6 2.6 0 1 0 0 5.2 2.6 2.6 0 0 0 0-5.2zM3 13.5c.5-2.3 2.4-3.4 5-3.4s4.5 1.1 5 3.4",
  send: "M8 13V3M3.8 7.2L8 3l4.2 4.2",
  close: "M3.5 3.5l9 9M12.5 3.5l-9 9",
  restart: "M2.6 8a5.4 5.4 0 1 0 1.7-3.9L2.6 5.7M2.6 2.5v3.2h3.2",
  eye: "M1.5 8S3.9 3.5 8 3.5 14.5 8 14.5 8 12.1 12.5 8 12.5 1.5 8 1.5 8zM8 6.1a1.9 1.9 0 1 0 0 3.8 1.9 1.9 0 0 0 0-3.8z",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  shield: "M8 1.8l5 1.8v4c0 3.1-2 5.3-5 6.6-3-1.3-5-3.5-5-6.6v-4zM5.9 7.8l1.5 1.5 2.8-3",
  write: "M2.5 13.5l.7-3.2 7.8-7.8 2.5 2.5-7.8 7.8zM9.3 4.2l2.5 2.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  erase: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  back: "M10 3L5 8l5 5",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 5v3.2l2 1.3",
  alert: "M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.4v.1",
  check: "M3 8.5l3.3 3.3L13 4.5",
  document: "M3.5 2h6l3 3v9h-9zM6 8h4M6 11h4",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
