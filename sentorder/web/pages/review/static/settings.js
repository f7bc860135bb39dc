// A collection's settings, and deleting what it holds.

import { h } from "../../../static/dom.js";
import { checkbox, entryOf, field, fields, input, select } from "../../../static/fields.js";
import { plural } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { query } from "../../../static/requests.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { actions, card, hint } from "../../../static/widgets.js";
import { call } from "./client.js";
import { deleteButton } from "./delete_button.js";
import { go } from "./place.js";

const QUEUES = { least_confident: "Least confident first", in_order: "In the order of import", random: "At random" };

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
  const entered = () => Object.entries(controls).map(([name, control]) => [name, control[entryOf(control)]]);
  // Only these are sent, so that an old tab takes back no one else's change.
  const changes = () => Object.fromEntries(entered().filter(([name, value]) => value !== stored[name]));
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
    field("Guidelines", controls.guidelines, "Annotators see these beside each task."),
    fields(
      field("People a task", controls.overlap, "With two or more, you get agreement and adjudication."),
      field("Queue", controls.queue, "Where the model is least sure, it has most to learn."),
      field("One gold task in every", controls.gold_every, "On average, while any are left. 0 serves none."),
    ),
    field("Blind mode", controls.blind, "Annotators start from a shuffle, and never see the model’s suggestion."),
    field("Paused", controls.paused, "Annotators get none of its tasks."),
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
