// Half-written replies, by conversation. They last as long as the tab.

import { recall, remember } from "../core/session.js";

const all = () => new Map(JSON.parse(recall("drafts") || "[]"));

export const draftOf = (id) => all().get(id) ?? "";

export function keepDraft(id, text) {
  const drafts = all();
  if (text) drafts.set(id, text);
  else drafts.delete(id);
  remember("drafts", JSON.stringify([...drafts]));
}
