// A run and its what-if, side by side.

import { h } from "../../../static/dom.js";
import { decimal, joined } from "../../../static/format.js";
import { leadsTo, namesOf } from "../../../static/sentences.js";
import { table, tableRow } from "../../../static/tables.js";
import { hint } from "../../../static/widgets.js";
import { figuresOf, marksOf, optionsInWords, sentenceList } from "./pieces.js";
import { hasCover, isScored, isTrue, isWinner } from "./runs.js";

export const RUN_TITLES = ["Original", "What if"];
const COMPARED_PREFIXES = 4;

function changesBetween(original, other) {
  const changes = [];
  const compare = (name, describe) => {
    const [was, is] = [original, other].map((run) => describe(run.options, run));
    if (was !== is) changes.push(`${name} ${was} → ${is}`);
  };
  compare("method", ({ method }) => method);
  compare("verifier", ({ verify, verifier }) => (verify ? verifier : "none"));
  compare("effort", ({ effort }) => effort);
  compare("beam size", ({ beam_size }) => beam_size ?? "auto");
  compare("forced prefix", ({ prefix }, run) => namesOf(run, prefix ?? []) || "none");
  for (const term of new Set([original, other].flatMap((run) => Object.keys(run.options.weights ?? {}))))
    compare(`${term} weight`, ({ weights }) => weights?.[term] ?? 1);
  const edited = [...original.items.keys()].filter((item) => original.items[item] !== other.items[item]);
  if (edited.length) changes.push(`edited ${namesOf(original, edited)}`);
  return changes;
}

function runColumn(runs, place, step) {
  const [run, original] = [runs[place], runs[0]];
  const { winner, diagnosis } = run;
  const remarkOn = (item, position) => {
    const edited = run.items[item] !== original.items[item] && "edited";
    const moved = place > 0 && original.winner.prefix[position] !== item && "moved";
    return joined([edited, moved, diagnosis && diagnosis.truth[position] !== item && "misplaced"], ", ");
  };
  const kept = (run.steps[Math.min(step, run.steps.length - 1)] ?? []).filter((node) => node.kept);
  const leaders = kept.filter((node, rank) => rank < COMPARED_PREFIXES || isTrue(run, node) || isWinner(run, node));
  const cells = (title, total, cover) => [title, total, ...(hasCover(run) ? [cover] : [])];
  const leader = (node) => {
    const total = decimal(isScored(run, node) ? node.total : null);
    return tableRow(cells(`${namesOf(run, node.prefix)} ${marksOf(run, node)}`, total, decimal(node.coherence)));
  };
  return h(
    "section",
    { class: winner ? "run" : "searching", "data-kind": diagnosis?.kind },
    h("h3", RUN_TITLES[place], diagnosis && h("span.kind", diagnosis.kind)),
    hint(optionsInWords(run)),
    winner && sentenceList("ol", run, winner.prefix, null, remarkOn),
    hint(
      winner
        ? joined([`Total ${decimal(winner.total)}`, figuresOf(run)])
        : `Placed ${run.steps.length} of ${run.items.length}.`,
    ),
    kept.length > 0 && table(cells(`Leading at step ${kept[0].prefix.length}`, "Total", "CoVer"), leaders.map(leader)),
    diagnosis && hint(diagnosis.summary),
  );
}

export function comparisonView({ runs, step }) {
  if (runs.length < 2) return h("div");
  const [original, other] = runs;
  const changes = changesBetween(original, other);
  const isRescored = changes.some((change) => !change.startsWith("beam size "));
  const isSame = other.winner && leadsTo(other.winner.prefix, original.winner.prefix);
  const outcome = other.winner && h("b", isSame ? "The output is the same." : "The output differs.");
  return h(
    "div.comparison",
    h("p.changes", `Changed: ${changes.join("; ") || "nothing"}. `, outcome),
    h("div.side-by-side", runColumn(runs, 0, step), runColumn(runs, 1, step)),
    isRescored && hint("This change alters the scoring, so compare totals only within a run."),
  );
}
