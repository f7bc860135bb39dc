// The Plotly charts, each with its counts. No text of a user's goes to Plotly, which would read it as markup.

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

// Besides its colour in a light and a dark page, each series has a dash, a marker and a hatching of its own.
const LOOKS = {
  verified: { colours: ["#0f766e", "#2dd4bf"], dash: "solid", symbol: "circle", hatch: "" },
  unverified: { colours: ["#b45309", "#fbbf24"], dash: "dash", symbol: "square", hatch: "/" },
  baseline: { colours: ["#6d28d9", "#c4b5fd"], dash: "longdashdot", symbol: "diamond", hatch: "." },
  preferences: { colours: ["#1d4ed8", "#93c5fd"], dash: "dashdot", symbol: "triangle-up" },
  confidence: { colours: ["#57534e", "#d6d3d1"], dash: "dot", symbol: "x" },
};
const SERIES_NAMES = {
  verified: "With CoVer",
  unverified: "Without CoVer",
  preferences: "Proposer’s pairs",
  confidence: "Proposer’s confidence",
};

let plotlyLoaded;
const loadPlotly = () =>
  (plotlyLoaded ??= new Promise((resolve, reject) => {
    const onerror = () => {
      plotlyLoaded = null;
      reject(new Error("The charts’ script did not load. Reload the page."));
    };
    document.head.append(h("script", { src: `${API}/plotly.js`, onload: resolve, onerror }));
  }));

function seriesOf(key, figures, other) {
  const own = { ...figures.analyses[key] };
  if (key === "error_by_distance") own.confidence = figures.analyses.confidence_by_distance.preferences;
  const series = Object.entries(own).map(([look, rates]) => ({ look, rates, name: SERIES_NAMES[look] }));
  if (other)
    series.push({
      look: "baseline",
      rates: other.analyses[key][ownSeries(other)],
      name: `Run ${figures.comparison.baseline}`,
    });
  return series.filter(({ rates }) => rates.length);
}

function bucketsOf(series) {
  const buckets = [...new Set(series.flatMap(({ rates }) => rates.map((rate) => rate.bucket)))];
  return buckets.sort((a, b) => parseInt(a) - parseInt(b) || 0);
}

function rateText(chart, look, { value, count, total }) {
  const shown = chart.isMean ? fixed(value, 3) : `${fixed(100 * value, 1)}%`;
  return chart.isMean || look === "confidence"
    ? `${shown} (mean of ${whole(total)})`
    : `${shown} (${whole(count)} of ${whole(total)})`;
}

function traceOf(chart, { look, rates, name }, buckets, isDark) {
  const { colours, dash, symbol, hatch } = LOOKS[look];
  const color = colours[Number(isDark)];
  const trace = {
    name,
    x: rates.map((rate) => buckets.indexOf(rate.bucket)), // Plotly confuses a category "2" with place 2
    y: rates.map((rate) => rate.value),
    hovertext: rates.map((rate) => `${name}: ${rateText(chart, look, rate)}`),
    hoverinfo: "text",
    cliponaxis: false,
  };
  if (chart.lines)
    return {
      ...trace,
      type: "scatter",
      mode: "lines+markers",
      line: { color, dash },
      marker: { color, symbol, size: 8 },
      yaxis: look === "confidence" ? "y2" : "y",
    };
  // The n under the axis is the run's own, so another run's counts bring theirs.
  const count = (rate) => whole(rate.count) + (look === "baseline" ? `/${whole(rate.total)}` : "");
  const text = rates.map((rate) => (chart.isMean ? fixed(rate.value, 2) : count(rate)));
  return {
    ...trace,
    type: "bar",
    text,
    textposition: "outside",
    marker: {
      color,
      pattern: { shape: hatch, fgcolor: isDark ? "#1c1917" : "#fff", fillmode: "overlay", fgopacity: 0.7 },
    },
  };
}

function plot(node, chart, series) {
  const style = getComputedStyle(node);
  const [ink, line, card] = [style.color, style.getPropertyValue("--line"), style.getPropertyValue("--card")];
  const buckets = bucketsOf(series);
  const ticktext = buckets.map((bucket) => {
    const rate = series[0].rates.find((rate) => rate.bucket === bucket);
    return (
      capitalised(bucket).replace(" ", "<br>") +
      (rate ? `<br><span style="font-size:10px">n=${whole(rate.total)}</span>` : "")
    );
  });
  const axis = (text) => ({
    title: { text, standoff: 8 },
    automargin: true,
    fixedrange: true,
    gridcolor: line,
    zerolinecolor: line,
  });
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
    yaxis: { ...axis(chart.y), rangemode: "tozero", tickformat: chart.isMean ? ".1f" : "~%" },
  };
  if (series.some(({ look }) => look === "confidence"))
    layout.yaxis2 = {
      ...axis("Confidence"),
      overlaying: "y",
      side: "right",
      range: [0.5, 1],
      tickmode: "auto",
      tickformat: ".0%",
      showgrid: false,
    };
  const traces = series.map((one) => traceOf(chart, one, buckets, document.body.classList.contains("dark")));
  return Plotly.react(node, traces, layout, { responsive: true, displayModeBar: false });
}

function countsTable(chart, series) {
  const cell = ({ look, rates }, bucket) => {
    const rate = rates.find((rate) => rate.bucket === bucket);
    return h("td", { class: "number" }, rate ? rateText(chart, look, rate) : "–");
  };
  const rows = bucketsOf(series).map((bucket) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, capitalised(bucket)),
      series.map((one) => cell(one, bucket)),
    ),
  );
  const titles = [chart.x, ...series.map(({ name }) => numberHead(name))];
  return h(
    "details",
    {},
    h("summary", { class: "hint" }, `Counts of ${chart.unit}`),
    scrollingTable(chart.title, titles, h("tbody", {}, rows)),
  );
}

/** Call `draw` once the node is in the page, and `discard` when it leaves. */
function charts(number, figures, other) {
  const plots = [];
  const cards = Object.entries(CHARTS).map(([key, chart]) => {
    const series = seriesOf(key, figures, other);
    const heading = h("div", { class: "heading" }, h("h2", {}, chart.title));
    const card = h("section", { class: "card chart", "data-chart": key }, heading);
    if (!series.length) card.append(h("p", { class: "hint" }, chart.empty));
    else {
      const node = h("div", { class: "plot", role: "img", "aria-label": `Chart: ${chart.title}. Its counts follow.` });
      const save = () =>
        Plotly.downloadImage(node, { format: "svg", filename: `run-${number}-${key}`, width: 720, height: 400 });
      heading.append(h("button", { class: "small", "aria-label": `Save ${chart.title} as SVG`, onclick: save }, "SVG"));
      card.append(
        ...[chart.about && h("p", { class: "hint" }, chart.about), node, countsTable(chart, series)].filter(Boolean),
      );
      plots.push([node, chart, series]);
    }
    return card;
  });
  return {
    node: h("div", { class: "charts" }, cards),
    async draw() {
      await loadPlotly();
      for (const parts of plots) if (parts[0].isConnected) await plot(...parts);
    },
    discard: () => plots.forEach(([node]) => node.data && Plotly.purge(node)),
  };
}
