// The draft in hand, its checks, and the history of decisions.

import { checkbox } from "../../../static/fields.js";
import { announce } from "../../../static/widgets.js";
import { Checker } from "./checker.js";

/** The page sets these: draw(), restart(), open() and change(id). */
export const on = {};

export let draft = null;
let savedOrders = null;
const past = []; // earlier drafts, each with the passage that was then changed
export const checker = new Checker(
  () => draft,
  () => on.draw(),
);
export const sections = checkbox(false, () => draft && checkAll());

export const checksSections = () => sections.checked || draft.view.needs_paragraph_order;
export const isUnsaved = () => draft && draft.orders !== draft.original && draft.orders !== savedOrders;
export const markSaved = (orders) => (savedOrders = orders);
export const canUndo = () => past.length > 0;
const isCheckable = (id) => draft.orders[id].length > 1 && (checksSections() || !draft.isSection(id));
export const checkable = () => [...draft.orders.keys()].filter(isCheckable);

export function begin(opened) {
  if (draft) past.push({ draft });
  switchTo(opened);
}

function switchTo(other) {
  draft = other;
  on.open();
  checkAll();
}

export function checkAll() {
  on.restart();
  checker.cancel();
  checker.check(checkable());
  on.draw();
}

/** Take up a changed draft, and check again the passage that changed. */
function change(changed, id, message) {
  draft = changed;
  on.change(id);
  const section = draft.sectionOf(id);
  checker.check([id, ...(section < 0 ? [] : [section])].filter(isCheckable));
  on.draw();
  announce(message);
}

export function decide(changed, id, message) {
  past.push({ draft, id, message });
  change(changed, id, message);
}

/** Returns the passage that changed back, if it was one. */
export function stepBack() {
  const last = past.pop();
  if (last?.id !== undefined) change(last.draft, last.id, `Undone. ${last.message}`);
  else if (last) switchTo(last.draft);
  return last?.id;
}
