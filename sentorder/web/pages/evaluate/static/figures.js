// How metrics are named and written.

import { h } from "../../../static/dom.js";
import { decimal } from "../../../static/format.js";

export const METRIC_NAMES = { acc: "Acc", tau: "τ", pmr: "PMR" };

export const metricText = (name, value) => (name === "tau" ? decimal(value, 3) : decimal(100 * value, 1));
const rangeText = (name, { low, high }) => `${metricText(name, low)} to ${metricText(name, high)}`;

/** A metric over its interval. */
export function estimateCell(name, estimate, text = metricText(name, estimate.value)) {
  const attributes = { "data-metric": name, "data-label": METRIC_NAMES[name] };
  return h("td.number", attributes, h("b", text), h("span.hint", rangeText(name, estimate)));
}

export const numberHead = (title) => h("th.number", { scope: "col" }, title);

export const numberCell = (...content) => h("td.number", content);
