// What the pages with tabs of cards share. panels.css styles them.

import { h, singleClick } from "./dom.js";
import { query } from "./requests.js";
import { button, hint, problem } from "./widgets.js";

/** In full, since Gradio's <base> would take a bare "#…" to the first page. */
export const address = (place) => `${location.href.split("#")[0]}#${query(place)}`;

/** A button that runs `action` once at a time. A failure shows below the button's row, and the form stays as it is. */
export function actionButton(label, action, kind = "small") {
  async function run() {
    if (node.ariaBusy === "true") return;
    node.ariaBusy = "true";
    document.querySelector(".failure")?.remove();
    try {
      await action();
    } catch (error) {
      (node.closest(".actions") ?? node).after(h("div.failure", problem(error.message)));
    }
    node.ariaBusy = "false";
  }
  const node = button(label, singleClick(run), { class: kind });
  return node;
}

export const statistic = (value, label) => h("div.figure", h("strong", value), hint(label));
