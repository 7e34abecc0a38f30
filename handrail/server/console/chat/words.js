// The chat's own words. They follow the conversation's language, also where they already stand.

const base = (code) => code.toLowerCase().split(/[-_]/)[0];

/** `languages` is that of wording.json, the agent's default first. */
export function wordsOf(languages) {
  const codes = Object.keys(languages);
  const updates = new Set();

  const words = (name, fields = {}) =>
    languages[words.language].words[name].replace(/\{(\w+)\}/g, (_, field) => fields[field]);
  words.language = words.fallback = codes[0];
  /** As `lang` and `Intl` take it. */
  words.tag = () => words.language.replaceAll("_", "-");
  words.direction = () => languages[words.language].direction;

  /** The agent's language for `code`: itself, or else another variety of it. */
  words.among = (code = "") =>
    codes.find((each) => each.toLowerCase() === code.toLowerCase()) ??
    codes.find((each) => base(each) === base(code));

  words.speak = (code) => {
    if (code === words.language || !codes.includes(code)) return;
    words.language = code;
    for (const update of updates) update();
  };

  /** Runs `update` now, and whenever the language changes. */
  words.follow = (update) => {
    updates.add(update);
    update();
  };

  words.text = (name) => {
    const node = new Text();
    words.follow(() => (node.data = words(name)));
    return node;
  };

  words.set = (element, attributes) => {
    words.follow(() => {
      for (const [key, name] of Object.entries(attributes)) element.setAttribute(key, words(name));
    });
    return element;
  };

  return words;
}
