// Shows how the text was split, and lets the user edit, split, join, remove and pin items.

import { fill, h } from "../../../static/dom.js";
import { plural } from "../../../static/format.js";
import { whenCalm } from "../../../static/when_calm.js";
import { button, heading, hint, note } from "../../../static/widgets.js";
import { currentSplit, idOfPart, isSplitCurrent, passageOf } from "./split.js";
import { onUpdate, undoable, update, work } from "./work.js";

const root = h("div.split");
const notes = h("div");
const undoButton = button("Undo", () => ((work.split.rows = work.split.history.pop()), update()));
let rows; // those on the screen

export function splitEditor() {
  const fail = (error) => ((rows = null), fill(root, note(error.message)));
  const resplit = whenCalm(root, (isStale) => currentSplit().catch((error) => isStale() || fail(error)));
  onUpdate((changes) => {
    if (changes.paste && !isSplitCurrent()) (work.split ? resplit : resplit.now)();
    if (work.split?.rows !== rows && (rows !== null || isSplitCurrent())) draw();
    if (!rows) return;
    undoButton.hidden = !work.split.history.length;
    fill(notes, [...passageOf(work.split).doubts, ...work.split.notes].map(note));
  });
  // The tools fold after a click elsewhere. On its mouse-down, what was aimed at would jump away.
  const openTools = () => {
    for (const row of root.querySelectorAll("li")) row.classList.toggle("open", row.contains(document.activeElement));
  };
  root.addEventListener("focusin", openTools);
  document.addEventListener("click", openTools);
  return root;
}

const remember = () => work.split.history.push(structuredClone(rows));

/** Apply a change that can be undone, then put the focus in row `index`. */
function change(edit, index, control = ".text") {
  remember();
  edit();
  work.split.rows = [...rows];
  update();
  const row = root.querySelectorAll("li")[Math.min(index, rows.length - 1)];
  row?.classList.add("open");
  row?.querySelector(control).focus();
}

function unshuffle() {
  const split = work.split.original;
  undoable("The shuffle was undone.");
  update({ paste: split.paste, split, shown: null });
}

function splitAtCaret(index, field) {
  const caret = field.selectionStart;
  const [head, tail] = [field.value.slice(0, caret).trim(), field.value.slice(caret).trim()];
  if (!head || !tail) {
    root.querySelector(".hint").textContent = "First click in the sentence at the place where it should split.";
    return field.focus();
  }
  const row = rows[index];
  const { label, pin } = row;
  let newLabel = label;
  while (label && rows.some((other) => other.label === newLabel)) newLabel += "′";
  const parts = [
    { ...row, text: head, pin: pin === "first" ? pin : null },
    { ...row, id: idOfPart(row.id), text: tail, label: newLabel, pin: pin === "last" ? pin : null },
  ];
  change(() => rows.splice(index, 1, ...parts), index + 1);
}

function joinWithNext(index) {
  const [row, next] = rows.slice(index, index + 2);
  const joined = { ...row, text: `${row.text} ${next.text}`, pin: row.pin ?? next.pin, end: next.end };
  change(() => rows.splice(index, 2, joined), index);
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
  let isTyping = false;
  field.addEventListener("blur", () => (isTyping = false));
  field.addEventListener("input", () => {
    if (!isTyping) remember();
    isTyping = true;
    row.text = sizer.dataset.text = field.value.replaceAll("\n", " ");
    update();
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
  const { split } = work;
  rows = split?.rows;
  if (!split?.read.length) return fill(root);
  fill(
    root,
    heading(
      `Split into ${plural(rows.length, split.paste.unit === "paragraphs" ? "paragraph" : "item")}`,
      undoButton,
      split.original && button("Undo shuffle", unshuffle),
    ),
    hint({ role: "status" }, "Not right? Click an item to edit, split, join or pin it."),
    h("ol", rows.map(drawRow)),
    notes,
  );
}
