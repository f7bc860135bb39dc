// One step's candidates: as a table, and as a figure to save.

import { fill, h, s } from "../../../static/dom.js";
import { capitalised, decimal, plural, sum } from "../../../static/format.js";
import { namesOf } from "../../../static/sentences.js";
import { table, tableRow } from "../../../static/tables.js";
import { button, hint } from "../../../static/widgets.js";
import { axesOf, bar, barShapes, meter } from "./bars.js";
import { CHARACTER_WIDTH, drawing, figureHeading, label } from "./figure.js";
import { marksOf, sentenceOf, TRUE, termMeanings, WINNER } from "./pieces.js";
import { fateOf, hasCover, isScored, isTrue, moverOf, verifierName } from "./runs.js";
import { saveSvg } from "./save_svg.js";

export const RUNNERS_UP = 3; // shown below the cut
const MORE_ROWS = 50;
const LONGEST_WHOLE_PREFIX = 8;

const shiftOf = ({ shift }) => (shift ? `${shift > 0 ? "▲" : "▼"}${Math.abs(shift)}` : "");

export function leadingNodes(run, nodes, runnersUp, selected) {
  const cut = nodes.findLastIndex((node) => node.kept || (node.verified && !node.afterwards)) + 1;
  return nodes.filter((node, place) => place < cut + runnersUp || isTrue(run, node) || node === selected);
}

/** Names a prefix, without the start that all of `nodes` share if they are long. */
function abbreviator(run, nodes) {
  const { prefix } = nodes[0];
  const parting = prefix.findIndex((item, place) =>
    nodes.some((node) => !node.unreached && node.prefix[place] !== item),
  );
  const surplus = Math.max(0, prefix.length - LONGEST_WHOLE_PREFIX);
  return (node) => {
    const start = node.unreached || parting < 0 ? surplus : Math.min(parting, surplus);
    return start > 1 ? `… ${namesOf(run, node.prefix.slice(start))}` : namesOf(run, node.prefix);
  };
}

/** In a saved trace of format 1, the last step may have a judge's too. */
const termsOf = ([leader]) => Object.keys(leader.terms);

function termAxes(nodes, width) {
  const columns = termsOf(nodes).map((term) => nodes.map((node) => node.terms[term]));
  return axesOf(columns, width);
}

function stepTable(run, nodes) {
  const [axes, names] = [termAxes(nodes, termsOf(nodes).length > 3 ? 80 : 140), abbreviator(run, nodes)];
  const { verify } = run.options;
  const line = (node) => {
    const name = h("button", { "data-tip": sentenceOf(run, node.prefix.at(-1)) }, names(node));
    const title = h("span.prefix", name, h("span.marks", marksOf(run, node)));
    const moved = node.shift
      ? `${moverOf(run, node)} moved it ${node.shift > 0 ? "up" : "down"} ${plural(Math.abs(node.shift), "place")}`
      : null;
    const verified = [
      ...(hasCover(run) ? [meter(node.coherence)] : []),
      h("span.shift", { role: moved && "img", "aria-label": moved, "data-tip": moved }, shiftOf(node)),
      decimal(node.promise),
    ];
    const bars = termsOf(nodes).map((term, index) => bar(node.terms[term], axes[index]));
    const total = h("b", decimal(isScored(run, node) ? node.total : null));
    const cells = [title, ...bars, total, ...(verify ? verified : []), fateOf(run, node)];
    const kinds = [node.kept ? "kept" : "lost", node.afterwards && "afterwards"];
    return tableRow(cells, { class: kinds, "data-prefix": node.key });
  };
  const verifying = [...(hasCover(run) ? ["CoVer"] : []), "Moved", "Promise"];
  const titles = ["Order so far", ...termsOf(nodes).map(capitalised), "Total"];
  return table([...titles, ...(verify ? verifying : []), "Fate"], nodes.map(line));
}

function stepDrawing(run, nodes, title) {
  const [axes, names] = [termAxes(nodes, 240), abbreviator(run, nodes)];
  const [rowHeight, numberWidth] = [24, 76];
  const left = 50 + CHARACTER_WIDTH * Math.max(10, ...nodes.map((node) => names(node).length));
  const startOf = (index) => left + numberWidth * (index + 1) + sum(axes.slice(0, index).map((axis) => axis.width));
  const right = startOf(axes.length) - numberWidth + 24;
  const columns = (y, [total, cover, ...rest], className) =>
    [total, ...(hasCover(run) ? [cover] : []), ...rest].map((text, index) =>
      label(right + 70 * index, y, text, className),
    );
  const line = (node, place) => {
    const y = rowHeight * (place + 1.5);
    const bars = termsOf(nodes).map((term, index) => barShapes(node.terms[term], axes[index], startOf(index), y));
    const fate = fateOf(run, node) + (node.afterwards ? "; scored afterwards" : "");
    const texts = [decimal(isScored(run, node) ? node.total : null), decimal(node.coherence), shiftOf(node), fate];
    const tip = sentenceOf(run, node.prefix.at(-1));
    return s("g", { "data-tip": tip }, label(4, y, `${names(node)} ${marksOf(run, node)}`), bars, columns(y, texts));
  };
  return drawing(
    title,
    right + 430,
    rowHeight * (nodes.length + 1),
    [[label(8, 0, WINNER), "leads to the output"], run.truth && [label(8, 0, TRUE), "true"]],
    label(4, rowHeight / 2, "Order so far", "faint"),
    termsOf(nodes).map((term, index) => label(startOf(index) - 6, rowHeight / 2, capitalised(term), "end faint")),
    columns(rowHeight / 2, ["Total", "CoVer", "Moved", "Fate"], "faint"),
    nodes.map(line),
  );
}

export function stepsView({ run, step, selected }) {
  const all = run.steps[step];
  const [kept, searched] = [(node) => node.kept, (node) => !node.unreached].map((test) => all.filter(test).length);
  const title = `Step ${step + 1}: ${kept} kept of ${plural(searched, "candidate")}`;
  const body = h("div");
  let shown;

  function draw(runnersUp) {
    shown = leadingNodes(run, all, runnersUp, selected);
    const hidden = all.length - shown.length;
    const more = () => {
      const count = shown.length;
      draw(runnersUp + MORE_ROWS);
      body.querySelectorAll("tbody button")[count].focus();
    };
    const offer = `Show ${hidden > MORE_ROWS ? `${MORE_ROWS} of ` : ""}${hidden} more`;
    fill(body, stepTable(run, shown), hidden && button(offer, more));
  }

  function save() {
    const svg = body.appendChild(stepDrawing(run, shown, title)); // it takes its styles from the page
    saveSvg(svg, `step-${step + 1}`);
    svg.remove();
  }

  draw(RUNNERS_UP);
  return h(
    "figure.candidates",
    figureHeading(title, save),
    body,
    termMeanings(run),
    hint(
      `${WINNER} leads to the output. `,
      run.truth && `${TRUE} is true. `,
      run.options.verify &&
        `The terms add up to the total. ${verifierName(run)} reads the prefixes of highest promise. ▲ and ▼ count the ` +
          "places that they then moved from the proposer’s ranking; under the slider, ▲ marks a change of leader. ",
      "judge" in all[0].terms && "The judge, a larger model, reads the complete orders of highest total. ",
      "reread" in all[0].terms && run.truth && "The verdict rereads the true order even where the search did not. ",
      run.diagnosis?.step && "✕ marks where the true order left the beam. ",
      all.some((node) => node.afterwards && !node.isRuledOut) &&
        "Scores in italics were computed after the search, for the verdict.",
    ),
  );
}
