// What this tab remembers. None of it outlives the tab.

const fallback = new Map();

export function recall(name) {
  try {
    return sessionStorage.getItem(`handrail.${name}`) ?? "";
  } catch {
    return fallback.get(name) ?? "";
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`handrail.${name}`, value);
  } catch {
    // A browser that blocks site data throws.
    fallback.set(name, value);
  }
}

/** A claim needs a name, so whoever gave none gets one for this tab. */
export function operatorName() {
  if (!recall("guest")) remember("guest", `Operator ${randomId(2)}`);
  return recall("operator") || recall("guest");
}

/** `crypto.randomUUID` is missing on plain http. */
export function randomId(bytes = 16) {
  const values = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(values, (value) => value.toString(16).padStart(2, "0")).join("");
}
