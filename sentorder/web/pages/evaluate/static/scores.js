// A run's Acc, τ and PMR beside its baseline's, and the paired test of the difference.

import { h } from "../../../static/dom.js";
import { plural, whole } from "../../../static/format.js";
import { table, tableRow } from "../../../static/tables.js";
import { hint, note } from "../../../static/widgets.js";
import { estimateCell, METRIC_NAMES, metricText, numberCell, numberHead } from "./figures.js";

const FEW_DOCUMENTS = 30;

/** The baseline is another run if one is chosen, or else the same run without its verifier. */
export function scores(number, figures, notes) {
  const other = figures.comparison?.figures;
  const metrics = Object.keys(METRIC_NAMES);
  const row = (title, detail, cellOf) =>
    tableRow([h("th.wide", { scope: "row" }, title, h("span.hint", detail)), ...metrics.map(cellOf)]);
  const systemRow = (title, { documents, intervals }, series) =>
    row(title, plural(documents, "document"), (name) => estimateCell(name, intervals[series][name]));

  const rows = [systemRow(`Run ${number}: ${figures.system}`, figures, figures.series)];
  let [gain, paired] = [figures.cover_gain, figures.documents];
  if (other) {
    ({ gain, documents: paired } = figures.comparison);
    rows.push(systemRow(`Run ${figures.comparison.baseline}: ${other.system}`, other, other.series));
  } else if (gain) rows.push(systemRow(`The same without ${figures.verifier}`, figures, "unverified"));

  if (gain) {
    const change = (name) =>
      estimateCell(name, gain[name], (gain[name].value > 0 ? "+" : "") + metricText(name, gain[name].value));
    const test = (name) => {
      const { p, better, worse } = gain[name];
      const counts = h("span.hint", `${whole(better)} better, ${whole(worse)} worse`);
      return numberCell(h("b", p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`), counts);
    };
    const clear = metrics.filter((name) => gain[name].p < 0.05).map((name) => METRIC_NAMES[name]);
    rows.push(
      row("Difference", `on the ${plural(paired, "document")} in both`, change),
      row("Paired test", clear.length ? `p is under 0.05 for ${clear.join(", ")}` : "within the noise", test),
    );
  }
  const few = `With under ${FEW_DOCUMENTS} documents, the intervals are rough and may be too narrow.`;
  return h(
    "div.scores",
    table(["System", ...["Acc, %", "τ", "PMR, %"].map(numberHead)], rows, "Metrics"),
    hint(
      "Acc is the share of sentences in the right place, τ is Kendall’s rank correlation, and PMR is the share of documents that are exactly right. Under each is its 95% interval.",
    ),
    notes.map(note),
    figures.documents < FEW_DOCUMENTS && note(few),
  );
}
