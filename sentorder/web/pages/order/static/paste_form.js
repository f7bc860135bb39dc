// The box for the text, with its buttons and options.

import { h } from "../../../static/dom.js";
import { checkFile, filePicker } from "../../../static/files.js";
import { handOver } from "../../../static/hand_over.js";
import { askJson, query } from "../../../static/requests.js";
import { button, fold, hint } from "../../../static/widgets.js";
import { order, showFailure } from "./ordering.js";
import { currentSplit, shuffled } from "./split.js";
import { onUpdate, undoable, update, work } from "./work.js";

const UNITS = { auto: "Sentences", paragraphs: "Paragraphs" };
const OPTIONS = {
  effort: ["Effort", "Time against quality. Best takes about three times as long."],
  method: ["Method", "Joint is the best. The others are the papers'."],
  verifier: ["CoVer's backbone", "The language model is the better."],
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

async function open(file, limit) {
  await checkFile(file, limit);
  const { text } = await askJson(`first-page/open?${query({ name: file.name })}`, file);
  startOver(`${file.name} replaced your text.`, text, work.paste.unit);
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
    order();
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
    h("div.examples", Object.entries(examples).map(example)),
    fold({}, "Options", h("div.options", Object.entries(OPTIONS).map(option))),
  );
}
