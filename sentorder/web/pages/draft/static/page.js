// The frame: the start form, and the bar with Undo and Save.

import { copyText } from "../../../static/clipboard.js";
import { fill, h, isCtrl, showMessage } from "../../../static/dom.js";
import { checkFile, download } from "../../../static/files.js";
import { takeHandOver } from "../../../static/hand_over.js";
import { actions, announcer, button, note, problem } from "../../../static/widgets.js";
import { Draft } from "./draft.js";
import { begin, canUndo, checker, draft, isUnsaved, markSaved, on, sections, stepBack } from "./session.js";
import { drawSheet, forgetNewSentence, scrollToPassage, sheet } from "./sheet.js";
import { startForm } from "./start.js";
import { checkStatus, drawStatus } from "./status.js";

const MAX_FILE_BYTES = 50e6;

const start = startForm(reporting(openDraft));
const failure = problem();
const notes = h("div");
const undoButton = button("Undo", undo);
const another = button("Edit text", reporting(showStart));
const copyButton = button("Copy", reporting(copy));
const saveButton = button("Save a copy", reporting(save), { class: "primary" });
const bar = h("div.bar", { tabindex: -1 }, checkStatus, actions(undoButton, another, copyButton, saveButton));
const workspace = h("section", { hidden: true }, bar, failure, notes, sheet);
let openings = 0;

function complain(message) {
  (start.node.hidden ? bar : start.node).after(showMessage(failure, message));
  if (message) failure.scrollIntoView({ block: "center" });
}

function reporting(action) {
  return async (...values) => {
    complain("");
    await action(...values).catch((error) => complain(error.message));
  };
}

async function openDraft(file, name) {
  const turn = ++openings;
  if (name) await checkFile(file, MAX_FILE_BYTES);
  start.node.ariaBusy = "true";
  const opened = await Draft.open(file, name).finally(() => (start.node.ariaBusy = "false"));
  if (turn !== openings) return;
  begin(opened);
  bar.focus();
}

function showDraft() {
  forgetNewSentence();
  start.node.hidden = true;
  workspace.hidden = false;
  fill(notes, draft.view.notes.map(note));
}

function draw() {
  drawSheet(bar);
  drawStatus();
  another.textContent = draft.name ? "Open another" : "Edit text";
  undoButton.ariaDisabled = !canUndo();
  if (checker.failure && failure.textContent !== checker.failure) complain(checker.failure);
}

function undo() {
  scrollToPassage(stepBack());
}

async function showStart() {
  if (!draft.name) start.box.value = await (await draft.saved(true)).text();
  start.node.hidden = false;
  start.box.focus();
}

async function copy() {
  const { name, orders } = draft;
  const isCopied = await copyText(await (await draft.saved(true)).text(), copyButton);
  if (isCopied && !name) markSaved(orders);
  drawStatus();
}

async function save() {
  const { name, view, orders } = draft;
  const [, stem, ending = `.${view.format}`] = (name || "draft").match(/^(.+?)(\.\w+)?$/s);
  await download(`${stem} (checked)${ending}`, await draft.saved());
  markSaved(orders);
  drawStatus();
}

export default function mount(root) {
  Object.assign(on, { draw, open: showDraft, restart: () => complain(""), change: forgetNewSentence });
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (isCtrl(event, "z") && !event.shiftKey && !event.target.matches("textarea")) undo();
  });
  const lead = h("p", "Finds sentences that seem out of place. Nothing moves unless you accept it.");
  const option = h("label.option", sections, "Check the order of the paragraphs too");
  root.append(h("header", h("h1", "Check my draft"), lead, option), start.node, workspace, announcer);

  const given = takeHandOver("draft");
  if (!given) return;
  [start.box.value, sections.checked] = [given.text, given.split === "paragraphs"];
  start.checkText();
}
