// Which collection, tab and task are shown. The address holds the place, so that reloading and Back work.

import { address } from "../../../static/panels.js";
import { query } from "../../../static/requests.js";
import { call } from "./client.js";

let draw;

export function currentPlace() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return { ...Object.fromEntries(parts), where: parts.getAll("where") };
}

/** Calls `listener(message)` now, and after each move. */
export function followPlace(listener) {
  draw = listener;
  addEventListener("popstate", () => draw());
  draw();
}

export function go(changes, message) {
  const target = address({ ...currentPlace(), ...changes });
  if (target !== location.href) history.pushState(null, "", target);
  return draw(message);
}

/** The first disputed task after the task `after`, or else the first of all, or else the empty list. Filters hold. */
export async function openNextDispute(collection, after = 0, message = "") {
  const { where } = currentPlace();
  const first = async (after) =>
    (await call("GET", `collections/${collection}/tasks?${query({ view: "disputed", after, where })}`)).tasks[0];
  const task = (await first(after)) ?? (after ? await first(0) : null);
  await go({ tab: "tasks", view: "disputed", task: task?.id, search: null, page: null }, message);
}
