// Saving, withdrawing and deleting what is decided of a task.

import { rememberedName, rememberName } from "../../../static/annotator.js";
import { h } from "../../../static/dom.js";
import { checkbox, field, fields, input } from "../../../static/fields.js";
import { actionButton } from "../../../static/panels.js";
import { query } from "../../../static/requests.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { actions } from "../../../static/widgets.js";
import { call } from "./client.js";
import { deleteButton } from "./delete_button.js";
import { go, openNextDispute } from "./place.js";

/** The `order`, `also`, `comment` and `gold` that were changed here and not saved. */
export const unsavedDecision = (task) => readTab(`decision.${task.id}`) ?? {};
export const keepDecision = (task, work) => writeTab(`decision.${task.id}`, work);
export const changeDecision = (task, changes) => keepDecision(task, { ...unsavedDecision(task), ...changes });

/** `decision()` gives the `order` and the orders that are marked as right, `also`. */
export function decisionForm(task, place, decision, account) {
  const byHand = task.adjudication?.settlement ? null : task.adjudication;
  const start = { comment: byHand?.comment, gold: Boolean(task.gold), ...unsavedDecision(task) };
  const oninput = () => changeDecision(task, { comment: comment.value });
  const comment = input("text", { maxlength: 2000, value: start.comment, oninput });
  const name = input("text", { maxlength: 100, placeholder: "admin", value: rememberedName() });
  const gold = checkbox(start.gold, () => changeDecision(task, { gold: gold.checked }));
  const { revision } = task;

  /** After a conflict, the other decision shows beside what was entered here. */
  const showingConflicts = (action) => () =>
    action().catch((error) => (error.status === 409 ? go({}, error.message) : Promise.reject(error)));

  async function save({ order, also }) {
    const adjudicator = account ?? name.value.trim();
    const body = { order, also, comment: comment.value, gold: gold.checked && order !== null, adjudicator, revision };
    changeDecision(task, decision());
    await call("PUT", `tasks/${task.id}/adjudication`, body);
    keepDecision(task, null);
    if (adjudicator && !account) rememberName(adjudicator);
    const message = `Saved the decision on task ${task.id}.`;
    if (place.view === "disputed") return openNextDispute(task.collection_id, task.id, message);
    return go({ task: null }, message);
  }

  async function withdraw() {
    await call("DELETE", `tasks/${task.id}/adjudication?revision=${revision}`);
    await go({}, "Withdrawn. It stays among the decisions so far.");
  }

  const saveButton = actionButton(
    "",
    showingConflicts(() => save(decision())),
    "primary",
  );
  const parts = [
    fields(field("Comment", comment), !account && field("Your name", name)),
    field("Use as a gold task", gold),
    actions(
      saveButton,
      actionButton(
        "No single right order",
        showingConflicts(() => save({ order: null, also: [] })),
      ),
      (task.adjudication || task.gold) &&
        actionButton(task.adjudication ? "Withdraw the decision" : "Remove the gold order", showingConflicts(withdraw)),
    ),
  ];
  return { parts, saveButton };
}

export function taskRemoval(task) {
  const ofAnswer = ({ annotator }) => {
    const path = `collections/${task.collection_id}/annotations?${query({ annotator, task: task.id })}`;
    return deleteButton(`the answer of ${annotator}`, `Delete what ${annotator} said of this task?`, path);
  };
  const question = "Delete this task and its answers?";
  const ofTask = deleteButton("the task", question, `tasks/${task.id}`, { task: null }, `task ${task.id}`);
  const buttons = [...task.annotations.filter((answer) => answer.current).map(ofAnswer), ofTask];
  return h("details", h("summary.hint", "Delete…"), actions(buttons));
}
