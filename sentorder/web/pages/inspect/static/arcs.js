// A tournament, drawn with its nodes in a column and its edges as arcs beside them.

import { s } from "../../../static/dom.js";
import { nameOf } from "../../../static/sentences.js";
import { label, lineSample, shortened } from "./figure.js";
import { sentenceOf } from "./pieces.js";

const NODE_RADIUS = 11;

/** `nodes` are {name, tip, item}. `edges` are {from, to, side, className, tip, style}; side 0 is straight. */
export function arcDiagram(nodes, edges, x, reach) {
  const pitch = nodes.length > 20 ? 30 : nodes.length > 8 ? 36 : 48;
  const yOf = (place) => NODE_RADIUS + 4 + pitch * place;

  function arc({ from, to, side, className, tip, style }) {
    const [start, end, way] = [yOf(from), yOf(to), Math.sign(to - from)];
    const bulge = side && 8 + ((reach - 8) * Math.abs(to - from)) / Math.max(4, nodes.length - 1);
    const rim = x + side * NODE_RADIUS;
    const curve = side
      ? `A${bulge} ${Math.abs(end - start) / 2} 0 0 ${side * way > 0 ? 1 : 0} ${rim} ${end}`
      : `V${end}`;
    const head = `M${rim + side * bulge - 3.5} ${(start + end) / 2 - 3.5 * way}h7l-3.5 ${7 * way}z`;
    return s(
      "g",
      { class: `edge ${className}`, "data-ends": `${from} ${to}`, "data-tip": tip, style },
      s("path", { d: `M${rim} ${start}${curve}` }),
      s("path.head", { d: head }),
    );
  }

  const shapes = edges.map(arc);
  const weight = nodes.length > 20 ? 0.2 : nodes.length > 8 ? 0.7 : 1; // many edges must be fainter
  const arcs = s("g", { style: `--weight:${weight}` }, shapes);

  /** Fades the edges whose ends fail `test`, or without one restores all. */
  function isolate(test) {
    arcs.style.setProperty("--weight", test ? 1 : weight);
    edges.forEach(({ from, to }, index) => shapes[index].classList.toggle("faded", Boolean(test) && !test([from, to])));
  }

  const circles = nodes.map(({ name, tip, item }, place) => {
    const circle = s(
      "g.vertex",
      { "data-tip": tip, "data-item": item, tabindex: 0, role: "img", "aria-label": tip },
      s("circle", { cx: x, cy: yOf(place), r: NODE_RADIUS }),
      label(x, yOf(place), shortened(name, 21), "middle strong"),
    );
    for (const type of ["pointerenter", "focus"])
      circle.addEventListener(type, () => isolate((ends) => ends.includes(place)));
    for (const type of ["pointerleave", "blur"]) circle.addEventListener(type, () => isolate());
    return circle;
  });
  return { shapes: [arcs, circles], height: yOf(nodes.length - 1) + NODE_RADIUS + 4, yOf, isolate };
}

export const vertexOf = (run, item) => ({ name: nameOf(run, item), tip: sentenceOf(run, item), item });
export const pairsOf = (count) =>
  Array.from({ length: count }, (_, to) => Array.from({ length: to }, (_, from) => [from, to])).flat();
export const bothWays = (pair) => [pair, pair.toReversed()];
export const edgeSample = (className) => s("g", { class: `edge ${className}` }, lineSample());
