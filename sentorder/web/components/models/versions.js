// A card for each version, with what the gate found.

const GATE_SETS = { held_out: "Held-out corrections", general: "General text" };
const MEASURES = {
  tau: { title: "Kendall’s τ", show: (value) => value.toFixed(3) },
  pmr: { title: "Exactly right", show: (value) => `${Math.round(100 * value)}%` },
};

const duration = (seconds) => (seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`);
const versionTitle = (name) => (name === "shipped" ? "the shipped model" : name);

function estimateCell(estimate, show, signed = false) {
  const text = (value) => (signed && value > 0 ? "+" : "") + show(value).replace("-", "−");
  const range = h("span", { class: "hint" }, `${text(estimate.low)} to ${text(estimate.high)}`);
  return h("td", {}, h("strong", {}, text(estimate.value)), " ", range);
}

function comparisonTable(version) {
  const reachOf = (measure) => {
    const changes = Object.keys(GATE_SETS).map((set) => version[set][measure].change);
    return Math.max(0.05, ...changes.flatMap(({ low, high }) => [-low, high]));
  };
  const rows = (set) =>
    Object.entries(MEASURES).map(([measure, { title, show }]) => {
      const { before, after, change } = version[set][measure];
      return h(
        "tr",
        {},
        h("th", { scope: "row" }, title),
        estimateCell(before, show),
        estimateCell(after, show),
        estimateCell(change, show, true),
        h("td", { class: "plot" }, intervalBar(change, reachOf(measure))),
      );
    });
  const group = ([set, title]) => {
    const count = h("span", { class: "hint" }, plural(version[set].passages, "passage"));
    return h("tbody", {}, h("tr", {}, h("th", { scope: "rowgroup", colspan: 5 }, title, " ", count)), rows(set));
  };
  const titles = ["Measure", `Before: ${version.parent}`, `After: ${version.name}`, "Change"];
  const head = titles.map((title) => h("th", { scope: "col" }, title));
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, head, h("th", { scope: "col", class: "plot" }, "worse · better"))),
    Object.entries(GATE_SETS).map(group),
  );
}

function gateReport(version, isOpen) {
  const shift = version.confidence_shift;
  return h(
    "details",
    { open: isOpen, id: `gate-${version.name}` },
    h("summary", { id: `summary-${version.name}` }, "Comparison and loss"),
    comparisonTable(version),
    h(
      "p",
      { class: "hint" },
      "τ is 1 for the right order and 0 for a random one. Under each figure is its 95% interval. " +
        "Neither model learned from these passages. ",
      shift ? `The confidence was adjusted ${shift > 0 ? "up" : "down"} to match how often ${version.name} was right.` : "",
    ),
    lossCurves(version),
  );
}

/** `act(route, body)` asks the server for a change. */
function versionCard(version, isOpen, act) {
  const { name } = version;
  const failed = version.passed === false;
  const button = (label, route, body, question) => {
    const opener = h("button", { class: "small", id: `${route}-${name}`, "aria-label": `${label}: ${name}` }, label);
    opener.onclick = () => {
      if (!question) return act(route, { version: name, ...body });
      const no = h("button", { class: "small", onclick: () => (prompt.replaceChildren(), opener.focus()) }, "No");
      const yes = h("button", { class: "small", onclick: () => act(route, { version: name, ...body }) }, "Yes");
      prompt.replaceChildren(h("div", { class: "note ask", role: "group", "aria-label": question }, question, yes, no));
      no.focus();
    };
    return opener;
  };
  const prompt = h("div");
  const use = failed
    ? button("Use anyway", "promote", { force: true }, `${name} did not pass the gate. Use it all the same?`)
    : button("Use", "promote");
  const made = () => new Date(version.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li",
    { class: `card version${version.active ? " active" : ""}`, "data-version": name },
    h(
      "div",
      { class: "heading" },
      h("h3", {}, name === "shipped" ? "Shipped" : name),
      version.active && h("span", { class: "name" }, "Active"),
      h("span", { class: "gap" }),
      !version.active && !version.problem && use,
      !version.active && name !== "shipped" && button("Delete", "delete", {}, `Delete ${name} for good?`),
    ),
    prompt,
    version.problem && h("p", { class: "problem" }, version.problem),
    name === "shipped" && h("p", { class: "hint" }, "The model that came with this release."),
    version.outdated &&
      h("p", { class: "hint" }, "Built on an earlier release’s model. It has not been compared with the present one."),
    "passed" in version && [
      h(
        "p",
        { class: "hint" },
        `${made()} · trained from ${versionTitle(version.parent)} on ${plural(version.trained_on, "passage")}, ` +
          `${version.mistakes} with a wrong suggestion · took ${duration(version.seconds)}`,
      ),
      h("p", { class: "verdict" }, h("strong", {}, failed ? "✕ Did not pass. " : "✓ Passed. "), version.reason),
      gateReport(version, isOpen),
    ],
  );
}
