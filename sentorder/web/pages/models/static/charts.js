// The loss curves, and the bar that shows a change with its interval.

import { h, s } from "../../../static/dom.js";
import { sum } from "../../../static/format.js";

/** Each value's mean with those around it. */
function smoothed(values) {
  const reach = Math.ceil(values.length / 12);
  return values.map((_, index) => {
    const near = values.slice(Math.max(0, index - reach), index + reach + 1);
    return sum(near) / near.length;
  });
}

/** `steps` is how many there will be in the end. */
function lossCurve(title, losses, steps) {
  const [low, high] = [Math.min(...losses), Math.max(...losses)];
  const point = (loss, step) => `${(100 * step) / Math.max(1, steps - 1)},${(100 * (high - loss)) / (high - low || 1)}`;
  const line = (kind, values) => s("polyline", { class: kind, points: values.map(point).join(" ") });
  const trend = smoothed(losses);
  const summary = `loss from ${trend[0].toPrecision(3)} to ${trend.at(-1).toPrecision(3)}`;
  const unspoken = { "aria-hidden": "true" };
  const axis = (selector, first, last) => h(selector, unspoken, h("span", first), h("span", last));
  const frame = { viewBox: "0 -4 100 108", preserveAspectRatio: "none", ...unspoken };
  return h(
    "figure.loss",
    h("figcaption", h("strong", title), h("span.hint", summary)),
    axis("div.y.hint", high.toPrecision(3), low.toPrecision(3)),
    s("svg", frame, line("raw", losses), line("trend", trend)),
    axis("div.x.hint", "step 1", steps),
  );
}

export function lossCurves({ losses, stage, total }) {
  const curve = ([title, values]) => lossCurve(title, values, title === stage ? total : values.length);
  return h("div.losses", Object.entries(losses).map(curve));
}

/** Zero is in the middle, and each end lies `reach` from it. The table beside it has the numbers. */
export function intervalBar({ value, low, high }, reach) {
  const x = (change) => `${50 + (46 * change) / reach}%`;
  return s(
    "svg.interval",
    { "aria-hidden": "true" },
    s("line.zero", { x1: "50%", x2: "50%", y1: 0, y2: "100%" }),
    s("line.range", { x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    s("circle", { cx: x(value), cy: "50%", r: 4.5 }),
  );
}
