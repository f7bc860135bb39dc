// Small things that several views draw. Anything with `data-prefix` selects that prefix; `data-tip` is its tooltip.

const WINNER = "★";
const TRUE = "◆";

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const decimal = (number) => (number == null ? "–" : number.toFixed(2).replace("-0.00", "0.00").replace("-", "−"));
const signed = (number) => (number >= 0.005 ? "+" : "") + decimal(number);
const percent = (share) => `${Math.round(100 * share)}%`;

const confidenceOf = (run) => `${run.confidence < 0.01 ? "under 1%" : percent(run.confidence)} confident`;
const namesOf = (run, prefix) => prefix.map((item) => nameOf(run, item)).join(" ");
const sentenceOf = (run, item) => `${nameOf(run, item)}: ${run.items[item]}`;
const marksOf = (run, node) => (isWinner(run, node) ? WINNER : "") + (isTrue(run, node) ? TRUE : "");
const hint = (...children) => h("p", { class: "hint" }, ...children);
const smallButton = (text, onclick, attributes) =>
  h("button", { type: "button", class: "small", onclick, ...attributes }, text);

function optionsInWords(run) {
  const { method, verify, verifier, effort, beam_size, first, last, prefix, weights, pins, together } = run.options;
  const words = [
    method,
    verify ? `CoVer (${verifier})` : "no verifier",
    verify && (!beam_size || effort !== "balanced") && `${effort} effort`,
    beam_size && `beam ${beam_size}`,
    first != null && `${nameOf(run, first)} pinned first`,
    last != null && `${nameOf(run, last)} pinned last`,
    prefix?.length && `${namesOf(run, prefix)} forced`,
    ...(pins ?? []).map(([item, position]) => `${nameOf(run, item)} pinned at place ${position + 1}`),
    ...(together ?? []).map((group) => `${namesOf(run, group)} kept together`),
    ...Object.entries(weights ?? {}).map(([term, weight]) => weight !== 1 && `${term} × ${weight}`),
  ];
  return words.filter(Boolean).join(" · ");
}

function table(titles, rows) {
  const head = h(
    "tr",
    {},
    titles.map((title) => h("th", { scope: "col" }, title)),
  );
  return h("div", { class: "scroll" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows)));
}

const row = (title, cells, attributes) =>
  h(
    "tr",
    attributes,
    h("th", { scope: "row" }, title),
    cells.map((cell) => h("td", {}, cell)),
  );

function sentenceRow(run, item, attributes, remark) {
  return h(
    "li",
    { "data-item": item, ...attributes },
    h("span", { class: "name" }, nameOf(run, item)),
    h("span", { class: "text", dir: "auto" }, run.items[item]),
    remark && h("span", { class: "remark" }, remark),
  );
}

function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
