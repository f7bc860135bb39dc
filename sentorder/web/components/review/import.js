// Choosing a file, seeing what it holds, and importing it.

const PASSAGES = [
  ["auto", "Detect"],
  ["lines", "One a line"],
  ["blocks", "Between empty lines"],
];
const ENCODINGS = [
  ["", "Detect"],
  ["utf-8", "UTF-8"],
  ["cp1252", "Western (Windows)"],
  ["mac_roman", "Western (Mac)"],
  ["cp850", "Western (DOS)"],
  ["cp1250", "Central European"],
  ["cp1251", "Cyrillic"],
  ["cp932", "Japanese"],
  ["gb18030", "Chinese"],
  ["cp949", "Korean"],
];
const LAYOUTS = [
  ["Text, Word", "A paragraph is a passage. So is a list, or a sentence a line, up to an empty line."],
  [
    "CSV, TSV, Excel",
    "A column “text”; or “sentence 1”, “sentence 2” and so on; or a sentence a row, under “id” and “sentence”. A column “gold” with yes marks rows that are in their right order.",
  ],
  ["JSON Lines", '{"id": "a1", "sentences": ["First.", "Second."]}'],
];

const megabytes = (bytes) => `${bytes / 1e6} MB`;

function importPanel({ report }) {
  const { limits } = listing;
  const picker = h("input", { type: "file", onchange: () => choose(picker.files[0]) });
  picker.addEventListener("click", () => (picker.value = "")); // or choosing the same file, mended, would do nothing
  const target = h("input", { type: "text", maxlength: 100, value: report?.collection.name ?? "Tasks" });
  const gold = checkbox(false, showPreview);
  const passages = select(PASSAGES, "auto", showPreview);
  const encoding = select(ENCODINGS, "", showPreview);
  const passagesField = field("Passages", passages);
  const columnsField = h("fieldset", { class: "actions", hidden: true });
  const choices = h(
    "div",
    { hidden: true },
    h("div", { class: "fields" }, field("Encoding", encoding), passagesField),
    columnsField,
  );
  const result = h("div", { class: "preview", "aria-live": "polite" });
  let file, columns, typing;
  let latest = 0;

  target.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(showPreview, 500);
  });

  function choose(chosen) {
    [file, columns, passages.value, encoding.value] = [chosen, [], "auto", ""];
    passagesField.hidden = columnsField.hidden = true;
    choices.hidden = !file;
    showPreview();
  }

  async function upload(options) {
    if (file.size > limits.upload)
      throw new Error(`${file.name} is larger than the limit of ${megabytes(limits.upload)}. Split it.`);
    // A browser will not read a file that has been edited since it was chosen.
    const content = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} has changed or cannot be read. Choose it again.`);
    });
    const asked = {
      name: file.name,
      gold: gold.checked,
      column: columns,
      passages: passages.value,
      encoding: encoding.value,
    };
    return call("POST", `import?${query({ collection: target.value || " ", ...asked, ...options })}`, new Blob([content]));
  }

  async function showPreview() {
    const turn = ++latest;
    fill(result, file && hint(`Reading ${file.name}…`));
    try {
      const preview = file && (await upload({ preview: true }));
      if (!preview || turn !== latest) return;
      passagesField.hidden = !preview.is_prose;
      if (!columns.length) offerColumns(preview.columns);
      fill(
        result,
        drawPreview(preview, () => commit(preview)),
      );
    } catch (error) {
      if (turn === latest) fill(result, problem(error.message));
    }
  }

  function offerColumns(offered) {
    const boxes = Object.entries(offered).map(([name, isUsed]) => [name, checkbox(isUsed, onchange)]);
    function onchange() {
      columns = boxes.filter(([, box]) => box.checked).map(([name]) => name);
      showPreview();
    }
    fill(
      columnsField,
      h("legend", {}, "Columns that hold the sentences"),
      boxes.map(([name, box]) => field(name, box)),
    );
    columnsField.hidden = !boxes.length;
  }

  async function commit(preview) {
    const done = await upload({ skip_unusable: preview.unusable > 0 });
    await go(
      { collection: done.collection_id, tab: "progress" },
      `Imported ${counted(done.new, "task")} from ${file.name}.`,
    );
  }

  const zone = h(
    "div",
    { class: "drop", ondragover: (event) => event.preventDefault(), ondrop },
    field("Choose a file, or drop it here", picker),
    hint(
      `Text, CSV, TSV, Excel, Word or JSON Lines. Up to ${megabytes(limits.upload)} `,
      `(${megabytes(limits.unpacked)} unpacked) and ${number(limits.tasks)} passages.`,
    ),
  );
  function ondrop(event) {
    event.preventDefault();
    picker.files = event.dataTransfer.files;
    choose(picker.files[0]);
  }

  const layouts = h(
    "dl",
    {},
    LAYOUTS.flatMap(([kind, layout]) => [h("dt", {}, kind), h("dd", {}, layout)]),
  );
  return card(
    report ? "Import passages" : "Import the passages that you want put in order",
    zone,
    h("details", {}, h("summary", { class: "hint" }, "How to lay a file out"), layouts),
    h("div", { class: "fields" }, field("Into the collection", target, "A new name makes a new collection.")),
    field(
      "These are gold tasks",
      gold,
      "Each passage stands in its right order. They are shuffled and mixed in, to check annotators.",
    ),
    choices,
    result,
  );
}

function drawPreview(preview, commit) {
  const counts = [
    counted(preview.new, "new task"),
    preview.gold && `${number(preview.gold)} of them gold`,
    preview.repeated && `${number(preview.repeated)} already there`,
    preview.unusable && `${number(preview.unusable)} unusable`,
  ];
  const unlisted = preview.unusable - preview.problems.length;
  const passage = ({ id, items, gold }) =>
    h(
      "section",
      { class: "passage" },
      hint(id && `${id}: `, counted(items.length, "sentence"), gold && ", gold"),
      h(
        "ol",
        {},
        items.map((item) => h("li", { dir: "auto" }, item)),
      ),
    );
  const label = `Import ${counted(preview.new, "task")}${preview.unusable ? `, leaving out ${number(preview.unusable)}` : ""}`;
  return [
    h("h2", {}, `Preview: ${counts.filter(Boolean).join(", ")}`),
    ...preview.problems.map((line) => h("p", { class: "problem" }, line[0].toUpperCase() + line.slice(1))),
    unlisted > 0 && hint(`And ${number(unlisted)} more.`),
    ...preview.notes.map((note) => h("p", { class: "note" }, note)),
    actions(preview.new ? button(label, commit, "primary") : hint("There is nothing to add.")),
    h("div", { class: "passages" }, preview.sample.map(passage)),
    preview.new + preview.repeated > preview.sample.length && hint(`These are the first ${preview.sample.length}.`),
  ];
}
