// A card for each version, with what the gate found.

import { isConfirmed } from "../../../static/confirm.js";
import { h, singleClick } from "../../../static/dom.js";
import { dateAndTime, decimal, duration, percent, plural } from "../../../static/format.js";
import { tableHead, tableRow } from "../../../static/tables.js";
import { button, hint } from "../../../static/widgets.js";
import { intervalBar, lossCurves } from "./charts.js";

const GATE_SETS = { held_out: "Held-out corrections", general: "General text" };
const MEASURES = {
  tau: { title: "Kendall’s τ", show: (value) => decimal(value, 3) },
  pmr: { title: "Exactly right", show: percent },
};

export const versionTitle = (name) => (name === "shipped" ? "the shipped model" : name);

function estimateCell(estimate, show, isChange = false) {
  const text = (value) => (isChange && value > 0 ? "+" : "") + show(value).replace("-", "−");
  const range = h("span.hint", `${text(estimate.low)} to ${text(estimate.high)}`);
  return h("td", h("strong", text(estimate.value)), " ", range);
}

function comparisonTable(version) {
  const reachOf = (measure) => {
    const changes = Object.keys(GATE_SETS).map((set) => version[set][measure].change);
    return Math.max(0.05, ...changes.flatMap(({ low, high }) => [-low, high]));
  };
  const rows = (set) =>
    Object.entries(MEASURES).map(([measure, { title, show }]) => {
      const { before, after, change } = version[set][measure];
      const estimates = [estimateCell(before, show), estimateCell(after, show), estimateCell(change, show, true)];
      return tableRow([title, ...estimates, h("td.plot", intervalBar(change, reachOf(measure)))]);
    });
  const group = ([set, title]) => {
    const count = h("span.hint", plural(version[set].passages, "passage"));
    return h("tbody", h("tr", h("th", { scope: "rowgroup", colspan: 5 }, title, " ", count)), rows(set));
  };
  const titles = ["Measure", `Before: ${version.parent}`, `After: ${version.name}`, "Change"];
  const head = tableHead([...titles, h("th.plot", { scope: "col" }, "worse · better")]);
  return h("table", head, Object.entries(GATE_SETS).map(group));
}

function gateReport(version, isOpen) {
  const shift = version.confidence_shift;
  return h(
    "details",
    { open: isOpen, id: `gate-${version.name}` },
    h("summary", { id: `summary-${version.name}` }, "Comparison and loss"),
    comparisonTable(version),
    hint(
      "τ is 1 for the right order and 0 for a random one. Under each figure is its 95% interval. " +
        "Neither model learned from these passages. ",
      Boolean(shift) &&
        `The confidence was adjusted ${shift > 0 ? "up" : "down"} to match how often ${version.name} was right.`,
    ),
    lossCurves(version),
  );
}

/** `act(route, body)` asks the server for a change. */
export function versionCard(version, isOpen, act) {
  const { name } = version;
  const failed = version.passed === false;
  const offer = (label, route, body, ...question) => {
    const press = async () =>
      (!question.length || (await isConfirmed(...question))) && act(route, { version: name, ...body });
    return button(label, singleClick(press), { id: `${route}-${name}`, "aria-label": `${label}: ${name}` });
  };
  const use = failed
    ? offer(
        "Use anyway",
        "promote",
        { force: true },
        `Use ${name} all the same?`,
        "Use it",
        "It did not pass the gate.",
      )
    : offer("Use", "promote");
  return h(
    "li",
    { class: ["card version", version.active && "active"], "data-version": name },
    h(
      "div.heading",
      h("h3", name === "shipped" ? "Shipped" : name),
      version.active && h("span.name", "Active"),
      h("span.gap"),
      !version.active && !version.problem && use,
      !version.active && name !== "shipped" && offer("Delete", "delete", {}, `Delete ${name}?`),
    ),
    version.problem && h("p.problem", version.problem),
    name === "shipped" && hint("The model that came with this release."),
    version.outdated && hint("Built on an earlier release’s model. It has not been compared with the present one."),
    "passed" in version && [
      hint(
        `${dateAndTime(version.created)} · trained from ${versionTitle(version.parent)} on ${plural(version.trained_on, "passage")}, ` +
          `${version.mistakes} with a wrong suggestion · took ${duration(version.seconds)}`,
      ),
      version.collections?.length > 0 && hint(`From the collections: ${version.collections.join(", ")}`),
      h("p.verdict", h("strong", failed ? "✕ Did not pass. " : "✓ Passed. "), version.reason),
      gateReport(version, isOpen),
    ],
  );
}
