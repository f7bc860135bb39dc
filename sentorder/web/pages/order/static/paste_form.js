// The box for the text, with its buttons and options.

import { h, showMessage } from "../../../static/dom.js";
import { checkFile, filePicker } from "../../../static/files.js";
import { handOver } from "../../../static/hand_over.js";
import { askJson, query } from "../../../static/requests.js";
import { notify } from "../../../static/undo.js";
import { button, fold, hint } from "../../../static/widgets.js";
import { order, showFailure } from "./ordering.js";
import { pickPassage } from "./passage_picker.js";
import { currentSplit, shuffled } from "./split.js";
import { onUpdate, undoable, update, work } from "./work.js";

const UNITS = { auto: "Sentences", paragraphs: "Paragraphs" };
const OPTIONS = {
  effort: ["Effort", "Time against quality. Best takes about three times as long."],
  method: ["Method", "Joint is the best. The others are the papers'."],
  verifier: [
    "Verifier",
    "Automatic takes Joint for the method Joint, and the language model for the others. That and the encoder are further downloads.",
  ],
};

/** Radio buttons for the `name` of `work[part]`. */
function radios(label, part, name, titles) {
  const buttons = Object.entries(titles).map(([value, title]) => {
    const onchange = () => update({ [part]: { ...work[part], [name]: value } });
    const radio = h("input", { type: "radio", name, onchange });
    onUpdate(() => (radio.checked = work[part][name] === value));
    return h("label", radio, title);
  });
  return h("div.radios", { role: "radiogroup", "aria-label": label }, buttons);
}

function startOver(message, text, unit) {
  undoable(message);
  update({ paste: { text, unit, keep: [] }, split: null, shown: null });
}

async function shuffle() {
  const split = shuffled(await currentSplit());
  undoable("The text was shuffled.");
  update({ paste: split.paste, split, shown: null });
}

let latestOpening;

async function open(file, limit) {
  await checkFile(file, limit);
  const [{ name }, { unit }] = [file, work.paste];
  const opening = (latestOpening = askJson(`first-page/open?${query({ name, unit })}`, file));
  const found = await opening;
  if (opening !== latestOpening) return;
  update({ file: found.passages.length ? { ...found, name, unit } : null });
  if (work.file) return choosePassage();
  startOver(`${name} replaced your text.`, found.text, unit);
  if (found.notes.length) notify(`${name}: ${found.notes.join(" ")}`);
}

function choosePassage() {
  const { name, unit } = work.file;
  pickPassage(work.file, work.paste.text, (text) => startOver(`${name} replaced your text.`, text, unit));
}

function anotherPassage() {
  const another = button("", choosePassage, { class: "grey another" });
  onUpdate(() => showMessage(another, work.file && `Choose a passage of ${work.file.name}…`));
  return another;
}

function textBox({ fewest, most }) {
  const box = h("textarea", {
    rows: 7,
    dir: "auto",
    "aria-label": "Sentences to order",
    placeholder: `Paste ${fewest} to ${most} sentences: a paragraph, one a line, or an exam question. Ctrl+Enter orders them.`,
    oninput() {
      const keep = box.value.trim() ? work.paste.keep : [];
      update({ paste: { ...work.paste, text: box.value, keep } });
    },
  });
  onUpdate(() => box.value === work.paste.text || (box.value = work.paste.text));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey || (event.shiftKey && event.target === box))) return;
    event.preventDefault();
    if (!event.target.closest("dialog")) order();
  });
  return box;
}

export function pasteForm({ examples, options, limits }) {
  const grey = (label, onclick) => button(label, onclick, { class: "grey" });
  const picker = filePicker((file) => open(file, limits.bytes).catch(showFailure));
  const checkDraft = () =>
    handOver("draft", work.paste.text.trim() && { text: work.paste.text, split: work.paste.unit });
  const example = ([name, text]) =>
    grey(`Try ${name}`, () => startOver("The example replaced your text.", text, "auto"));
  const option = ([name, [title, help]]) =>
    h("div.option", h("p", title), hint(help), radios(title, "options", name, options[name]));
  return h(
    "div.paste",
    textBox(limits),
    h("div.kinds", radios("What to order", "paste", "unit", UNITS), grey("Check my draft", checkDraft)),
    h(
      "div.commands",
      button("Order", order, { class: "primary" }),
      grey("Shuffle", () => shuffle().catch(showFailure)),
      grey("Open…", () => picker.click()),
      picker,
    ),
    anotherPassage(),
    h("div.examples", Object.entries(examples).map(example)),
    fold({}, "Options", h("div.options", Object.entries(OPTIONS).map(option))),
  );
}
