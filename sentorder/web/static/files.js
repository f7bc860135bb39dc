// Files on their way into a page and out of it.

import { h } from "./dom.js";
import { actionButton } from "./panels.js";

/** A hidden input. Its `click()` lets the user choose a file for `open`, or a list of them if `multiple`. */
export function filePicker(open, accept, { multiple = false } = {}) {
  function onchange() {
    const files = [...picker.files];
    picker.value = ""; // or choosing the same file, mended, would do nothing
    if (files.length) open(multiple ? files : files[0]);
  }
  const picker = h("input", { type: "file", accept, multiple, hidden: true, onchange });
  return picker;
}

/** A button and its `filePicker`, for files of any kind. */
export function fileButton(label, open, options) {
  const picker = filePicker(open, "", options);
  return [actionButton(label, () => picker.click()), picker];
}

/** `take(files)` follows a drop of files on `target`. */
export function onFileDrop(target, take) {
  for (const type of ["dragover", "drop"])
    target.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (event.dataTransfer.files.length && type === "drop") take(event.dataTransfer.files);
    });
}

/** Throws if the file is past `limit` bytes, or was edited since it was chosen, when a browser will not read it. */
export async function checkFile(file, limit, remedy = "") {
  if (file.size > limit)
    throw new Error(`${file.name} is larger than the limit of ${megabytes(limit)}. ${remedy}`.trim());
  const start = file.slice(0, 1);
  await start.arrayBuffer().catch(() => {
    throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
  });
}

export const megabytes = (bytes) => `${bytes / 1e6} MB`;

/** `content` is a Response, or text of the given `type`. */
export async function download(name, content, type) {
  const href = URL.createObjectURL(type ? new Blob([content], { type }) : await content.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
