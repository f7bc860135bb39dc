// Downloads.

const EXPORTS = [
  ["jsonl", "JSON Lines", "A row an annotation."],
  ["csv", "CSV", "The same rows, with lists as JSON."],
  ["xlsx", "Excel", "The same rows, and a sheet of the settled orders."],
  [
    "corpus",
    "Training corpus",
    "Each answered passage once, in its settled order: adjudicated, or gold, or the commonest answer.",
  ],
];

function exportPanel({ report: { collection, done, begun, gold } }) {
  const everything = checkbox(false);
  const history = checkbox(false);

  async function download(format) {
    const asked = query({ format, collection: !everything.checked && collection.id, history: history.checked });
    const response = await ask(`review/export?${asked}`);
    const ending = response.headers.get("Content-Disposition").match(/\.[\w.]+/)[0];
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: (everything.checked ? "sentorder" : collection.name) + ending }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  const offer = ([format, label, about]) =>
    h("div", { class: "offer" }, actions(button(label, () => download(format))), hint(about));
  return card(
    "Export",
    !done && !begun && !gold && h("p", { class: "note" }, "No task of this collection has been answered yet."),
    field("All collections", everything),
    field("Include answers that were edited later", history),
    h("div", { class: "offers" }, EXPORTS.map(offer)),
  );
}
