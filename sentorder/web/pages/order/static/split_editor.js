// Shows how the text was split, and lets the user edit, split, join, remove and pin items.
// The value is {source, split, items, labels, first, last, notes, problem, original}.

import { fill, h } from "../../../static/dom.js";
import { plural } from "../../../static/format.js";
import { button, heading, hint, note } from "../../../static/widgets.js";

let split = null;
let rows = []; // {text, label, pin}: the working copy
let history = [];
let root, gradio;

export function mountSplitEditor(...component) {
  [root, gradio] = component;
  gradio.onValue(load);
}

function load(value) {
  split = value;
  history = [];
  rows = (value?.items ?? []).map((text, index) => ({
    text,
    label: value.labels?.[index],
    pin: index === value.first ? "first" : index === value.last ? "last" : null,
  }));
  draw();
}

function publish() {
  const kept = rows.filter((row) => row.text.trim());
  const pinned = (end) => (kept.some((row) => row.pin === end) ? kept.findIndex((row) => row.pin === end) : null);
  gradio.setValue({
    ...split,
    items: kept.map((row) => row.text.trim()),
    labels: split.labels && kept.map((row) => row.label),
    first: pinned("first"),
    last: pinned("last"),
  });
}

/** Apply a change that can be undone, then put the focus in row `index`. */
function change(edit, index, control = ".text") {
  history.push(structuredClone(rows));
  edit();
  publish();
  draw();
  root.querySelectorAll("li")[Math.min(index, rows.length - 1)]?.querySelector(control).focus();
}

function undo() {
  rows = history.pop();
  publish();
  draw();
}

function splitAtCaret(index, field) {
  const caret = field.selectionStart;
  const [head, tail] = [field.value.slice(0, caret).trim(), field.value.slice(caret).trim()];
  if (!head || !tail) {
    root.querySelector(".hint").textContent = "First click in the sentence at the place where it should split.";
    return field.focus();
  }
  const { label, pin } = rows[index];
  let newLabel = label;
  while (label && rows.some((row) => row.label === newLabel)) newLabel += "′";
  const parts = [
    { text: head, label, pin: pin === "first" ? pin : null },
    { text: tail, label: newLabel, pin: pin === "last" ? pin : null },
  ];
  change(() => rows.splice(index, 1, ...parts), index + 1);
}

function joinWithNext(index) {
  const [row, next] = rows.slice(index, index + 2);
  change(() => rows.splice(index, 2, { ...row, text: `${row.text} ${next.text}`, pin: row.pin ?? next.pin }), index);
}

function togglePin(index, end) {
  const pin = rows[index].pin === end ? null : end;
  const edit = () => {
    for (const row of rows) if (row.pin === end) row.pin = null;
    rows[index].pin = pin;
  };
  change(edit, index, `.pin-${end}`);
}

function drawRow(row, index) {
  const name = row.label ?? String(index + 1);
  const field = h("textarea.text", { rows: 1, dir: "auto", "aria-label": `Item ${name}` }, row.text);
  const sizer = h("div.grow", { "data-text": row.text }, field);
  field.addEventListener("input", () => {
    row.text = sizer.dataset.text = field.value.replaceAll("\n", " ");
    publish();
  });
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") splitAtCaret(index, field);
    else if (event.key === "Backspace" && field.selectionEnd === 0 && index > 0) joinWithNext(index - 1);
    else return;
    event.preventDefault();
  });
  const tool = (text, label, onclick, more = {}) => h("button", { "aria-label": label, onclick, ...more }, text);
  const pin = (end) =>
    tool(`Keep ${end}`, `Keep item ${name} ${end}`, () => togglePin(index, end), {
      class: `pin-${end}`,
      "aria-pressed": String(row.pin === end),
    });
  return h(
    "li",
    h("span.name", name),
    sizer,
    row.pin && h("span.tag", `stays ${row.pin}`),
    h(
      "div.tools",
      { onmousedown: (event) => event.preventDefault() },
      tool("Split here", `Split item ${name} at the cursor`, () => splitAtCaret(index, field)),
      index + 1 < rows.length && tool("Join next", `Join item ${name} with the next`, () => joinWithNext(index)),
      pin("first"),
      pin("last"),
      tool("Remove", `Remove item ${name}`, () => change(() => rows.splice(index, 1), index)),
    ),
  );
}

function draw() {
  if (!split) return root.replaceChildren();
  if (split.problem) return root.replaceChildren(note(split.problem));
  fill(
    root,
    heading(
      `Split into ${plural(rows.length, split.split === "paragraphs" ? "paragraph" : "item")}`,
      history.length > 0 && button("Undo", undo),
      split.original && button("Undo shuffle", () => gradio.trigger("unshuffle")),
    ),
    hint({ role: "status" }, "Not right? Click an item to edit, split, join or pin it."),
    h("ol", rows.map(drawRow)),
    split.notes.map(note),
  );
}
