// Save correction, which keeps the order on screen for retraining.

import { accountName, callAs, rememberedName } from "../../../static/annotator.js";
import { h } from "../../../static/dom.js";
import { namesOf } from "../../../static/sentences.js";
import { button } from "../../../static/widgets.js";

/** The control for one result. `currentOrder()` gives the order on screen. Nothing is sent until it is pressed. */
export function saveCorrection(result, currentOrder) {
  let timedFrom = performance.now();
  const status = h("span.hint", { role: "status" });
  const saveButton = button("Save correction", () => attempt(save, "Not saved."));
  const deleteButton = button("Delete it", () => attempt(remove, "Not deleted."), { hidden: true });
  const annotator = accountName.then((name) => name ?? rememberedName() ?? "anonymous");
  let taskId;
  let isBusy = false;

  async function save() {
    const seconds = Math.min(3600, Math.round((performance.now() - timedFrom) / 100) / 10);
    const body = { items: result.items, suggestion: result.order, order: currentOrder(), seconds };
    taskId = (await callAs(await annotator, "corrections", body)).task_id;
    timedFrom = performance.now(); // a second save counts only its own time
    deleteButton.hidden = false;
    return `Saved ${namesOf(result, body.order)} as the right order, for retraining.`;
  }

  async function remove() {
    await callAs(await annotator, `corrections/${taskId}/delete`);
    saveButton.focus();
    deleteButton.hidden = true;
    return "Deleted.";
  }

  async function attempt(action, failure) {
    if (isBusy) return;
    isBusy = true;
    status.textContent = await action().catch((error) => `${failure} ${error.message}`);
    isBusy = false;
  }

  return h("div.save-correction", saveButton, status, deleteButton);
}
