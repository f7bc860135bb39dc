// Says why this tab waits, whichever page it shows: for a download, for the models to load, or for other people.

import { h, showMessage } from "./dom.js";

export const PATIENCE_MS = 1000;
export const ticket = Math.random().toString(36).slice(2);

const banner = h("p", { id: "waiting", "aria-live": "polite", hidden: true });
let isWatching = false;

export async function watchTheWait() {
  if (isWatching) return;
  isWatching = true;
  document.body.append(banner);
  while (isWatching) {
    const asked = fetch(`/api/waiting/${ticket}`, { cache: "no-store" });
    const wait = await asked.then((response) => response.json()).catch(() => ({}));
    showMessage(banner, wait.message);
    if (wait.goes_on) await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS / 2));
    else isWatching = false;
  }
}
