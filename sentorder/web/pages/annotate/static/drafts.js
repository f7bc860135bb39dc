// Half-done work goes to the server at each change. The tab keeps only what the server has not got yet.

import { callAs } from "../../../static/annotator.js";
import { readTab, writeTab } from "../../../static/tab_state.js";

const RETRY_MS = 3000;
const FINAL = [404, 409, 422]; // to send it again would not help

/** `onConflict(draft, message)` follows a draft that the server has set aside. */
export function makeDrafts(annotator, onConflict) {
  const name = `drafts.${annotator}`;
  const unsent = new Map(readTab(name));
  const remember = () => writeTab(name, unsent.size ? [...unsent] : null);
  let sending, retry;

  /** One request at a time, so that an older draft cannot overtake a newer one. */
  async function send() {
    while (unsent.size) {
      const [[id, draft]] = unsent;
      await callAs(annotator, `tasks/${id}/draft`, draft, { keepalive: true }).catch((error) => {
        if (!FINAL.includes(error.status)) throw error;
        if (error.status === 409) onConflict(draft, error.message);
      });
      if (unsent.get(id) === draft) unsent.delete(id);
      remember();
    }
  }

  /** Resolves once the server has everything. */
  const flush = () => (sending ??= send().finally(() => (sending = null)));

  function keepTrying() {
    clearTimeout(retry);
    flush().catch(() => (retry = setTimeout(keepTrying, RETRY_MS)));
  }

  return {
    flush,
    keep(id, draft) {
      unsent.set(id, draft);
      remember();
      keepTrying();
    },
  };
}
