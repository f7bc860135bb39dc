// The draft in hand, its checks, and the history of decisions.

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
let chosen = {}; // the options that the writer has set

export const option = (name) => chosen[name] ?? draft.view.options[name];
const checksRuns = () => option("paragraph_order") || draft.view.needs_paragraph_order;
export const isEditing = () => work.editedFrom !== null;
export const isEdited = () => isEditing() && work.text !== work.editedFrom;
export const version = () => (isEdited() ? work.text : JSON.stringify(draft.orders));
export const isUnsaved = () => Boolean(draft) && !work.saved.includes(version());
export const canUndo = () => work.past.length > 0 && !isEditing();
const hasSeveral = (id) => draft.orders[id].length > 1;
export const checkable = () =>
  draft ? [...draft.paragraphs, ...(checksRuns() ? draft.view.sections : [])].filter(hasSeveral) : [];

/** Of the kinds that the writer wants. */
export function proposalsFor(id) {
  if (!hasSeveral(id) || (draft.isRun(id) && !(checksRuns() && draft.view.sections.includes(id)))) return [];
  return checker.proposals(id).filter(({ kind }) => kind !== "break" || option("missing_breaks"));
}

export function choose(name, value) {
  chosen = { ...chosen, [name]: value };
  on.restart();
  checker.keepOnly(checkable());
  checker.check(checkable());
}

export const snapshot = () => ({ ...work, draft, options: chosen });

/** Takes up a `snapshot`. Whatever it leaves out is blank. */
export function restore({ draft: kept = null, options = {}, ...rest }) {
  work = { ...structuredClone(BLANK), ...rest };
  [draft, chosen] = [kept && Draft.of(kept), { ...chosen, ...options }];
  on.open();
  checkAll();
}

/** For the tab, with the answers, so that a reload or a visit to another page does not start the check anew. */
export const snapshotWithAnswers = () => ({ ...snapshot(), memory: draft && checker.memory(checkable()) });

export function restoreWithAnswers({ memory, ...state }) {
  if (memory) checker.recall(Draft.of(state.draft), memory);
  restore(state);
}

export function checkAll() {
  on.restart();
  checker.cancel();
  checker.check(checkable());
  on.draw();
}

/** Take up a changed draft, and check again what that has made stale. */
function change(changed, id, message) {
  const wasDone = checkable().filter((one) => checker.isDone(one));
  const before = draft;
  draft = changed;
  const isOther = (one) => JSON.stringify(draft.orders[one]) !== JSON.stringify(before.orders[one]);
  const touched = [id, ...draft.orders.keys()].filter((one) => one === id || isOther(one));
  const ids = checkable();
  on.change(touched);
  checker.keepOnly(ids);
  checker.check([...touched, ...wasDone].filter((one) => ids.includes(one)));
  on.draw();
  announce(message);
}

export function decide(changed, id, message) {
  const { orders, origins, refused, changes } = draft;
  work.past.push({ decisions: { orders, origins, refused, changes }, id, message });
  change(changed, id, message);
}

/** Returns the passage that changed back. */
export function stepBack() {
  const { decisions, id, message } = work.past.pop();
  change(Draft.of(draft, decisions), id, `Undone. ${message}`);
  return id;
}
