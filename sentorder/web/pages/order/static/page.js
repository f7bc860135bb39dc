// The first page has two components among Gradio's own. Its buttons call the other exports.

import { handOver } from "../../../static/hand_over.js";
import { mountResult } from "./ordering.js";
import { mountSplitEditor } from "./split_editor.js";

export { order } from "./ordering.js";

export const checkDraft = (text, split) => handOver("draft", text.trim() && { text, split });

export default function mount(root, gradio) {
  (root.matches(".split") ? mountSplitEditor : mountResult)(root, gradio);
}
