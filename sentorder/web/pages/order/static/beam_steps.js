// The search's trace, a step at a time, folded away.

import { fill, h } from "../../../static/dom.js";
import { capitalised, decimal } from "../../../static/format.js";
import { leadsTo, namesOf } from "../../../static/sentences.js";
import { table, tableRow } from "../../../static/tables.js";
import { button, fold, hint } from "../../../static/widgets.js";

export function beamSteps(result, inspectButton) {
  const { steps } = result.trace;
  const tabs = steps.map((_, index) => button(index + 1, () => show(index), { "aria-label": `Step ${index + 1}` }));
  const body = h("div");

  function drawCandidate(candidate, terms) {
    const isWinner = leadsTo(candidate.prefix, result.order);
    const fate = candidate.kept ? (isWinner ? "kept ★" : "kept") : candidate.verified ? "pruned" : "not verified";
    const cells = [
      h("th", { scope: "row", title: result.items[candidate.prefix.at(-1)] }, namesOf(result, candidate.prefix)),
      h("td.cover", decimal(candidate.verified ? candidate.coherence : null)),
      ...terms.map((term) => decimal(candidate.terms[term])),
      decimal(candidate.verified ? candidate.total : null),
      fate,
    ];
    return tableRow(cells, { class: candidate.kept ? isWinner && "winner" : "pruned" });
  }

  function show(index, showAll = false) {
    const { candidates } = steps[index];
    const shown = showAll ? candidates : candidates.filter((candidate) => candidate.kept || candidate.verified);
    const hidden = candidates.length - shown.length;
    const terms = Object.keys(candidates[0].terms);
    const titles = ["Order so far", "CoVer", ...terms.map(capitalised), "Total", "Fate"];
    tabs.forEach((tab, place) => tab.setAttribute("aria-pressed", place === index));
    const more = hidden && button(`Show ${hidden} not verified`, () => show(index, true));
    const rows = shown.map((candidate) => drawCandidate(candidate, terms));
    fill(body, table(titles, rows, "Candidates"), more);
  }

  show(0);
  return fold(
    { class: "steps" },
    "How the search found it",
    hint(
      "Each step adds one sentence. The proposer suggests it, and CoVer reads the most promising orders and adds " +
        "its own terms. ",
      "reread" in steps.at(-1).candidates[0].terms && "In a close finish, the proposer rereads the best orders. ",
      "The highest total at the last step wins. ★ leads to the answer.",
    ),
    h("div.tabs", h("span.hint", "Step"), tabs),
    body,
    inspectButton,
  );
}
