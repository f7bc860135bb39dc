// Opening files.

import { h } from "../../../static/dom.js";
import { actionButton } from "../../../static/panels.js";

/** A button and its hidden input. `open(files)` follows a choice. */
export function opener(label, open, attributes) {
  function onchange() {
    const files = [...picker.files];
    picker.value = ""; // or choosing the same file, mended, would do nothing
    if (files.length) open(files);
  }
  const picker = h("input", { type: "file", hidden: true, onchange, ...attributes });
  return [actionButton(label, () => picker.click()), picker];
}
