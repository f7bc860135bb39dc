// A run's documents, at first only its failures, to sort, filter and open in /inspect.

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
const COVER_EFFECTS = { mended: "CoVer mended it", broke: "CoVer broke it" };

function failures(run, figures, documents) {
  const key = `table.${run}.${figures.started}`;
  const view = { sort: "tau", descending: false, page: 0, filters: {}, ...remembered.get(key) };
  const kinds = [...new Set(documents.map((row) => row.verdict))].sort();
  const tally = (text, test) => `${text} (${whole(documents.filter(test).length)})`;
  const number = (label, name, limits) => field(label, h("input", { type: "number", name, ...limits }));
  const form = h(
    "form",
    { class: "fields", oninput: filter, onsubmit: (event) => event.preventDefault() },
    choice("Verdict", { name: "verdict" }, [
      ["wrong", tally("Any failure", (row) => row.verdict !== "right")],
      ...kinds.map((kind) => [kind, tally(capitalised(kind), (row) => row.verdict === kind)]),
      ["", tally("All documents", () => true)],
    ]),
    choice("CoVer’s effect", { name: "cover", disabled: !figures.options.verify }, [
      ["", "Any"],
      ...Object.entries(COVER_EFFECTS).map(([effect, text]) => [effect, tally(text, (row) => row.cover === effect)]),
    ]),
    number("τ at most", "tau", { min: -1, max: 1, step: "any" }),
    number("Sentences, from", "shortest", { min: 2 }),
    number("Sentences, to", "longest", { min: 2 }),
    field("Text or id", h("input", { type: "search", name: "text" })),
  );
  for (const [name, value] of Object.entries(view.filters)) form.elements[name].value = value;

  const heads = Object.entries(COLUMNS).map(([column, title]) => {
    const sort = () => change({ sort: column, descending: view.sort === column && !view.descending, page: 0 });
    const attributes = { scope: "col", "data-column": column, class: NUMBER_COLUMNS.includes(column) && "number" };
    return h("th", attributes, h("button", { class: "sort", onclick: sort }, title));
  });
  const body = h("tbody");
  const status = h("span", { class: "hint", role: "status" });
  const turn = (text, by) => h("button", { class: "small", onclick: () => change({ page: view.page + by }) }, text);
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
    function open() {
      const passage = { items: row.items, truth: row.truth, options: figures.options };
      sessionStorage.setItem("sentorder.inspect", JSON.stringify(passage));
      location.assign("/inspect");
    }
    const places = row.places.map((place, index) => h(place === index + 1 ? "span" : "mark", {}, place));
    return h(
      "tr",
      { onclick: open },
      h(
        "th",
        { scope: "row", class: "wide" },
        h("button", { class: "open", title: row.sentences.join("\n") }, row.sentences[0]),
        h(
          "span",
          { class: "hint places" },
          `${row.id} ·`,
          places.flatMap((place) => [" ", place]),
        ),
      ),
      h("td", { class: "number" }, row.length),
      h("td", { class: "number" }, fixed(row.tau, 2)),
      h("td", {}, capitalised(row.verdict)),
      h("td", {}, row.cover ? `${capitalised(row.cover)} it` : "–"),
      h("td", { class: "number" }, `${fixed(100 * row.confidence, 0)}%`),
    );
  }

  function change(changes) {
    remembered.set(key, Object.assign(view, changes));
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
    "section",
    { class: "card failures" },
    h("h2", {}, "Failures"),
    h(
      "p",
      { class: "hint" },
      "Choose a row to inspect it. The numbers under its first sentence are the output, as true positions; misplaced ones are underlined.",
    ),
    form,
    scrollingTable("Documents", heads, body),
    h("div", { class: "actions" }, status, previous, next),
  );
}
