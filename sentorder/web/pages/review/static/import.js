// Choosing a file, seeing what it holds, and importing it.

import { fill, h } from "../../../static/dom.js";
import { checkbox, field, fields, input, select } from "../../../static/fields.js";
import { checkFile, megabytes, onFileDrop } from "../../../static/files.js";
import { plural, whole } from "../../../static/format.js";
import { query } from "../../../static/requests.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { whenCalm } from "../../../static/when_calm.js";
import { card, hint } from "../../../static/widgets.js";
import { call } from "./client.js";
import { drawPreview } from "./import_preview.js";
import { go } from "./place.js";

const PASSAGES = { auto: "Detect", lines: "One a line", blocks: "Between empty lines" };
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
  [
    "Other fields",
    "“also” lists other right orders, as in 1 3 2; 2 1 3. “suggestion” is an order to start from. The rest is kept as metadata.",
  ],
];

export function importPanel({ report, listing }) {
  const { limits } = listing;
  const key = `import.${report?.collection.id}`;
  const kept = readTab(key) ?? {}; // all but the file itself, which a browser does not hand back
  const picker = input("file", { onchange: () => choose(picker.files[0]) });
  picker.addEventListener("click", () => (picker.value = "")); // or choosing the same file, mended, would do nothing
  const target = input("text", { maxlength: 100, value: kept.target ?? report?.collection.name ?? "Tasks" });
  const overlapOf = (name) => (listing.collections.find((one) => one.name === name.trim()) ?? listing.defaults).overlap;
  let ownOverlap = kept.overlap; // until one is typed, the box shows the collection's
  const overlap = input("number", { min: 1, value: ownOverlap ?? overlapOf(target.value) });
  overlap.oninput = () => ((ownOverlap = overlap.value), keep());
  target.oninput = () => (overlap.value = ownOverlap ?? overlapOf(target.value));
  const result = h("div.preview", { "aria-live": "polite" }, kept.name && hint(`Choose ${kept.name} again to go on.`));
  const showPreview = whenCalm(result, readFile);
  const gold = checkbox(Boolean(kept.gold), showPreview.now);
  const passages = select(PASSAGES, kept.passages ?? "auto", { onchange: showPreview.now });
  const encoding = select(ENCODINGS, kept.encoding ?? "", { onchange: showPreview.now });
  const passagesField = field("Passages", passages);
  const columnsField = h("fieldset.actions", { hidden: true });
  const choices = h("div", { hidden: true }, fields(field("Encoding", encoding), passagesField), columnsField);
  let { name, columns = [] } = kept;
  let file;
  target.addEventListener("input", () => (keep(), showPreview()));

  const reading = () => ({ gold: gold.checked, passages: passages.value, encoding: encoding.value });
  const keep = () => writeTab(key, { target: target.value, name, columns, overlap: ownOverlap, ...reading() });

  function choose(chosen) {
    if (file || chosen?.name !== name) [columns, passages.value, encoding.value] = [[], "auto", ""];
    [file, name] = [chosen, chosen?.name];
    passagesField.hidden = columnsField.hidden = true;
    choices.hidden = !file;
    showPreview.now();
  }

  async function upload(options) {
    await checkFile(file, limits.upload, "Split it.");
    const asked = query({ collection: target.value || " ", name, column: columns, ...reading(), ...options });
    return call("POST", `import?${asked}`, file);
  }

  async function readFile(isStale) {
    keep();
    if (name && !file) return;
    fill(result, file && hint(`Reading ${name}…`));
    const preview = file && (await upload({ preview: true }));
    if (!preview || isStale()) return;
    passagesField.hidden = !preview.is_prose;
    if (!columns.length || columnsField.hidden) offerColumns(preview.columns);
    fill(result, drawPreview(preview, commit));
  }

  function offerColumns(offered) {
    const boxes = Object.entries(offered).map(([name, isUsed]) => [name, checkbox(isUsed, onchange)]);
    function onchange() {
      columns = boxes.filter(([, box]) => box.checked).map(([name]) => name);
      showPreview.now();
    }
    const switches = boxes.map(([name, box]) => field(name, box));
    fill(columnsField, h("legend", "Columns that hold the sentences"), switches);
    columnsField.hidden = !boxes.length;
  }

  async function commit(preview) {
    const done = await upload({ skip_unusable: preview.unusable > 0, overlap: ownOverlap });
    writeTab(key, null);
    const given = done.given_metadata ? `, and the metadata of ${whole(done.given_metadata)} that were there` : "";
    const message = `Imported ${plural(done.new, "task")} from ${file.name}${given}.`;
    await go({ collection: done.collection_id, tab: "progress" }, message);
  }

  const zone = h(
    "div.drop",
    field("Choose a file, or drop it here", picker),
    hint(
      `Text, CSV, TSV, Excel, Word, PDF or JSON Lines. Up to ${megabytes(limits.upload)} `,
      `(${megabytes(limits.unpacked)} unpacked) and ${whole(limits.tasks)} passages.`,
    ),
  );
  onFileDrop(zone, (files) => choose((picker.files = files)[0]));

  const layouts = LAYOUTS.map(([kind, layout]) => [h("dt", kind), h("dd", layout)]);
  return card(
    report ? "Import passages" : "Import the passages that you want put in order",
    zone,
    h("details", h("summary.hint", "How to lay a file out"), h("dl", layouts)),
    fields(
      field("Into the collection", target, "A new name makes a new collection."),
      field("People a task", overlap, "For the whole collection. With two or more, you get agreement."),
    ),
    field(
      "These are gold tasks",
      gold,
      "Each passage stands in its right order. They are shuffled and mixed in, to check annotators.",
    ),
    choices,
    result,
  );
}
