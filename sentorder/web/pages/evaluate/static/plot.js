// One chart, drawn by Plotly. It reads text as markup, so a system's name is escaped.

import { h } from "../../../static/dom.js";
import { capitalised, decimal, whole } from "../../../static/format.js";
import { API } from "./client.js";

// Besides its colour in a light and a dark page, each series has a dash, a marker and a hatching of its own.
const LOOKS = {
  verified: { colours: ["#0f766e", "#2dd4bf"], dash: "solid", symbol: "circle", hatch: "" },
  unverified: { colours: ["#b45309", "#fbbf24"], dash: "dash", symbol: "square", hatch: "/" },
  baseline: { colours: ["#6d28d9", "#c4b5fd"], dash: "longdashdot", symbol: "diamond", hatch: "." },
  preferences: { colours: ["#1d4ed8", "#93c5fd"], dash: "dashdot", symbol: "triangle-up" },
  confidence: { colours: ["#57534e", "#d6d3d1"], dash: "dot", symbol: "x" },
};

let plotlyLoaded;

export const loadPlotly = () =>
  (plotlyLoaded ??= new Promise((resolve, reject) => {
    const onerror = () => {
      plotlyLoaded = null;
      reject(new Error("The charts’ script did not load. Reload the page."));
    };
    document.head.append(h("script", { src: `${API}/plotly.js`, onload: resolve, onerror }));
  }));

const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export function rateText(chart, look, { value, count, total }) {
  const shown = chart.is_mean ? decimal(value, 3) : `${decimal(100 * value, 1)}%`;
  return chart.is_mean || look === "confidence"
    ? `${shown} (mean of ${whole(total)})`
    : `${shown} (${whole(count)} of ${whole(total)})`;
}

function traceOf(chart, { look, rates, name }, buckets, isDark) {
  const { colours, dash, symbol, hatch } = LOOKS[look === "predictions" ? "verified" : look];
  const color = colours[Number(isDark)];
  const trace = {
    name: asText(name),
    x: rates.map((rate) => buckets.indexOf(rate.bucket)), // Plotly confuses a category "2" with place 2
    y: rates.map((rate) => rate.value),
    hovertext: rates.map((rate) => `${asText(name)}: ${rateText(chart, look, rate)}`),
    hoverinfo: "text",
    cliponaxis: false,
  };
  const [marker, yaxis] = [{ color, symbol, size: 8 }, look === "confidence" ? "y2" : "y"];
  if (chart.lines) return { ...trace, type: "scatter", mode: "lines+markers", line: { color, dash }, marker, yaxis };
  // The n under the axis is the run's own, so another run's counts bring theirs where it differs.
  const isOwn = (rate) => chart.series[0].rates.some((own) => own.bucket === rate.bucket && own.total === rate.total);
  const count = (rate) => whole(rate.count) + (isOwn(rate) ? "" : `/${whole(rate.total)}`);
  const text = rates.map((rate) => (chart.is_mean ? decimal(rate.value, 2) : count(rate)));
  const pattern = { shape: hatch, fgcolor: isDark ? "#1c1917" : "#fff", fillmode: "overlay", fgopacity: 0.7 };
  return { ...trace, type: "bar", text, textposition: "outside", marker: { color, pattern } };
}

export function plot(node, chart) {
  const { series, buckets } = chart;
  const style = getComputedStyle(node);
  const [ink, line, card] = [style.color, style.getPropertyValue("--line"), style.getPropertyValue("--card")];
  const ticktext = buckets.map((bucket) => {
    const rate = series[0].rates.find((rate) => rate.bucket === bucket);
    const count = rate ? `<br><span style="font-size:10px">n=${whole(rate.total)}</span>` : "";
    return capitalised(bucket).replace(" ", "<br>") + count;
  });
  const fixed = { automargin: true, fixedrange: true, gridcolor: line, zerolinecolor: line };
  const axis = (text) => ({ title: { text, standoff: 8 }, ...fixed });
  const layout = {
    font: { family: style.fontFamily, color: ink, size: 12 },
    paper_bgcolor: card,
    plot_bgcolor: card,
    margin: { l: 8, r: 8, t: 8, b: 8 },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1.08, yanchor: "bottom", itemwidth: chart.lines ? 44 : 30 },
    hovermode: "x unified",
    hoverlabel: { bgcolor: card },
    xaxis: {
      ...axis(chart.x),
      range: [-0.5, buckets.length - 0.5],
      zeroline: false,
      ticklabelstandoff: 6,
      tickvals: buckets.map((_, place) => place),
      ticktext,
      tickangle: 0,
      showgrid: false,
    },
    yaxis: { ...axis(chart.y), rangemode: "tozero", tickformat: chart.is_mean ? ".1f" : "~%" },
  };
  const right = {
    overlaying: "y",
    side: "right",
    range: [0.5, 1],
    tickmode: "auto",
    tickformat: ".0%",
    showgrid: false,
  };
  if (series.some(({ look }) => look === "confidence")) layout.yaxis2 = { ...axis("Confidence"), ...right };
  const traces = series.map((one) => traceOf(chart, one, buckets, document.body.classList.contains("dark")));
  return Plotly.react(node, traces, layout, { responsive: true, displayModeBar: false });
}
