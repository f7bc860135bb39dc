// A run's Acc, τ and PMR beside its baseline's, and the paired test of the difference.

const FEW_DOCUMENTS = 30;

const ownSeries = (figures) => (figures.options.verify ? "verified" : "unverified");

/** The baseline is another run if one is chosen, or else the same run without CoVer. */
function scores(number, figures, other) {
  const metrics = Object.keys(METRIC_NAMES);
  const row = (title, detail, cells) =>
    h("tr", {}, h("th", { scope: "row", class: "wide" }, title, h("span", { class: "hint" }, detail)), cells);
  const systemRow = (title, { documents, intervals }, series) =>
    row(
      title,
      counted(documents, "document"),
      metrics.map((name) => estimateCell(name, intervals[series][name])),
    );

  const rows = [systemRow(`Run ${number}: ${systemName(figures.options)}`, figures, ownSeries(figures))];
  let [gain, paired] = [figures.cover_gain, figures.documents];
  if (other) {
    ({ gain, documents: paired } = figures.comparison);
    rows.push(systemRow(`Run ${figures.comparison.baseline}: ${systemName(other.options)}`, other, ownSeries(other)));
  } else if (gain) rows.push(systemRow("The same without CoVer", figures, "unverified"));

  if (gain) {
    const signed = (name) => (gain[name].value > 0 ? "+" : "") + metricText(name, gain[name].value);
    const test = ({ p, better, worse }) =>
      h(
        "td",
        { class: "number" },
        h("b", {}, p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`),
        h("span", { class: "hint" }, `${whole(better)} better, ${whole(worse)} worse`),
      );
    const clear = metrics.filter((name) => gain[name].p < 0.05).map((name) => METRIC_NAMES[name]);
    rows.push(
      row(
        "Difference",
        `on the ${counted(paired, "document")} in both`,
        metrics.map((name) => estimateCell(name, gain[name], signed(name))),
      ),
      row(
        "Paired test",
        clear.length ? `p is under 0.05 for ${clear.join(", ")}` : "within the noise",
        metrics.map((name) => test(gain[name])),
      ),
    );
  }
  const notes = [
    other && !gain && "These runs have no document in common, so there is no paired test.",
    figures.documents < FEW_DOCUMENTS &&
      `With under ${FEW_DOCUMENTS} documents, the intervals are rough and may be too narrow.`,
    figures.too_short + figures.too_long > 0 &&
      `Left out: ${counted(figures.too_short, "document")} of one sentence or none, ${whole(figures.too_long)} past the limits.`,
  ];
  return h(
    "div",
    { class: "scores" },
    scrollingTable("Metrics", ["System", ...["Acc, %", "τ", "PMR, %"].map(numberHead)], h("tbody", {}, rows)),
    h(
      "p",
      { class: "hint" },
      "Acc is the share of sentences in the right place, τ is Kendall’s rank correlation, and PMR is the share of documents that are exactly right. Under each is its 95% interval.",
    ),
    notes.map((note) => note && h("p", { class: "note" }, note)),
  );
}
