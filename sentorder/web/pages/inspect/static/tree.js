// The search as a tree: a column for each step.

import { h, s } from "../../../static/dom.js";
import { input } from "../../../static/fields.js";
import { decimal, joined, sum } from "../../../static/format.js";
import { nameOf, namesOf } from "../../../static/sentences.js";
import { hint } from "../../../static/widgets.js";
import { boxSample, drawing, figure, label, lineSample, shortened } from "./figure.js";
import { sentenceOf, TRUE } from "./pieces.js";
import { fateOf, isScored, isTrue, isWinner, keyOf } from "./runs.js";

const TREE_ROW = 26;
const MOST_TREE_NODES = 25_000; // more would freeze the page

/** Each step's nodes, in an order in which no edges cross and the output's path runs along the top. */
function treeColumns(run, isShown) {
  let rows = new Map([["", 0]]);
  return run.steps.map((nodes) => {
    const column = nodes
      .filter(isShown)
      .map((node) => ({ node, parentRow: rows.get(keyOf(node.prefix.slice(0, -1))) }));
    column.sort((a, b) => a.parentRow - b.parentRow || isWinner(run, b.node) - isWinner(run, a.node));
    rows = new Map(column.map(({ node }, place) => [node.key, place]));
    return column;
  });
}

function treeDrawing(run, columns) {
  const pitch = Math.max(64, Math.min(170, Math.floor(780 / run.items.length)));
  const showsTotals = pitch >= 125;
  const width = showsTotals ? 92 : 38;
  const [xOf, yOf] = [(step) => 34 + pitch * step, (place) => 24 + TREE_ROW * (place + 0.5)];

  function edge({ node, parentRow }, step, place) {
    const [from, to] = [step ? xOf(step - 1) + width : 8, xOf(step)];
    const d = `M${from} ${yOf(parentRow)}C${(from + to) / 2} ${yOf(parentRow)} ${(from + to) / 2} ${yOf(place)} ${to} ${yOf(place)}`;
    return [
      s("path.branch", { d, class: isWinner(run, node) && "winner", "data-path": node.key }),
      isTrue(run, node) && s("path.branch.true", { d }),
    ];
  }

  function box({ node }, step, place) {
    const item = node.prefix.at(-1);
    const [x, y, fate] = [xOf(step), yOf(place), fateOf(run, node)];
    const total = isScored(run, node) ? decimal(node.total) : null;
    const kinds = [
      node.kept ? "kept" : node.unreached ? "unreached" : "lost",
      isWinner(run, node) && "winner",
      isTrue(run, node) && "true",
      node.afterwards && "afterwards",
    ];
    const tip = `${sentenceOf(run, item)}\n${joined([namesOf(run, node.prefix), fate, total && `total ${total}`])}`;
    return s(
      "g.node",
      { class: kinds, "data-prefix": node.key, "data-tip": tip },
      s("rect", { x, y: y - 10, width, height: 20, rx: 6 }),
      label(x + 19, y, shortened(nameOf(run, item), 28) + (isTrue(run, node) ? TRUE : ""), "middle strong"),
      showsTotals && total && label(x + width - 5, y, total, "end"),
    );
  }

  const each = (draw) => columns.flatMap((column, step) => column.flatMap((entry, place) => draw(entry, step, place)));
  const stepTitle = (step) => `${showsTotals ? "Step " : ""}${step}${step === run.diagnosis?.step ? " ✕" : ""}`;
  const hasUnreached = columns.flat().some(({ node }) => node.unreached);
  return drawing(
    "Search tree",
    Math.max(320, xOf(run.items.length - 1) + width + 12),
    yOf(Math.max(...columns.map((column) => column.length))),
    [
      [lineSample("branch winner"), "output"],
      run.truth && [lineSample("branch true"), `${TRUE} true order`],
      [boxSample("node kept"), "kept"],
      [boxSample("node lost"), "not kept"],
      hasUnreached && [boxSample("node unreached"), "not reached"],
    ],
    columns.map((_, step) => label(xOf(step) + width / 2, 8, stepTitle(step + 1), "middle faint")),
    each(edge),
    s("circle.for", { cx: 8, cy: yOf(0), r: 4 }),
    each(box),
  );
}

export function treeView({ run }) {
  const isExplored = (node) => node.kept || node.verified || isTrue(run, node);
  const count = sum(run.steps.map((nodes) => nodes.length));
  const others = sum(run.steps.map((nodes) => nodes.filter((node) => !isExplored(node)).length));
  const root = h("div");
  const toggle = input("checkbox", { disabled: count > MOST_TREE_NODES, onchange: () => (draw(), toggle.focus()) });
  const choice = h("label.hint.choice", toggle, `Show ${others} ${run.options.verify ? "not verified" : "pruned"}`);

  function draw() {
    const columns = treeColumns(run, (node) => toggle.checked || isExplored(node));
    root.replaceChildren(
      figure("tree", treeDrawing(run, columns), others > 0 && choice),
      hint(
        "Each box adds one sentence. Click it to select that prefix everywhere.",
        run.diagnosis?.step && " Totals in italics were computed after the search.",
        toggle.disabled && " The others are too many to draw: see Steps.",
      ),
    );
  }

  draw();
  return root;
}
