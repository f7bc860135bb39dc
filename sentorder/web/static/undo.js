// What a person typed or arranged is never replaced without an undo. Call `offerUndo` just before replacing it.
// A bar at the foot of the window then offers Undo, step by step, and Redo, since undoing replaces work too.

import { h, showMessage, singleClick } from "./dom.js";

const [past, future] = [[], []];
const text = h("span", { role: "status" });
const stepButton = (label, ...way) => h("button", { onclick: singleClick(() => step(...way)) }, label);
const [undo, redo] = [stepButton("Undo", past, future, "Undone: "), stepButton("Redo", future, past, "")];
const close = h("button", { "aria-label": "Dismiss", onclick: () => bar.remove() }, "✕");
const bar = h("aside", { id: "undo", "aria-label": "Undo" }, text, undo, redo, close);

/** `current()` gives the work as plain data, and `restore(work)` puts it back: often the same two as for `keepInTab`. */
export function offerUndo(message, current, restore) {
  past.push({ message, current, restore, work: structuredClone(current()) });
  future.length = 0;
  notify(message);
}

function step(from, to, prefix) {
  const offer = from.pop();
  to.push({ ...offer, work: structuredClone(offer.current()) });
  offer.restore(offer.work);
  notify(prefix + offer.message);
  if (!from.length) (from === past ? redo : undo).focus();
}

export function notify(message) {
  if (!bar.isConnected) document.body.append(bar);
  [undo.hidden, redo.hidden] = [!past.length, !future.length];
  showMessage(text, message);
}
