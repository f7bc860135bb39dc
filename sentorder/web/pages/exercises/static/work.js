// What both halves of the page share. The work lasts as long as the browser's tab, and is kept nowhere else.

import { download, filePicker, onFileDrop } from "../../../static/files.js";
import { actionButton } from "../../../static/panels.js";
import { ask, askJson, query } from "../../../static/requests.js";
import { keepInTab } from "../../../static/tab_state.js";
import { actions } from "../../../static/widgets.js";

export const work = {
  text: "",
  readText: "", // the text that the exercises came from
  notes: [],
  exercises: [], // each {title, sentences, given}, its `source` as it was read, and what is typed in its open `editor`
  setAside: [],
  giveFirst: false,
  settings: { title: "", instruction: "", versions: 1, seed: 1, labels: "letters", answer_key: true, paper: "a4" },
  answers: "",
  key: "",
};

function restore(kept) {
  if (Object.keys(work).some((name) => kept[name].constructor !== work[name].constructor)) throw new TypeError();
  Object.assign(work, kept);
}
keepInTab("exercises", () => work, restore);

export const worksheet = (exercises = work.exercises) => ({
  ...work.settings,
  exercises: exercises.map(({ title, sentences, given, source }) => ({
    title,
    sentences,
    given,
    prefixes: source.prefixes,
  })),
});

export const route = (path, body) => askJson(`exercises/${path}`, body);
export const upload = (path, file) => route(`${path}?${query({ name: file.name })}`, file);
export const saveAs = async (name, path, body) => download(name, await ask(`exercises/${path}`, body));

/** A row of buttons, the first of which opens a file. A file dropped on `target` counts too. */
export function fileActions(target, open, ...others) {
  const picker = filePicker(open);
  onFileDrop(target, ([file]) => open(file));
  const opener = actionButton("Open a file", () => picker.click());
  return actions(opener, picker, others);
}
