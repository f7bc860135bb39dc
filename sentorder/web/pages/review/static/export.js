// Downloads.

import { h, showMessage } from "../../../static/dom.js";
import { checkbox, field } from "../../../static/fields.js";
import { download } from "../../../static/files.js";
import { plural } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { ask, query } from "../../../static/requests.js";
import { actions, card, hint, note } from "../../../static/widgets.js";

const EXPORTS = [
  ["jsonl", "JSON Lines", "A row an annotation, or a decision without one."],
  ["csv", "CSV", "The same rows, with lists as JSON."],
  ["xlsx", "Excel", "The same rows, and a sheet of the settled orders."],
  [
    "corpus",
    "Training corpus",
    "Each answered passage once, in its settled order: adjudicated, or gold, or the commonest answer, with its other right orders and metadata. Ties are left out.",
  ],
];

export function exportPanel({ report: { collection, done, begun, gold } }) {
  const everything = checkbox(false);
  const history = checkbox(false);
  const leftOut = h("p.note", { role: "status", hidden: true });

  async function save(format) {
    const asked = query({ format, collection: !everything.checked && collection.id, history: history.checked });
    const response = await ask(`review/export?${asked}`);
    const disputed = Number(response.headers.get("X-Disputed"));
    showMessage(leftOut, disputed ? `Left out: ${plural(disputed, "passage")} on which annotators are tied.` : "");
    const ending = response.headers.get("Content-Disposition").match(/\.[\w.]+/)[0];
    await download((everything.checked ? "sentorder" : collection.name) + ending, response);
  }

  const offer = ([format, label, about]) =>
    h("div.offer", actions(actionButton(label, () => save(format))), hint(about));
  return card(
    "Export",
    !done && !begun && !gold && note("No task of this collection has been answered yet."),
    field("All collections", everything),
    field("Include answers and decisions that were replaced", history),
    h("div.offers", EXPORTS.map(offer)),
    leftOut,
  );
}
