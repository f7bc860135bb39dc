// CoVer's graph of the selected prefix.

import { h, s } from "../../../static/dom.js";
import { capitalised, decimal, signed, sum } from "../../../static/format.js";
import { hint } from "../../../static/widgets.js";
import { arcDiagram, edgeSample, pairsOf, vertexOf } from "./arcs.js";
import { axesOf, barShapes } from "./bars.js";
import { boxSample, drawing, figure, label, shortened } from "./figure.js";

export function coverView({ run, selected }) {
  const shares = run.shares?.[selected.key];
  if (!run.options.verify) return hint("This run had no verifier, so there is no graph. Choose one under “What if”.");
  if (!run.isFinished) return hint("The graphs appear when the search has finished.");
  if (!shares)
    return hint("CoVer never read this prefix, so it has no graph. Select another, or force this one under “What if”.");

  const nodes = [
    { name: "¶", tip: "The paragraph node: the whole prefix" },
    ...selected.prefix.map((item) => vertexOf(run, item)),
  ];
  const edges = pairsOf(nodes.length).map(([from, to]) => {
    const [className, side] = from === 0 ? ["paragraph", 1] : to === from + 1 ? ["sequential", 0] : ["skip", -1];
    const tip = `${capitalised(className)} edge, ${nodes[from].name} → ${nodes[to].name}`;
    return { from, to, side, className, tip };
  });
  const reach = nodes.length > 8 ? 130 : 70;
  const { shapes, height, yOf } = arcDiagram(nodes, edges, reach + 20, reach);
  const [width, left, [axis]] = [780, 2 * reach + 92, axesOf([shares], 80)];
  const textAt = left + axis.width + 14;
  const details = nodes.map(({ item, tip }, place) =>
    s(
      "g.share",
      { "data-tip": tip, "data-item": item },
      barShapes(shares[place], axis, left, yOf(place), signed),
      label(textAt, yOf(place), place ? shortened(run.items[item], width - textAt) : "The paragraph node"),
    ),
  );
  const legend = [
    ...["paragraph", "sequential", "skip"].map((kind) => [edgeSample(kind), `${kind} edge`]),
    [boxSample("for"), "the node’s share of the logit"],
  ];
  return h(
    "div",
    figure("graph", drawing("CoVer’s graph of the selected prefix", width, height, legend, shapes, details)),
    hint(
      `The shares add up to the graph’s logit, ${decimal(sum(shares))}. `,
      `The graph term, ${decimal(selected.terms.graph)}, is ${run.meanings?.graph ?? "made from it"}. `,
      "Point at a node to see its sentence and its edges alone.",
    ),
  );
}
