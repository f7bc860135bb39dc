// A run's charts, each with its counts.

import { h } from "../../../static/dom.js";
import { capitalised } from "../../../static/format.js";
import { table, tableRow } from "../../../static/tables.js";
import { button, heading, hint } from "../../../static/widgets.js";
import { numberCell, numberHead, ownSeries } from "./figures.js";
import { bucketsOf, loadPlotly, plot, rateText } from "./plot.js";

const CHARTS = {
  error_by_distance: {
    title: "Error by distance",
    lines: true,
    x: "Distance in the true order",
    y: "Pairs the wrong way round",
    unit: "pairs",
    about:
      "Sentence pairs that come out reversed, as in the CoVer paper’s Figure 4. The proposer’s pairs are its preferences before any search. Its confidence is on the right axis.",
  },
  error_by_position: {
    title: "Error by position",
    lines: true,
    x: "True position",
    y: "Sentences misplaced",
    unit: "sentences",
  },
  first_and_last: { title: "First and last sentence", x: "Sentence", y: "Right", unit: "documents" },
  pmr_by_length: { title: "PMR by length", x: "Sentences in the document", y: "PMR", unit: "documents" },
  tau_by_length: { title: "τ by length", x: "Sentences in the document", y: "Mean τ", unit: "documents", isMean: true },
  verdicts: {
    title: "Search and model errors",
    x: "Verdict",
    y: "Share of failures",
    unit: "failures",
    empty: "No document is wrong.",
  },
  pmr_by_beam_size: {
    title: "PMR by beam size",
    lines: true,
    x: "Beam size",
    y: "PMR",
    unit: "documents",
    empty: "Only one beam was tried. For this chart, start a run with “Also try beams”.",
  },
};
const SERIES_NAMES = {
  verified: "With CoVer",
  unverified: "Without CoVer",
  preferences: "Proposer’s pairs",
  confidence: "Proposer’s confidence",
};

function seriesOf(key, figures, other) {
  const own = { ...figures.analyses[key] };
  if (key === "error_by_distance") own.confidence = figures.analyses.confidence_by_distance.preferences;
  const series = Object.entries(own).map(([look, rates]) => ({ look, rates, name: SERIES_NAMES[look] }));
  const baseline = other?.analyses[key][ownSeries(other)];
  if (other) series.push({ look: "baseline", rates: baseline, name: `Run ${figures.comparison.baseline}` });
  return series.filter(({ rates }) => rates.length);
}

function countsTable(chart, series) {
  const cell = ({ look, rates }, bucket) => {
    const rate = rates.find((rate) => rate.bucket === bucket);
    return numberCell(rate ? rateText(chart, look, rate) : "–");
  };
  const rows = bucketsOf(series).map((bucket) =>
    tableRow([capitalised(bucket), ...series.map((one) => cell(one, bucket))]),
  );
  const titles = [chart.x, ...series.map(({ name }) => numberHead(name))];
  return h("details", h("summary.hint", `Counts of ${chart.unit}`), table(titles, rows, chart.title));
}

/** Call `draw` once the node is in the page, and `discard` when it leaves. */
export function charts(number, figures, other) {
  const plots = [];
  const cards = Object.entries(CHARTS).map(([key, chart]) => {
    const series = seriesOf(key, figures, other);
    const section = (...content) => h("section.card.chart", { "data-chart": key }, content);
    if (!series.length) return section(heading(chart.title), hint(chart.empty));
    const node = h("div.plot", { role: "img", "aria-label": `Chart: ${chart.title}. Its counts follow.` });
    const file = { format: "svg", filename: `run-${number}-${key}`, width: 720, height: 400 };
    const save = button("SVG", () => Plotly.downloadImage(node, file), { "aria-label": `Save ${chart.title} as SVG` });
    plots.push([node, chart, series]);
    return section(heading(chart.title, save), chart.about && hint(chart.about), node, countsTable(chart, series));
  });
  return {
    node: h("div.charts", cards),
    async draw() {
      await loadPlotly();
      for (const parts of plots) if (parts[0].isConnected) await plot(...parts);
    },
    discard: () => plots.forEach(([node]) => node.data && Plotly.purge(node)),
  };
}
