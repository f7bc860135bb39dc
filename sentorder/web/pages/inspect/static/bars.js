// Numbers with bars, for tables and for figures. A bar grows left or right from zero.

import { h, s } from "../../../static/dom.js";
import { decimal, sum } from "../../../static/format.js";
import { label } from "./figure.js";

/** An axis for each list of numbers. They share one unit, and together they are `width` pixels wide. */
export function axesOf(lists, width) {
  const ranges = lists.map((numbers) => [Math.min, Math.max].map((end) => end(0, ...numbers.filter(Number.isFinite))));
  const unit = width / Math.max(1e-9, sum(ranges.map(([low, high]) => high - low)));
  return ranges.map(([low, high]) => ({ unit, zero: -low * unit, width: (high - low) * unit }));
}

const extentOf = (number, { unit, zero }) => [zero + Math.min(0, number) * unit, Math.abs(number) * unit];

export function bar(number, axis, format = decimal) {
  const [left, width] = extentOf(number ?? 0, axis);
  const filled = h("i", { class: number < 0 && "negative", style: `left:${left}px;width:${width}px` });
  const style = `width:${axis.width + 1}px;background-position:${axis.zero}px`;
  return h("span.bar", h("span", format(number)), h("span.track", { style }, filled));
}

/** A CoVer score, with a bar from 0 to 1. */
export function meter(share) {
  const filled = h("i", { style: `width:${100 * (share ?? 0)}%` });
  return h("span.bar", h("span", decimal(share)), h("span.track.meter", filled));
}

/** As `bar`, in SVG. The number ends at `x`, where the axis begins. */
export function barShapes(number, axis, x, y, format = decimal) {
  const [left, width] = extentOf(number ?? 0, axis);
  return [
    label(x - 6, y, format(number), "end"),
    s("rect", { x: x + left, y: y - 5, width, height: 10, class: number < 0 ? "against" : "for" }),
    s("path.axis", { d: `M${x + axis.zero} ${y - 10}v20` }),
  ];
}
