// The proposer's pairwise preferences, as a tournament and as a heat map.

import { h, s } from "../../../static/dom.js";
import { percent, plural } from "../../../static/format.js";
import { button, hint } from "../../../static/widgets.js";
import { arcDiagram, bothWays, edgeSample, pairsOf, vertexOf } from "./arcs.js";
import { drawing, figure, label } from "./figure.js";
import { heatMap } from "./heat_map.js";
import { isOwn, isTrue, isWinner, keyOf } from "./runs.js";

const SHOWN_CYCLES = 6;

/** The cycles of three, firmest first, as places. Any longer cycle has one among its nodes. */
function cyclesOf(before) {
  const cycles = [];
  for (const [a, b] of pairsOf(before.length))
    for (let c = b + 1; c < before.length; c++)
      for (const pair of bothWays([b, c])) {
        const places = [a, ...pair];
        const links = places.map((from, index) => [from, places[(index + 1) % 3]]);
        const weakest = Math.min(...links.map(([from, to]) => before[from][to]));
        if (weakest > 0.5) cycles.push({ places, links, weakest });
      }
  return cycles.sort((one, other) => other.weakest - one.weakest);
}

/** The selected prefix, then the other items as the order that it leads to, or the output, has them. */
export function arrangement({ run, selected }) {
  const guide = !isWinner(run, selected) && isTrue(run, selected) ? run.truth : (run.winner?.prefix ?? []);
  return [...new Set([...selected.prefix, ...guide, ...run.items.keys()])];
}

export function preferencesView(view) {
  const { run } = view;
  if (!run.isFinished) return hint("The preferences appear when the search has finished.");
  const order = arrangement(view);
  const before = order.map((first) => order.map((second) => run.preferences[first][second]));
  const cycles = cyclesOf(before);
  const cyclic = new Set(cycles.flatMap((cycle) => cycle.links.map(keyOf)));
  const isOnCycle = (from, to) => cyclic.has(keyOf([from, to]));
  const nodes = order.map((item) => vertexOf(run, item));

  const edges = pairsOf(order.length).map(([upper, lower]) => {
    const [from, to] = before[upper][lower] >= 0.5 ? [upper, lower] : [lower, upper];
    const firmness = 2 * before[from][to] - 1;
    return {
      from,
      to,
      side: from < to ? -1 : 1,
      className: isOnCycle(from, to) ? "cycle" : "preference",
      tip: `${nodes[from].name} before ${nodes[to].name}: ${percent(before[from][to])}`,
      style: `--firmness:${firmness.toFixed(2)}`,
    };
  });
  const reach = order.length > 20 ? 370 : 150;
  const { shapes, height, isolate } = arcDiagram(nodes, edges, reach + 18, reach);
  const legend = [
    [edgeSample("preference"), "before; thicker is surer"],
    cycles.length > 0 && [edgeSample("cycle"), "on a cycle"],
  ];
  const sides = [label(reach, 8, "agrees", "end faint"), label(reach + 36, 8, "disagrees", "faint")];
  const arcs = s("g", { transform: "translate(0 20)" }, shapes);
  const { method } = run.options;
  const title = isOwn(method) ? `The preferences of ${method}` : "The proposer’s preferences";
  const diagram = drawing(title, 2 * reach + 36, height + 20, legend, sides, arcs);

  const buttons = cycles.slice(0, SHOWN_CYCLES).map(({ places, weakest }, index) => {
    const path = [...places, places[0]].map((place) => nodes[place].name).join(" → ");
    const press = () => {
      const isOn = buttons[index].ariaPressed !== "true";
      buttons.forEach((each, other) => (each.ariaPressed = isOn && other === index));
      isolate(isOn && ((ends) => ends.every((end) => places.includes(end))));
    };
    return button(path, press, { "aria-pressed": "false", "data-tip": `Its weakest link is ${percent(weakest)} sure` });
  });
  const against = edges.filter((edge) => edge.side > 0).length;
  const count = cycles.length
    ? `${plural(cycles.length, "cycle")} of three${cycles.length > SHOWN_CYCLES ? ". The firmest" : ""}:`
    : "No cycles.";
  return h(
    "div",
    h("div.side-by-side", figure("preferences", diagram), figure("heat-map", heatMap(run, order, before, isOnCycle))),
    h("div.cycles", h("span", count), buttons),
    hint(
      `The order shown begins with the selected prefix. The proposer disagrees with it on ${against} of ${plural(edges.length, "pair")}.`,
      isOwn(method) && " The figures are shares of orders that were sampled from it.",
    ),
  );
}
