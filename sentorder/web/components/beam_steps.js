// The search's trace, a step at a time, folded away.

const TERM_TITLES = { proposer: "Proposer", likelihood: "Likelihood", graph: "Graph" };

function beamSteps(result, inspectButton) {
  const { steps } = result.trace;
  const tabs = steps.map((_, index) =>
    h("button", { class: "small", "aria-label": `Step ${index + 1}`, onclick: () => show(index) }, index + 1),
  );
  const body = h("div", { class: "table-scroll", tabindex: 0, role: "region", "aria-label": "Candidates" });
  const number = (value) => h("td", {}, value == null ? "–" : value.toFixed(2).replace("-0.00", "0.00"));

  function drawCandidate(candidate, terms) {
    const isWinner = candidate.prefix.every((item, place) => item === result.order[place]);
    const fate = candidate.kept ? (isWinner ? "kept ★" : "kept") : candidate.verified ? "pruned" : "not verified";
    const names = candidate.prefix.map((item) => nameOf(result, item));
    return h(
      "tr",
      { class: candidate.kept ? (isWinner ? "winner" : "kept") : "pruned" },
      h("th", { scope: "row", title: result.items[candidate.prefix.at(-1)] }, names.join(" ")),
      h("td", { class: "cover" }, candidate.verified ? candidate.coherence.toFixed(2) : "–"),
      terms.map((term) => number(candidate.terms[term])),
      number(candidate.verified ? candidate.total : null),
      h("td", {}, fate),
    );
  }

  function show(index, showAll = false) {
    const { candidates } = steps[index];
    const shown = showAll ? candidates : candidates.filter((candidate) => candidate.kept || candidate.verified);
    const hidden = candidates.length - shown.length;
    const terms = Object.keys(TERM_TITLES);
    const titles = ["Order so far", "CoVer", ...terms.map((term) => TERM_TITLES[term]), "Total", "Fate"];
    tabs.forEach((tab, place) => tab.setAttribute("aria-pressed", place === index));
    body.replaceChildren(
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, titles.map((title) => h("th", { scope: "col" }, title)))),
        h("tbody", {}, shown.map((candidate) => drawCandidate(candidate, terms))),
      ),
    );
    if (hidden)
      body.append(h("button", { class: "small", onclick: () => show(index, true) }, `Show ${hidden} not verified`));
  }

  show(0);
  return h(
    "details",
    { class: "steps" },
    h("summary", {}, "How the search found it"),
    h(
      "p",
      { class: "hint" },
      "Each step adds one sentence. The proposer suggests it, and CoVer reads the most promising orders and adds " +
        "its own terms. ",
      "The highest total at the last step wins. ★ leads to the answer.",
    ),
    h("div", { class: "tabs" }, h("span", { class: "hint" }, "Step"), tabs),
    body,
    inspectButton,
  );
}
