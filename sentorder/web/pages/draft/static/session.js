// The draft in hand, its checks, and the history of decisions.

import { checkbox } from "../../../static/fields.js";
import { announce } from "../../../static/widgets.js";
import { Checker } from "./checker.js";
import { Draft } from "./draft.js";

/** The page sets these: draw(), restart(), open() and change(id). */
export const on = {};

const BLANK = {
  text: "", // in the box
  isBoxOpen: true,
  editedFrom: null, // the draft's text, while the box stands in for the draft
  past: [], // the decisions before each one, with the passage that it changed
  saved: [], // each `version()` that the writer has elsewhere
  newSentences: {}, // by paragraph: typed, but not yet added
};
export let work = structuredClone(BLANK);
export let draft = null;
export const checker = new Checker(
  () => draft,
  () => on.draw(),
);
export const sections = checkbox(false, () => draft && checkAll());

export const checksSections = () => sections.checked || draft.view.needs_paragraph_order;
export const isEditing = () => work.editedFrom !== null;
export const isEdited = () => isEditing() && work.text !== work.editedFrom;
export const version = () => (isEdited() ? work.text : JSON.stringify(draft.orders));
export const isUnsaved = () => Boolean(draft) && !work.saved.includes(version());
export const canUndo = () => work.past.length > 0 && !isEditing();
const isCheckable = (id) => draft.orders[id].length > 1 && (checksSections() || !draft.isSection(id));
export const checkable = () => (draft ? [...draft.orders.keys()].filter(isCheckable) : []);

export const snapshot = () => ({ ...work, draft, withSections: sections.checked });

/** Takes up a `snapshot`. Whatever it leaves out is blank. */
export function restore({ draft: kept = null, withSections = sections.checked, ...rest }) {
  work = { ...structuredClone(BLANK), ...rest };
  [draft, sections.checked] = [kept && Draft.of(kept), withSections];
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
  const { orders, refused, changes } = draft;
  work.past.push({ decisions: { orders, refused, changes }, id, message });
  change(changed, id, message);
}

/** Returns the passage that changed back. */
export function stepBack() {
  const { decisions, id, message } = work.past.pop();
  change(Draft.of(draft, decisions), id, `Undone. ${message}`);
  return id;
}
