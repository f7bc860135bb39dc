import { h } from "./dom.js";
import { makeSortable } from "./sortable.js";
import { announce, hint } from "./widgets.js";

/**
 * A list to rearrange, with a row for each of `contents`. `onMove(item)` follows a move, and may adjust it.
 * It may return the words that begin the announcement.
 * `help` says how to move a row, and is the caller's to place.
 */
export function movableList(selector, label, contents, helpText, onMove) {
  const help = hint({ id: "move-help" }, helpText);
  const rows = contents.map((content) =>
    h("li", { tabindex: 0, "aria-describedby": help.id }, h("span.handle", { "aria-hidden": "true" }), content),
  );
  const list = h(selector, { "aria-label": label });
  const order = () => [...list.children].map((row) => rows.indexOf(row));
  const shift = makeSortable(list, (row) => {
    const item = rows.indexOf(row);
    const subject = onMove(item) ?? "Moved";
    announce(`${subject} to place ${order().indexOf(item) + 1} of ${rows.length}.`);
  });
  return {
    list,
    rows,
    help,
    order,
    shift,
    arrange: (items) => list.replaceChildren(...items.map((item) => rows[item])),
  };
}
