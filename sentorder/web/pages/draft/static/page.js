// The frame: the start form, and the bar with Undo and Save.

import { copyText } from "../../../static/clipboard.js";
import { fill, h, isCtrl, showMessage, singleClick } from "../../../static/dom.js";
import { checkFile, download } from "../../../static/files.js";
import { takeHandOver } from "../../../static/hand_over.js";
import { keepInTab } from "../../../static/tab_state.js";
import { offerUndo } from "../../../static/undo.js";
import { actions, announcer, button, note, problem } from "../../../static/widgets.js";
import { Draft } from "./draft.js";
import {
  canUndo,
  checker,
  draft,
  isEdited,
  isEditing,
  isUnsaved,
  on,
  restore,
  sections,
  snapshot,
  stepBack,
  version,
  work,
} from "./session.js";
import { drawSheet, forgetNewSentence, scrollToPassage, sheet } from "./sheet.js";
import { startForm } from "./start.js";
import { checkStatus, drawStatus } from "./status.js";

const MAX_FILE_BYTES = 50e6;

const start = startForm({
  openFile: reporting(openFile),
  openText: reporting((text) => openInstead(new Blob([text]), "", text)),
  checkText: reporting(checkText),
});
const failure = problem();
const notes = h("div");
const undoButton = button("Undo", undo);
const another = button("Edit text", singleClick(reporting(() => (isEditing() ? cancelEdit() : openBox()))));
const copyButton = button("Copy", reporting(copy));
const saveButton = button("Save a copy", reporting(save), { class: "primary" });
const bar = h("div.bar", { tabindex: -1 }, checkStatus, actions(undoButton, another, copyButton, saveButton));
const workspace = h("section", { hidden: true }, bar, notes, sheet);
let openings = 0;
let isWorkSetAside = false; // only Undo holds it, and it is not saved

function complain(message) {
  (work.isBoxOpen ? start.node : bar).after(showMessage(failure, message));
  if (message) failure.scrollIntoView({ block: "center" });
}

function reporting(action) {
  return async (...values) => {
    complain("");
    await action(...values).catch((error) => complain(error.message));
  };
}

function setAside(message) {
  if (!draft && !work.text.trim()) return;
  const current = () => ({ state: snapshot(), isWorkSetAside });
  offerUndo(message, current, (kept) => {
    isWorkSetAside = kept.isWorkSetAside || isUnsaved();
    restore(kept.state);
  });
}

function replace(state) {
  setAside("Your earlier draft was replaced.");
  isWorkSetAside ||= isUnsaved();
  restore(state);
}

/** The state that shows this file, or null if something else was opened meanwhile. */
async function read(file, name, text) {
  const turn = ++openings;
  start.node.ariaBusy = start.box.readOnly = true;
  const opened = await Draft.open(file, name).finally(() => (start.node.ariaBusy = start.box.readOnly = false));
  return turn === openings ? { draft: opened, text, isBoxOpen: false, saved: [JSON.stringify(opened.orders)] } : null;
}

async function openFile(file) {
  await checkFile(file, MAX_FILE_BYTES);
  await openInstead(file, file.name, "");
}

async function openInstead(...source) {
  const state = await read(...source);
  if (state) replace(state);
  bar.focus();
}

async function checkText() {
  if (isEditing() && !isEdited()) return closeBox();
  const state = await read(new Blob([work.text]), "", work.text);
  if (!state) return;
  if (isEditing() && isUnsaved()) state.saved = [];
  if (draft?.name) replace(state);
  else {
    closeBox();
    if (draft) setAside("Your edit replaced the earlier text.");
    restore(state);
  }
  bar.focus();
}

/** Beside a file the box takes another text. Otherwise it stands in for the draft, so that there is one live copy. */
async function openBox() {
  const asked = draft;
  const text = draft.name ? null : await textOfDraft();
  if (asked !== draft) return;
  start.box.value = text ?? work.text;
  Object.assign(work, { text: start.box.value, isBoxOpen: true, editedFrom: draft.name ? null : start.box.value });
  draw();
  start.box.focus();
}

function closeBox() {
  Object.assign(work, { isBoxOpen: false, editedFrom: null });
  draw();
  bar.focus();
}

async function cancelEdit() {
  if (isEdited()) setAside("Your edit was discarded.");
  closeBox();
}

function showWork() {
  openings++;
  forgetNewSentence();
  start.box.value = work.text;
  fill(notes, draft?.view.notes.map(note));
}

function draw() {
  [start.node.hidden, workspace.hidden] = [!work.isBoxOpen, !draft];
  if (!draft) return;
  for (const part of [sheet, notes, checkStatus, undoButton]) part.hidden = isEditing();
  drawSheet(bar);
  drawStatus();
  another.textContent = draft.name ? "Open another" : isEditing() ? "Cancel editing" : "Edit text";
  undoButton.ariaDisabled = !canUndo();
  if (checker.failure && failure.textContent !== checker.failure) complain(checker.failure);
}

function undo() {
  if (canUndo()) scrollToPassage(stepBack());
}

const textOfDraft = async () => (isEditing() ? work.text : (await draft.saved(true)).text());

async function copy() {
  const [{ name }, { saved }, copied] = [draft, work, version()];
  if ((await copyText(await textOfDraft(), copyButton)) && !name) saved.push(copied);
  draw();
}

async function save() {
  const [{ name, view }, { saved }, copied] = [draft, work, version()];
  const [, stem, ending = `.${view.format}`] = (name || "draft").match(/^(.+?)(\.\w+)?$/s);
  await download(`${stem} (checked)${ending}`, isEditing() ? new Response(work.text) : await draft.saved());
  saved.push(copied);
  draw();
}

export default function mount(root) {
  Object.assign(on, { draw, open: showWork, restart: () => complain(""), change: forgetNewSentence });
  start.box.addEventListener("input", () => (work.text = start.box.value));
  addEventListener("beforeunload", (event) => (isUnsaved() || isWorkSetAside) && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (isCtrl(event, "z") && !event.shiftKey && !event.target.matches("textarea")) undo();
  });
  const lead = h("p", "Finds sentences that seem out of place. Nothing moves unless you accept it.");
  const option = h("label.option", sections, "Check the order of the paragraphs too");
  root.append(h("header", h("h1", "Check my draft"), lead, option), start.node, workspace, announcer);
  keepInTab("draft", snapshot, restore);

  const given = takeHandOver("draft");
  if (!given) return;
  replace({ text: given.text, withSections: given.split === "paragraphs" });
  reporting(checkText)();
}
