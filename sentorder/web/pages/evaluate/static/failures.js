// A run's documents, at first only its failures, to sort, filter and open in /inspect.

import { h } from "../../../static/dom.js";
import { field, input, select } from "../../../static/fields.js";
import { capitalised, chance, decimal, whole } from "../../../static/format.js";
import { handOver } from "../../../static/hand_over.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { table, tableRow } from "../../../static/tables.js";
import { actions, button, fold, hint } from "../../../static/widgets.js";
import { numberCell } from "./figures.js";

const PAGE_ROWS = 25;
const COLUMNS = {
  id: "Document",
  length: "Sentences",
  tau: "τ",
  verdict: "Verdict",
  cover: "CoVer",
  confidence: "Confidence",
};
const NUMBER_COLUMNS = ["length", "tau", "confidence"];
const SEARCH_COLUMNS = ["verdict", "cover", "confidence"]; // which predictions lack

const LONGEST_ORDERED = 50; // sentences, by the models. Predictions may have more

/** The output, with each sentence numbered by its true position. */
const predicted = (row) =>
  h(
    "ol.predicted",
    row.places.map((place) => h("li", { value: place }, row.sentences[place - 1])),
  );

export function failures(run, figures, documents) {
  const { predictions, verifier } = figures;
  const columns = Object.entries({ ...COLUMNS, cover: verifier }).filter(
    ([column]) => !(predictions && SEARCH_COLUMNS.includes(column)),
  );
  const effects = { mended: `${verifier} mended it`, broke: `${verifier} broke it` };
  const key = `evaluate.${run}.${figures.started}.${figures.where}`;
  const view = { sort: "tau", descending: false, page: 0, filters: {}, ...readTab(key) };
  const kinds = [...new Set(documents.map((row) => row.verdict))].sort();
  const tally = (text, test) => `${text} (${whole(documents.filter(test).length)})`;
  const number = (label, name, limits) => field(label, input("number", { name, ...limits }));
  const menu = (label, attributes, options) => field(label, select(options, null, attributes));
  const form = h(
    "form.fields",
    { oninput: filter, onsubmit: (event) => event.preventDefault() },
    menu("Verdict", { name: "verdict" }, [
      ["wrong", tally("Any failure", (row) => row.verdict !== "right")],
      ...kinds
        .filter((kind) => kind !== "wrong")
        .map((kind) => [kind, tally(capitalised(kind), (row) => row.verdict === kind)]),
      ["", tally("All documents", () => true)],
    ]),
    !predictions &&
      menu(`${verifier}’s effect`, { name: "cover", disabled: !figures.options.verify }, [
        ["", "Any"],
        ...Object.entries(effects).map(([effect, text]) => [effect, tally(text, (row) => row.cover === effect)]),
      ]),
    number("τ at most", "tau", { min: -1, max: 1, step: "any" }),
    number("Sentences, from", "shortest", { min: 2 }),
    number("Sentences, to", "longest", { min: 2 }),
    field("Text or id", input("search", { name: "text" })),
  );
  for (const [name, value] of Object.entries(view.filters)) form.elements[name].value = value;

  const heads = columns.map(([column, title]) => {
    const sort = () => change({ sort: column, descending: view.sort === column && !view.descending, page: 0 });
    const attributes = { scope: "col", "data-column": column, class: NUMBER_COLUMNS.includes(column) && "number" };
    return h("th", attributes, h("button.sort", { onclick: sort }, title));
  });
  const body = h("tbody");
  const status = h("span.hint", { role: "status" });
  const turn = (text, by) => button(text, () => change({ page: view.page + by }));
  const [previous, next] = [turn("Previous", -1), turn("Next", 1)];

  function filter(event) {
    if (event.target.name === "cover" && event.target.value) form.elements.verdict.value = ""; // a mended one is no failure
    change({ filters: Object.fromEntries(new FormData(form)), page: 0 });
  }

  function passes(row) {
    const { verdict = "wrong", cover, tau, shortest, longest, text } = view.filters;
    return (
      (!verdict || (verdict === "wrong" ? row.verdict !== "right" : row.verdict === verdict)) &&
      (!cover || row.cover === cover) &&
      (!tau || row.tau <= Number(tau) + 1e-9) &&
      row.length >= (shortest || 0) &&
      row.length <= (longest || Infinity) &&
      (!text || [row.id, ...row.sentences].some((part) => part.toLowerCase().includes(text.toLowerCase())))
    );
  }

  const collator = new Intl.Collator("en", { numeric: true });
  const compare = ({ [view.sort]: a }, { [view.sort]: b }) =>
    (NUMBER_COLUMNS.includes(view.sort) ? a - b : !a - !b || collator.compare(a, b)) * (view.descending ? -1 : 1);

  function drawRow(row) {
    // No link does this, since one that is opened in a new tab would not bring this tab's storage along.
    const open = () => handOver("inspect", { items: row.items, truth: row.truth, options: figures.options });
    const isLong = row.length > LONGEST_ORDERED;
    const number = (place, index) => [" ", h(place === index + 1 ? "span" : "mark", place)];
    const places = [row.places.slice(0, LONGEST_ORDERED).map(number), isLong && " …"];
    const first = predictions
      ? fold({}, row.sentences[0], predicted(row), !isLong && button("Inspect the app’s own order", open))
      : h("button.open", { title: row.sentences.join("\n") }, row.sentences[0]);
    const several = row.also.length > 0 && ` · nearest of ${row.also.length + 1} right orders`;
    const cells = [
      h("th.wide", { scope: "row" }, first, h("span.hint.places", `${row.id} ·`, places, several)),
      numberCell(row.length),
      numberCell(decimal(row.tau)),
    ];
    if (predictions) return tableRow(cells);
    const effect = row.cover ? `${capitalised(row.cover)} it` : "–";
    return tableRow([...cells, capitalised(row.verdict), effect, numberCell(chance(row.confidence))], {
      onclick: open,
    });
  }

  function change(changes) {
    writeTab(key, Object.assign(view, changes));
    const rows = documents.filter(passes).sort(compare);
    const start = view.page * PAGE_ROWS;
    const shown = rows.slice(start, start + PAGE_ROWS);
    body.replaceChildren(...shown.map(drawRow));
    for (const head of heads)
      head.ariaSort = head.dataset.column !== view.sort ? null : view.descending ? "descending" : "ascending";
    status.textContent = rows.length
      ? `${whole(start + 1)} to ${whole(start + shown.length)} of ${whole(rows.length)}`
      : "No document matches.";
    [previous.disabled, next.disabled] = [!start, start + PAGE_ROWS >= rows.length];
    previous.hidden = next.hidden = rows.length <= PAGE_ROWS;
  }

  change({});
  return h(
    "section.card.failures",
    h("h2", "Failures"),
    hint(
      `Choose a row to ${predictions ? "read its output" : "inspect it"}. The numbers under its first sentence are the output, as true positions; misplaced ones are underlined.`,
    ),
    form,
    table(heads, body, "Documents"),
    actions(status, previous, next),
  );
}
