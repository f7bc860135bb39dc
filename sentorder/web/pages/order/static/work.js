// All that the person has on the page, as plain data, so that the tab can keep it and an undo can bring it back.

import { offerUndo } from "../../../static/undo.js";

export const work = {
  paste: { text: "", unit: "auto", keep: [] }, // `keep` has the left-out pieces that were put back
  options: {},
  file: null, // the last one opened, if it has several passages. See passage_picker.js
  split: null, // see split.js. It lags behind the paste until the app has answered
  shown: null, // the last result, with the person's `order` and holds. See ordering.js
};

const listeners = [];
export const onUpdate = (listener) => listeners.push(listener);

/** Without `changes`, it tells of one that was made in place. */
export function update(changes = {}) {
  Object.assign(work, changes);
  for (const listener of listeners) listener(changes);
}

/** Call it just before the work is replaced. */
export function undoable(message) {
  const current = () => ({ paste: work.paste, split: work.split, shown: work.shown });
  if (work.paste.text.trim() || work.shown) offerUndo(message, current, update);
}
