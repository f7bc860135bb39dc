// The frame: the start form, and the bar with Undo and Save.

import { copyText } from "../../../static/clipboard.js";
import { fill, h, isCtrl, showMessage, singleClick } from "../../../static/dom.js";
import { checkbox } from "../../../static/fields.js";
import { checkFile, download } from "../../../static/files.js";
import { takeHandOver } from "../../../static/hand_over.js";
import { keepInTab } from "../../../static/tab_state.js";
import { notify, offerUndo } from "../../../static/undo.js";
import { actions, announcer, button, note, problem } from "../../../static/widgets.js";
import { Draft } from "./draft.js";
import {
  canUndo,
  checkable,
  checker,
  choose,
  draft,
  isEdited,
  isEditing,
  isUnsaved,
  on,
  option,
  proposalsFor,
  restore,
  restoreWithAnswers,
  snapshot,
  snapshotWithAnswers,
  stepBack,
  version,
  work,
} from "./session.js";
import { drawSheet, forgetNewSentence, scrollToPassage, sheet } from "./sheet.js";
import { startForm } from "./start.js";
import { checkStatus, drawStatus } from "./status.js";

const MAX_FILE_BYTES = 50e6;
const TOO_EARLY = "Not saved: the check is still going on. Wait for it, or press Cancel and save what it has found.";
const OPTIONS = { paragraph_order: "Check the order of the paragraphs", missing_breaks: "Look for missing breaks" };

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
const trackButton = button("Save with tracked changes", reporting(saveTracked));
const saveButton = button("Save a copy", reporting(save), { class: "primary" });
const tools = actions(undoButton, another, copyButton, trackButton, saveButton);
const bar = h("div.bar", { tabindex: -1 }, checkStatus, tools);
const boxes = Object.keys(OPTIONS).map((name) => [name, checkbox(false, ({ target }) => choose(name, target.checked))]);
const options = h(
  "div.options",
  { hidden: true },
  boxes.map(([name, box]) => h("label.option", box, OPTIONS[name])),
);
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
  if (isEditing()) state.draft.refused = draft.lastingRefusals;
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
  [start.node.hidden, workspace.hidden, options.hidden] = [!work.isBoxOpen, !draft, !draft];
  if (!draft) return;
  for (const part of [sheet, notes, checkStatus, undoButton, trackButton]) part.hidden = isEditing();
  for (const [name, box] of boxes) box.checked = option(name);
  drawSheet(bar);
  drawStatus();
  another.textContent = draft.name ? "Open another" : isEditing() ? "Cancel editing" : "Edit text";
  undoButton.ariaDisabled = !canUndo();
  if (checker.failure && failure.textContent !== checker.failure) complain(checker.failure);
}

function undo() {
  if (canUndo()) scrollToPassage(stepBack());
}

const textOfDraft = async () => (isEditing() ? work.text : (await draft.saved("text")).text());

async function copy() {
  const [{ name }, { saved }, copied] = [draft, work, version()];
  if ((await copyText(await textOfDraft(), copyButton)) && !name) saved.push(copied);
  draw();
}

/** `content` is a promise of a Response. */
async function saveAs(label, content, ownEnding) {
  const [{ name, view }, { saved }, copied] = [draft, work, version()];
  const [, stem, ending = `.${view.format}`] = (name || "draft").match(/^(.+?)(\.\w+)?$/s);
  await download(`${stem} (${label})${ownEnding ?? ending}`, await content);
  saved.push(copied);
  draw();
}

async function save() {
  await saveAs("checked", isEditing() ? new Response(work.text) : draft.saved("file"));
}

async function saveTracked() {
  if (checker.isBusy) return notify(TOO_EARLY);
  const open = checkable()
    .flatMap(proposalsFor)
    .filter((proposal) => !proposal.isPending);
  await saveAs(
    "tracked",
    draft.saved(
      "tracked",
      open.map(({ cue, ...proposal }) => proposal),
    ),
    ".docx",
  );
}

export default function mount(root) {
  Object.assign(on, { draw, open: showWork, restart: () => complain(""), change: forgetNewSentence });
  start.box.addEventListener("input", () => (work.text = start.box.value));
  addEventListener("beforeunload", (event) => (isUnsaved() || isWorkSetAside) && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (isCtrl(event, "z") && !event.shiftKey && !event.target.matches("textarea")) undo();
  });
  const lead = h("p", "Finds what seems out of place. Nothing moves unless you accept it.");
  root.append(h("header", h("h1", "Check my draft"), lead, options), start.node, workspace, announcer);
  keepInTab("draft", snapshotWithAnswers, restoreWithAnswers);

  const given = takeHandOver("draft");
  if (!given) return;
  replace({ text: given.text, options: given.split === "paragraphs" ? { paragraph_order: true } : {} });
  reporting(checkText)();
}
