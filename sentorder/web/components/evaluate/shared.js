// What the parts of /evaluate share: the routes, the names of things, and number formats.

const API = "/api/evaluate";
const METHOD_NAMES = { joint: "Joint", btsort: "B-TSort", berson: "BERSON", slm: "SLM" };
const VERIFIER_NAMES = { lm: "CoVer, language model", encoder: "CoVer, encoder" };
const METRIC_NAMES = { acc: "Acc", tau: "τ", pmr: "PMR" };

const answerOf = async (route, ...request) => (await ask(`evaluate/${route}`, ...request)).json();

/** Kept while the tab is open, so that Back from a failure returns to the same view. */
const remembered = {
  get: (key) => JSON.parse(sessionStorage.getItem(`sentorder.evaluate.${key}`)),
  set: (key, value) => sessionStorage.setItem(`sentorder.evaluate.${key}`, JSON.stringify(value)),
};

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const whole = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const fixed = (value, digits) =>
  value
    .toFixed(digits)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
const metricText = (name, value) => (name === "tau" ? fixed(value, 3) : fixed(100 * value, 1));
const rangeText = (name, { low, high }) => `${metricText(name, low)} to ${metricText(name, high)}`;

function systemName({ method, verify, verifier, effort, beam_size: beam }) {
  const cover = verify ? ` + CoVer${verifier === "lm" ? "" : ` (${verifier})`}` : " alone";
  const parts = [(METHOD_NAMES[method] ?? method) + cover, effort !== "balanced" && effort, beam && `beam ${beam}`];
  return parts.filter(Boolean).join(", ");
}

/** A metric over its interval. */
const estimateCell = (name, estimate, text = metricText(name, estimate.value)) =>
  h(
    "td",
    { class: "number", "data-metric": name, "data-label": METRIC_NAMES[name] },
    h("b", {}, text),
    h("span", { class: "hint" }, rangeText(name, estimate)),
  );

const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

function choice(label, attributes, options) {
  const nodes = options.map(([value, text]) => h("option", { value }, text));
  return field(label, h("select", { ...attributes, "aria-label": label }, nodes));
}

/** A table that scrolls sideways on a phone. A title is text, or a heading cell. */
function scrollingTable(label, titles, body) {
  const heads = titles.map((title) => (typeof title === "string" ? h("th", { scope: "col" }, title) : title));
  const table = h("table", {}, h("thead", {}, h("tr", {}, heads)), body);
  return h("div", { class: "scrolls", tabindex: 0, role: "region", "aria-label": label }, table);
}

const numberHead = (title) => h("th", { scope: "col", class: "number" }, title);
