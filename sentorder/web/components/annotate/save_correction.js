// The first page's Save correction. It needs requests.js and client.js.

/** The control for one result. `currentOrder()` gives the order on screen. Nothing is sent until it is pressed. */
function saveCorrection(result, currentOrder) {
  const shownAt = performance.now();
  const status = h("span", { class: "hint", role: "status" });
  const saveButton = h("button", { class: "small", onclick: () => attempt(save, "Not saved.") }, "Save correction");
  const deleteButton = h(
    "button",
    { class: "small", hidden: true, onclick: () => attempt(remove, "Not deleted.") },
    "Delete it",
  );
  const annotator = localStorage.getItem(NAME_KEY) ?? "anonymous";
  let taskId;
  let isBusy = false;

  async function save() {
    const seconds = Math.min(3600, Math.round((performance.now() - shownAt) / 100) / 10);
    const body = { items: result.items, suggestion: result.order, order: currentOrder(), seconds };
    taskId = (await callAs(annotator, "corrections", body)).task_id;
    deleteButton.hidden = false;
    return `Saved ${body.order.map((index) => nameOf(result, index)).join(" ")} as the right order, for retraining.`;
  }

  async function remove() {
    await callAs(annotator, `corrections/${taskId}/delete`);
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

  return h("div", { class: "save-correction" }, saveButton, status, deleteButton);
}
