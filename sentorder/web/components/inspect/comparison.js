// A run and its what-if, side by side.

const RUN_TITLES = ["Original", "What if"];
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
  const remarkOn = (item, position) =>
    [
      run.items[item] !== original.items[item] && "edited",
      place > 0 && original.winner.prefix[position] !== item && "moved",
      diagnosis && diagnosis.truth[position] !== item && "misplaced",
    ]
      .filter(Boolean)
      .join(", ");
  const kept = (run.steps[Math.min(step, run.steps.length - 1)] ?? []).filter((node) => node.kept);
  const leaders = kept.filter((node, rank) => rank < COMPARED_PREFIXES || isTrue(run, node) || isWinner(run, node));
  return h(
    "section",
    { class: winner ? "run" : "searching", "data-kind": diagnosis?.kind },
    h("h3", {}, RUN_TITLES[place], diagnosis && h("span", { class: "kind" }, diagnosis.kind)),
    hint(optionsInWords(run)),
    winner
      ? [
          h(
            "ol",
            { class: "sentence-list" },
            winner.prefix.map((item, position) => sentenceRow(run, item, {}, remarkOn(item, position))),
          ),
          hint(
            `Total ${decimal(winner.total)} · ${confidenceOf(run)}`,
            winner.verified && ` · CoVer score ${decimal(winner.coherence)}`,
          ),
        ]
      : hint(`Placed ${run.steps.length} of ${run.items.length}.`),
    kept.length > 0 &&
      table(
        [`Leading at step ${kept[0].prefix.length}`, "Total", "CoVer"],
        leaders.map((node) =>
          row(`${namesOf(run, node.prefix)} ${marksOf(run, node)}`, [decimal(node.total), decimal(node.coherence)]),
        ),
      ),
    diagnosis && hint(diagnosis.summary),
  );
}

function comparisonView({ runs, step }) {
  if (runs.length < 2) return h("div");
  const [original, other] = runs;
  const changes = changesBetween(original, other);
  const isRescored = changes.some((change) => !change.startsWith("beam size "));
  const isSame = other.winner && leadsTo(other.winner.prefix, original.winner.prefix);
  return h(
    "div",
    { class: "comparison" },
    h(
      "p",
      { class: "changes" },
      `Changed: ${changes.join("; ") || "nothing"}. `,
      other.winner && h("b", {}, isSame ? "The output is the same." : "The output differs."),
    ),
    h(
      "div",
      { class: "side-by-side" },
      runs.map((_, place) => runColumn(runs, place, step)),
    ),
    isRescored && hint("This change alters the scoring, so compare totals only within a run."),
  );
}
