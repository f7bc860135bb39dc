// Beside the task: the collection, one's own progress, the guidelines and the keys.

import { fill, h } from "../../../static/dom.js";
import { select } from "../../../static/fields.js";
import { joined, sum, whole } from "../../../static/format.js";
import { fromTree } from "../../../static/task_notes.js";
import { fold, hint } from "../../../static/widgets.js";
import { keyCap } from "./keys.js";

const KEYS = [
  ["Enter", "Accept or save"],
  ["1–9", "Select by number"],
  ["J K", "Select the next, the previous"],
  ["↑ ↓", "Move the selected sentence"],
  ["Home End", "Move it to an end"],
  ["F", "Mark this order as fine too"],
  ["C", "Comment; Esc leaves it"],
];

/** `onChoose(id)` follows the choice of a collection; null is all of them. */
export function makeSidebar(chosen, onChoose) {
  const picker = select([], null, { "aria-label": "Collection" });
  picker.onchange = () => onChoose((chosen = Number(picker.value) || null));
  const title = h("h2");
  const bar = h("progress", { "aria-label": "Your progress" });
  const tally = hint();
  const text = h("div.guidelines", { dir: "auto" });
  let written;
  const summary = h("summary", { "aria-keyshortcuts": "G" }, "Guidelines", keyCap("G"));
  const guidelines = h("details", { open: true }, summary, text);
  const caps = (names) => names.split(" ").map((name) => h("kbd", name));
  const uses = KEYS.map(([names, use]) => [h("dt", caps(names)), h("dd", use)]);
  const keys = fold({ class: "keys", open: true }, "Keys", h("dl", uses));
  const element = h("aside", { hidden: true }, picker, h("div", title, bar, tally), guidelines, keys);

  /** `collections` is from the progress route, and `currentId` is the task's collection, if there is a task. */
  function show(collections, currentId) {
    const menu = select([["", "All collections"], ...collections.map(({ id, name }) => [id, name])], chosen);
    if (picker.textContent !== menu.textContent) fill(picker, [...menu.options]);
    const current = collections.find(({ id }) => id === (currentId ?? chosen));
    const total = (name) => sum((current ? [current] : collections).map((each) => each[name]));
    const [done, skipped, left] = ["done", "skipped", "left"].map(total);
    element.hidden = !collections.length;
    picker.hidden = collections.length < 2;
    title.textContent = current?.name ?? "Your progress";
    Object.assign(bar, { max: done + left || 1, value: done });
    tally.textContent = joined([
      `${whole(done)} done`,
      skipped && `${whole(skipped)} skipped`,
      `${whole(left)} left`,
      current?.seconds && `${Math.max(1, Math.round(current.seconds))} s a task`,
    ]);
    guidelines.hidden = !current?.guidelines;
    if (written !== current?.guidelines) fill(text, fromTree(current?.guidelines_tree ?? []));
    written = current?.guidelines;
  }

  return { element, show };
}
