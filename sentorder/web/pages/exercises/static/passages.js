// The box of passages, and the buttons that open a file.

import { fill, h } from "../../../static/dom.js";
import { field } from "../../../static/fields.js";
import { fileButton, onFileDrop } from "../../../static/files.js";
import { joined } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { whenCalm } from "../../../static/when_calm.js";
import { actions, card, hint, note, problem } from "../../../static/widgets.js";
import { redraw, showWork, undoable } from "./changes.js";
import { followBox } from "./edits.js";
import { readFile, replaceWork } from "./opening.js";
import { route, upload, work } from "./work.js";

const NOTES_SHOWN = 4;

export function passagesCard() {
  const text = h("textarea", { dir: "auto", oninput: () => ((work.text = text.value), read()) });
  const notes = h("div");
  const fileState = h("div");

  function showNotes() {
    const [first, rest] = [work.notes.slice(0, NOTES_SHOWN), work.notes.slice(NOTES_SHOWN)];
    fill(notes, first.map(note), rest.length && h("details", h("summary.hint", `${rest.length} more`), rest.map(note)));
  }

  async function passagesIn(typed) {
    try {
      return typed.trim() ? await upload("passages", new Blob([typed])) : { exercises: [], notes: [] };
    } catch (error) {
      if (error.status !== 422) throw error;
      return { exercises: [], notes: [], fault: error.message };
    }
  }

  const read = whenCalm(notes, async (isStale) => {
    const { text: typed, cards } = work;
    const found = await passagesIn(typed);
    const { apply, lost } = await followBox(found.exercises);
    if (isStale() || typed !== work.text) return;
    if (cards !== work.cards) return read.now();
    if (lost.length) {
      work.text = work.readText; // Undo takes back the typing too
      undoable(lost.join(" "));
    }
    apply();
    Object.assign(work, { text: typed, readText: found.fault ? "" : typed, notes: found.notes });
    fill(fileState);
    if (found.fault) fill(notes, problem(found.fault));
    else showNotes();
    await redraw();
  });

  const open = whenCalm(fileState, async (isStale, [file, ...others], isChapter) => {
    if (others.length) throw new Error("Open one file at a time. The pupils' files go under Grade a class.");
    fill(fileState, hint({ role: "status" }, `Reading ${file.name}…`));
    const parts = await readFile(file, isChapter);
    if (!isStale()) await replaceWork(parts, file);
  });

  showWork.listen(() => {
    const addsToFile = work.cards.some((one) => !one.source);
    Object.assign(text, { value: work.text, rows: addsToFile ? 4 : 11 });
    text.placeholder = addsToFile ? "Paste here to add to the exercises from your file" : "";
    fill(fileState);
    showNotes();
    return work.text === work.readText ? redraw() : Promise.all([redraw(), read.now()]);
  });

  const example = actionButton("Try an example", async () => {
    const { text: passages } = await route("example");
    text.value = work.text = joined([work.text.trim(), passages], "\n\n");
    await read.now();
  });
  onFileDrop(text, (files) => open.now([...files]));
  const about = "Leave an empty line between passages. A short line above one is its title.";
  const node = card(
    field("Your passages, in their true order", text, about),
    actions(
      fileButton("Open a file", (file) => open.now([file])),
      fileButton("Open a chapter", (file) => open.now([file], true)),
      example,
    ),
    hint(
      "A file may be a set that you saved. From a chapter (PDF, Word, Markdown or text), the app proposes passages.",
    ),
    fileState,
    notes,
  );

  /** Resolves once the cards have all that is typed. */
  async function settled() {
    await read.settled();
    if (work.text !== work.readText) await read.now();
    if (work.text.trim() && work.text !== work.readText)
      throw new Error("Mend or clear the passages in the box first.");
  }
  return { node, settled };
}
