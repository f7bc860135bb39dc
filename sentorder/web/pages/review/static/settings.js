// A collection's settings, and deleting what it holds.

import { fill, h } from "../../../static/dom.js";
import { checkbox, entryOf, field, fields, input, select } from "../../../static/fields.js";
import { plural } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { query } from "../../../static/requests.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { fromTree } from "../../../static/task_notes.js";
import { whenCalm } from "../../../static/when_calm.js";
import { actions, card, hint } from "../../../static/widgets.js";
import { call } from "./client.js";
import { deleteButton } from "./delete_button.js";
import { go } from "./place.js";

const QUEUES = { least_confident: "Least confident first", in_order: "In the order of import", random: "At random" };
const RISKS = { order: "It may give the order away.", gold: "It would show which tasks are gold." };

/** A name that is `known` may have a comma in it. */
function namesIn(text, known) {
  const names = text.split("\n").flatMap((line) => (known.includes(line.trim()) ? line : line.split(/[,;]/)));
  return names.map((name) => name.trim()).filter(Boolean);
}

/** Without a report, it makes a new collection. */
export function settingsPanel({ report, listing }) {
  const id = report?.collection.id;
  const [stored, key] = [report?.collection ?? listing.defaults, `settings.${id}`];
  const values = { ...stored, ...readTab(key) };
  const controls = {
    name: input("text", { maxlength: 100, value: values.name }),
    guidelines: h("textarea", { rows: 6, dir: "auto" }, values.guidelines),
    overlap: input("number", { min: 1, value: values.overlap }),
    queue: select(QUEUES, values.queue),
    gold_every: input("number", { min: 0, value: values.gold_every }),
    blind: checkbox(values.blind),
    paused: checkbox(values.paused),
  };
  const annotators = h("textarea", { rows: 2, dir: "auto" }, values.annotators.join("\n"));
  const metadata = report?.fields ?? [];
  const boxes = metadata.map(({ name, shown }) => checkbox(values.shown_fields?.includes(name) ?? shown));
  let shownFields = values.shown_fields; // null until someone chooses
  const choose = () => (shownFields = metadata.filter((_, at) => boxes[at].checked).map(({ name }) => name));
  const switches = metadata.map(({ name, gives_away }, at) => field(name, boxes[at], RISKS[gives_away]));
  const preview = h("div.guidelines", { dir: "auto", role: "group", "aria-label": "Preview" });
  const showPreview = whenCalm(preview, async (isStale) => {
    const { tree } = await call("POST", "guidelines", { guidelines: controls.guidelines.value });
    if (!isStale()) fill(preview, fromTree(tree));
  });
  controls.guidelines.addEventListener("input", showPreview);
  if (values.guidelines) showPreview.now();
  const entered = () => [
    ...Object.entries(controls).map(([name, control]) => [name, control[entryOf(control)]]),
    ["annotators", namesIn(annotators.value, stored.annotators)],
    ["shown_fields", shownFields],
  ];
  const isChanged = ([name, value]) => JSON.stringify(value) !== JSON.stringify(stored[name]);
  // Only these are sent, so that an old tab takes back no one else's change.
  const changes = () => Object.fromEntries(entered().filter(isChanged));
  const status = hint(readTab(key) && "Not saved yet.");

  async function save() {
    const saved = await (id ? call("PATCH", `collections/${id}`, changes()) : call("POST", "collections", changes()));
    writeTab(key, null);
    const [tab, message] = id ? ["settings", "Saved the settings."] : ["import", `Made “${saved.name}”.`];
    await go({ collection: saved.id, tab }, message);
  }

  const form = card(
    id ? "Settings" : "New collection",
    fields(field("Name", controls.name)),
    field("Guidelines", controls.guidelines, "In Markdown. Annotators see these beside each task."),
    preview,
    field("Annotators", annotators, "A name a line, or with commas between. If it is empty, everybody gets its tasks."),
    fields(
      field("People a task", controls.overlap, "With two or more, you get agreement and adjudication."),
      field("Queue", controls.queue, "Where the model is least sure, it has most to learn."),
      field("One gold task in every", controls.gold_every, "On average, while any are left. 0 serves none."),
    ),
    field("Blind mode", controls.blind, "Annotators start from a shuffle, and never see the model’s suggestion."),
    field("Paused", controls.paused, "Annotators get none of its tasks."),
    metadata.length > 0 &&
      h(
        "fieldset",
        { oninput: choose },
        h("legend", "Metadata that annotators see"),
        hint("Until you choose here, they see the fields that give nothing away, and in blind mode none."),
        fields(switches),
      ),
    actions(actionButton(id ? "Save settings" : "Make the collection", save, "primary"), status),
  );
  form.addEventListener("input", () => {
    writeTab(key, changes());
    status.textContent = "Not saved yet.";
  });
  return [form, report && collectionRemoval(report)];
}

function collectionRemoval({ collection, annotators, done, open, gold }) {
  const [path, title] = [`collections/${collection.id}`, `“${collection.name}”`];
  const ofPerson = ({ name, answered, skipped }) => {
    const question = `Delete what ${name} said of ${plural(answered + skipped, "task")}?`;
    return deleteButton(`the work of ${name}`, question, `${path}/annotations?${query({ annotator: name })}`);
  };
  const question = `Delete ${title}, its ${plural(done + open + gold, "task")} and all their answers?`;
  const ofCollection = deleteButton("the collection", question, path, { collection: null, tab: null }, title);
  return card(
    "Delete",
    hint("When a person’s work is deleted, their tasks return to the queue. Backups and exports keep their copies."),
    actions(annotators.map(ofPerson), ofCollection),
  );
}
