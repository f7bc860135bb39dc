// The proposer's preference within each pair, as a grid.

import { s } from "../../../static/dom.js";
import { percent } from "../../../static/format.js";
import { nameOf } from "../../../static/sentences.js";
import { bothWays, pairsOf } from "./arcs.js";
import { boxSample, drawing, label, shortened } from "./figure.js";
import { sentenceOf } from "./pieces.js";

export function heatMap(run, order, before, isOnCycle) {
  const cell = Math.max(15, Math.min(46, Math.floor(384 / order.length)));
  const [margin, hasNumbers] = [26, cell >= 26];
  const opacityOf = (share) => 0.03 + (hasNumbers ? 0.47 : 0.97) * share; // paler, to keep numbers legible
  const middle = (place) => margin + cell * (place + 0.5);
  const size = margin + cell * order.length + 2;
  const [corner, side] = [(place) => margin + cell * place + 1, cell - 2];
  const square = (from, to, attributes) =>
    s("rect", { x: corner(to), y: corner(from), width: side, height: side, rx: 2, ...attributes });
  const pairs = pairsOf(order.length).flatMap(bothWays);
  const cells = pairs.map(([from, to]) => {
    const share = before[from][to];
    const tip = `${percent(share)} that\n${sentenceOf(run, order[from])}\ncomes before\n${sentenceOf(run, order[to])}`;
    return s(
      "g.cell",
      { "data-tip": tip },
      square(from, to, { class: "for", "fill-opacity": opacityOf(share) }),
      isOnCycle(from, to) && square(from, to, { class: "ring" }),
      hasNumbers && label(middle(to), middle(from), percent(share).slice(0, -1), "middle"),
    );
  });
  const names = order.map((item, place) => {
    const [name, className] = [shortened(nameOf(run, item), 21), `middle strong ${cell < 20 ? "tiny" : ""}`];
    return s(
      "g",
      { "data-tip": sentenceOf(run, item), "data-item": item },
      label(12, middle(place), name, className),
      label(middle(place), 12, name, className),
    );
  });
  const shade = (share) => [s("g", { "fill-opacity": opacityOf(share) }, boxSample("for")), percent(share)];
  const ring = pairs.some((pair) => isOnCycle(...pair)) && [boxSample("ring"), "on a cycle"];
  const legend = [...[0, 0.5, 1].map(shade), ring];
  return drawing("Row before column, in %", Math.max(size, 300), size, legend, names, cells);
}
