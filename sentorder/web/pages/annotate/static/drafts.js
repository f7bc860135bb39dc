// Half-done work goes to the server at each change. The tab keeps a copy, for changes made while the server is away.

import { callAs } from "../../../static/annotator.js";

const RETRY_MS = 3000;

export function makeDrafts(annotator) {
  const unsent = new Map();
  const keyOf = (task) =>
    JSON.stringify(["sentorder-draft", annotator, task.id, task.revision, task.items.map((item) => item.length)]);
  let isSending = false;

  /** One request at a time, so that an older draft cannot overtake a newer one. */
  async function send() {
    if (isSending) return;
    isSending = true;
    for (const [id, draft] of unsent) {
      unsent.delete(id);
      const failure = await callAs(annotator, `tasks/${id}/draft`, draft, { keepalive: true }).catch((error) => error);
      if (failure && !(failure.status < 500)) {
        if (!unsent.has(id)) unsent.set(id, draft);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
    isSending = false;
  }

  return {
    of: (task) => JSON.parse(sessionStorage.getItem(keyOf(task))) ?? task.draft,
    keep(task, work) {
      sessionStorage.setItem(keyOf(task), JSON.stringify(work));
      unsent.set(task.id, { ...work, revision: task.revision });
      send();
    },
    drop(task) {
      sessionStorage.removeItem(keyOf(task));
      unsent.delete(task.id);
    },
  };
}
