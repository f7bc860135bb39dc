// A run's charts, each with its counts.

import { h } from "../../../static/dom.js";
import { capitalised, joined } from "../../../static/format.js";
import { table, tableRow } from "../../../static/tables.js";
import { heading, hint } from "../../../static/widgets.js";
import { numberCell, numberHead } from "./figures.js";
import { loadPlotly, plot, rateText } from "./plot.js";

const ABOUT_DISTANCE = "Sentence pairs that come out reversed, as in the CoVer paper’s Figure 4.";
const ABOUT_PROPOSER =
  "The proposer’s pairs are its preferences before any search. Its confidence is on the right axis.";

function countsTable(chart) {
  const cell = ({ look, rates }, bucket) => {
    const rate = rates.find((rate) => rate.bucket === bucket);
    return numberCell(rate ? rateText(chart, look, rate) : "–");
  };
  const rows = chart.buckets.map((bucket) =>
    tableRow([capitalised(bucket), ...chart.series.map((one) => cell(one, bucket))]),
  );
  const titles = [chart.x, ...chart.series.map(({ name }) => numberHead(name))];
  return h("details", h("summary.hint", `Counts of ${chart.unit}`), table(titles, rows, chart.title));
}

/** Call `draw` once the node is in the page, and `discard` when it leaves. `saver` makes a button for a file. */
export function charts(byKey, saver) {
  const plots = [];
  const cards = Object.entries(byKey).map(([key, chart]) => {
    const section = (...content) => h("section.card.chart", { "data-chart": key }, content);
    if (!chart.series.length) return section(heading(chart.title), hint(chart.empty));
    const node = h("div.plot", { role: "img", "aria-label": `Chart: ${chart.title}. Its counts follow.` });
    const saves = ["SVG", "PDF"].map((format) =>
      saver(format, `charts/${key}.${format.toLowerCase()}`, { "aria-label": `Save ${chart.title} as ${format}` }),
    );
    const hasProposer = chart.series.some(({ look }) => look === "preferences");
    const about = key === "error_by_distance" && hint(joined([ABOUT_DISTANCE, hasProposer && ABOUT_PROPOSER], " "));
    plots.push([node, chart]);
    return section(heading(chart.title, saves), about, node, countsTable(chart));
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
