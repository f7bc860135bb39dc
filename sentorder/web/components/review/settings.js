// A collection's settings, and deleting what it holds.

const QUEUES = [
  ["least_confident", "Least confident first"],
  ["in_order", "In the order of import"],
  ["random", "At random"],
];

const unsaved = new Map(); // by collection, so that a look at another tab loses no typing

/** Without a report, it makes a new collection. */
function settingsPanel({ report }) {
  const id = report?.collection.id;
  const values = unsaved.get(id) ?? report?.collection ?? listing.defaults;
  const controls = {
    name: h("input", { type: "text", maxlength: 100, value: values.name }),
    guidelines: h("textarea", { rows: 6, dir: "auto" }, values.guidelines),
    overlap: h("input", { type: "number", min: 1, value: values.overlap }),
    queue: select(QUEUES, values.queue),
    gold_every: h("input", { type: "number", min: 0, value: values.gold_every }),
    blind: checkbox(values.blind),
    paused: checkbox(values.paused),
  };
  const valueOf = (control) =>
    ({ checkbox: control.checked, number: control.valueAsNumber })[control.type] ?? control.value;
  const entered = () => Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, valueOf(control)]));
  const status = hint(unsaved.has(id) && "Not saved yet.");

  async function save() {
    const saved = await (id ? call("PATCH", `collections/${id}`, entered()) : call("POST", "collections", entered()));
    unsaved.delete(id);
    await go(
      { collection: saved.id, tab: id ? "settings" : "import" },
      id ? "Saved the settings." : `Made “${saved.name}”.`,
    );
  }

  const form = card(
    id ? "Settings" : "New collection",
    h("div", { class: "fields" }, field("Name", controls.name)),
    field("Guidelines", controls.guidelines, "Annotators see these beside each task."),
    h(
      "div",
      { class: "fields" },
      field("People a task", controls.overlap, "With two or more, you get agreement and adjudication."),
      field("Queue", controls.queue, "Where the model is least sure, it has most to learn."),
      field("One gold task in every", controls.gold_every, "On average, while any are left. 0 serves none."),
    ),
    field("Blind mode", controls.blind, "Annotators start from a shuffle, and never see the model’s suggestion."),
    field("Paused", controls.paused, "Annotators get none of its tasks."),
    actions(button(id ? "Save settings" : "Make the collection", save, "primary"), status),
  );
  form.addEventListener("input", () => {
    unsaved.set(id, entered());
    status.textContent = "Not saved yet.";
  });
  return [form, report && collectionRemoval(report)];
}

function collectionRemoval({ collection, annotators, done, open, gold }) {
  const ofPerson = ({ name, answered, skipped }) =>
    deleteButton(
      `Delete the work of ${name}`,
      `Delete what ${name} said of ${counted(answered + skipped, "task")}?`,
      async () => {
        await call("DELETE", `collections/${collection.id}/annotations?${query({ annotator: name })}`);
        await go({}, `Deleted the work of ${name}.`);
      },
    );
  const question = `Delete “${collection.name}”, its ${counted(done + open + gold, "task")} and all their answers?`;
  const ofCollection = deleteButton("Delete the collection", question, async () => {
    await call("DELETE", `collections/${collection.id}`);
    await go({ collection: null, tab: null }, `Deleted “${collection.name}”.`);
  });
  return card(
    "Delete",
    hint("When a person’s work is deleted, their tasks return to the queue. Backups and exports keep their copies."),
    actions(annotators.map(ofPerson), ofCollection),
  );
}
