// The card above the views: the output and, given the true order, what is to blame.

import { h } from "../../../static/dom.js";
import { capitalised, decimal, joined, signed, sum } from "../../../static/format.js";
import { nameOf, namesOf } from "../../../static/sentences.js";
import { table, tableRow } from "../../../static/tables.js";
import { hint, note } from "../../../static/widgets.js";
import { axesOf, bar } from "./bars.js";
import { figuresOf, optionsInWords, sentenceOf, TRUE, WINNER } from "./pieces.js";
import { keyOf, totalOf, verifierName } from "./runs.js";

const SHOWN_JOINS = 3;
const LEAD_WIDTH = 72;
const KIND_MEANINGS = {
  right: "",
  "search error": "The search is to blame.",
  "model error": "The scores do not favour the true order, so a better search would not mend this.",
  "never proposed": "The search cannot reach the true order.",
};

/** An order as a row of names. Each selects the prefix that ends with it. */
function orderStrip(run, title, order, isWrong = () => false) {
  const name = (item, place) =>
    h(
      "button",
      {
        class: ["name", isWrong(item, place) && "wrong"],
        "data-prefix": keyOf(order.slice(0, place + 1)),
        "data-tip": run.items[item],
        "aria-label": `${title}, ${isWrong(item, place) ? "wrong " : ""}place ${place + 1}: ${sentenceOf(run, item)}`,
      },
      nameOf(run, item),
    );
  return h("div.strip", h("span.hint", title), h("div", order.map(name)));
}

const prefixLink = (run, prefix) => h("button.link", { "data-prefix": keyOf(prefix) }, namesOf(run, prefix));

function whereItFell(run) {
  const { step, cause, rival, truth } = run.diagnosis;
  if (!step || !rival) return null;
  const [lost, ahead] = [truth.slice(0, step), rival].map((prefix) => prefixLink(run, prefix));
  const cut =
    cause === "pruned" ? "the lowest total that was kept" : `the least promising prefix that ${verifierName(run)} read`;
  return h("p", `At step ${step}, the true prefix `, lost, " stood behind ", ahead, `, ${cut}.`);
}

function beamsTried({ beams }) {
  const outcome = (trial) => (trial.wins ? "chooses" : trial.keeps_truth ? "keeps" : "loses");
  const outcomes = beams.map((trial) => `${trial.beam_size} ${outcome(trial)} it`);
  return beams.length > 0 && hint(`Beams tried: ${outcomes.join(", ")}.`);
}

function termsTable(run) {
  const truth = run.diagnosis.path.at(-1);
  const lines = run.terms.map((term) => [capitalised(term), run.winner.terms[term], truth.terms[term]]);
  if (lines.length > 1) lines.push(["Total", run.winner.total, totalOf(truth)]);
  const [axis] = axesOf([lines.map(([, output, truly]) => output - truly)], LEAD_WIDTH);
  const row = ([title, output, truly]) =>
    tableRow([title, decimal(output), decimal(truly), bar(output - truly, axis, signed)]);
  return table(["Term", `${WINNER} Output`, `${TRUE} True`, "Output’s lead"], lines.map(row));
}

function joinsTable(run) {
  const { joins, gap, path, truth } = run.diagnosis;
  const shown = joins.filter((join) => totalOf(join) > 0).slice(0, SHOWN_JOINS);
  const rest = -gap - sum(shown.map(totalOf));
  const [axis] = axesOf([[rest, ...shown.map(totalOf)]], LEAD_WIDTH);
  const joinOf = (before, item) => {
    const tip = [before, item].filter((one) => one != null).map((one) => sentenceOf(run, one));
    const from = before == null ? "start" : nameOf(run, before);
    return h("div.join", { "data-tip": tip.join("\n") }, `${from} → ${nameOf(run, item)}`);
  };
  const line = (join) => {
    const [[mainTerm]] = Object.entries(join.terms).sort(([, a], [, b]) => b - a);
    const isOutvoted = run.winner.terms[mainTerm] < path.at(-1).terms[mainTerm]; // in all, it favours the true order
    const both = [join.after, join.truly_after].map((before) => [joinOf(before, join.item)]);
    if (join.truly_after == null) {
      const [first] = run.winner.prefix;
      both[0].unshift(joinOf(null, first));
      both[1].push(joinOf(truth[truth.indexOf(first) - 1], first));
    }
    return tableRow([...both, [mainTerm, isOutvoted && h("div.hint", "here only")], bar(totalOf(join), axis, signed)]);
  };
  const others = run.terms.includes("reread") ? "The rest, with Reread" : "The rest";
  const rows = [...shown.map(line), tableRow([others, "", "", bar(rest, axis, signed)])];
  return shown.length > 0 && table(["Wrong join", "True join", "Mostly", "Output’s lead"], rows);
}

export function verdictCard(run) {
  const { diagnosis, winner } = run;
  const isMisplaced = (item, place) => diagnosis && item !== diagnosis.truth[place];
  const isWrong = diagnosis && diagnosis.kind !== "right";
  return h(
    "section.card.verdict-card",
    { class: diagnosis ? "diagnosis" : "outcome", "data-kind": diagnosis?.kind, "aria-label": "Verdict" },
    h(
      "div",
      h("h2", diagnosis ? capitalised(diagnosis.kind) : "Output"),
      diagnosis && h("p.summary", `${KIND_MEANINGS[diagnosis.kind]} ${diagnosis.summary}`.trim()),
      orderStrip(run, `${WINNER} Output`, winner.prefix, isMisplaced),
      isWrong && orderStrip(run, `${TRUE} True`, diagnosis.truth),
      isWrong && [whereItFell(run), beamsTried(diagnosis)],
      hint(joined([optionsInWords(run), figuresOf(run)])),
      !diagnosis && hint("Give the true order to see whether the search or the model is to blame for a mistake."),
      run.notes.map(note),
    ),
    isWrong && diagnosis.gap != null && h("div", termsTable(run), diagnosis.gap < 0 && joinsTable(run)),
  );
}
