// What both halves of the page share. The work lasts as long as the browser's tab, and is kept nowhere else.

import { download, filePicker, onFileDrop } from "../../../static/files.js";
import { actionButton } from "../../../static/panels.js";
import { ask, askJson, query } from "../../../static/requests.js";
import { keepInTab } from "../../../static/tab_state.js";
import { actions } from "../../../static/widgets.js";

export const work = {
  text: "",
  notes: [],
  exercises: [], // each {title, sentences, given}, and `source`: its sentences as they were read
  giveFirst: false,
  settings: { title: "", instruction: "", versions: 1, seed: 1, labels: "letters", answer_key: true, paper: "a4" },
  answers: "",
  key: "",
};
keepInTab(
  "exercises",
  () => work,
  (kept) => Object.assign(work, kept),
);

export const worksheet = () => ({
  ...work.settings,
  exercises: work.exercises.map(({ title, sentences, given }) => ({ title, sentences, given })),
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
