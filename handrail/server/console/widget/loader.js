// Handrail's chat. The script tag's data- attributes become those of a <handrail-chat> element.
(() => {
  const script = document.currentScript;
  if (!script) return console.error("Handrail: load widget.js as a plain script, not as a module.");
  const main = new URL("widget/files/{version}/widget/element.js", script.src);
  const parsed = new Promise((resolve) => {
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
    else resolve();
  });
  let wasAskedFor = false;
  addEventListener("click", ({ target }) => {
    wasAskedFor ||= Boolean(target.closest?.("[data-handrail-open]"));
  });
  Promise.all([import(main), parsed]).then(
    () => {
      // A page that routes itself may run the tag again.
      const name = "handrail-chat";
      const element = document.querySelector(name) ?? document.createElement(name);
      Object.assign(element.dataset, script.dataset);
      if (!element.isConnected) document.body.append(element);
      if (wasAskedFor) element.open();
    },
    (error) => console.error(`Handrail: the widget could not load. ${error.message}`),
  );
})();
