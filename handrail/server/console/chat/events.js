/** Reads a turn's events to its end, and gives `onText` each part of the reply as it comes. */
export async function readTurn(response, onText) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  let hasReplied = false;
  for (;;) {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    if (done && hasReplied) return;
    if (done) throw new Error("The reply was cut off.");
    const events = (unread + value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/) ?? [];
      if (name === "text") onText(JSON.parse(data).text);
      if (name === "reply") hasReplied = true;
      if (name === "error") throw new Error(JSON.parse(data).error);
    }
  }
}
