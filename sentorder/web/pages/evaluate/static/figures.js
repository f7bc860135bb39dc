// How systems and their metrics are named and written.

import { h } from "../../../static/dom.js";
import { decimal, joined } from "../../../static/format.js";

export const methodTitles = {}; // by name, from the app's table of systems
export const METRIC_NAMES = { acc: "Acc", tau: "τ", pmr: "PMR" };

export const metricText = (name, value) => (name === "tau" ? decimal(value, 3) : decimal(100 * value, 1));
const rangeText = (name, { low, high }) => `${metricText(name, low)} to ${metricText(name, high)}`;

export function systemName({ method, verify, verifier, effort, beam_size: beam }) {
  const cover = verify ? ` + CoVer${verifier === "lm" ? "" : ` (${verifier})`}` : " alone";
  const parts = [(methodTitles[method] ?? method) + cover, effort !== "balanced" && effort, beam && `beam ${beam}`];
  return joined(parts, ", ");
}

/** A metric over its interval. */
export function estimateCell(name, estimate, text = metricText(name, estimate.value)) {
  const attributes = { "data-metric": name, "data-label": METRIC_NAMES[name] };
  return h("td.number", attributes, h("b", text), h("span.hint", rangeText(name, estimate)));
}

export const numberHead = (title) => h("th.number", { scope: "col" }, title);

export const numberCell = (...content) => h("td.number", content);
export const ownSeries = (figures) => (figures.options.verify ? "verified" : "unverified");
