// Saving, withdrawing and deleting what is decided of a task.

import { rememberedName, rememberName } from "../../../static/annotator.js";
import { h } from "../../../static/dom.js";
import { checkbox, field, fields, input } from "../../../static/fields.js";
import { actionButton } from "../../../static/panels.js";
import { query } from "../../../static/requests.js";
import { actions } from "../../../static/widgets.js";
import { call } from "./client.js";
import { deleteButton } from "./delete_button.js";
import { go, openNextDispute } from "./place.js";

export function decisionForm(task, place, decision, isSignedIn) {
  const comment = input("text", { maxlength: 2000, value: task.adjudication?.comment });
  const name = input("text", { maxlength: 100, placeholder: "admin", value: rememberedName() });
  const gold = checkbox(Boolean(task.gold));

  async function save(order) {
    const adjudicator = name.value.trim();
    const body = { order, comment: comment.value, gold: gold.checked && order !== null, adjudicator };
    await call("PUT", `tasks/${task.id}/adjudication`, body);
    if (adjudicator) rememberName(adjudicator);
    const message = `Saved the decision on task ${task.id}.`;
    if (place.view === "disputed") return openNextDispute(task.collection_id, task.id, message);
    return go({ task: null }, message);
  }

  async function withdraw() {
    await call("DELETE", `tasks/${task.id}/adjudication`);
    await go({}, "It is an ordinary task again.");
  }

  return [
    fields(field("Comment", comment), !isSignedIn && field("Your name", name)),
    field("Use as a gold task", gold),
    actions(
      actionButton("Save this order", () => save(decision()), "primary"),
      actionButton("No single right order", () => save(null)),
      (task.adjudication || task.gold) &&
        actionButton(task.adjudication ? "Withdraw the decision" : "Remove the gold order", withdraw),
    ),
  ];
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
