import { h } from "../../../static/dom.js";
import { actionButton } from "../../../static/panels.js";
import { actions, hint } from "../../../static/widgets.js";
import { call } from "./client.js";
import { go } from "./place.js";

/** A button that asks, deletes `path`, and goes on to the place `changes`, saying that `name` has gone. */
export function deleteButton(what, question, path, changes = {}, name = what) {
  async function remove() {
    if (!(await isConfirmed(question))) return;
    await call("DELETE", path);
    await go(changes, `Deleted ${name}.`);
  }
  return actionButton(`Delete ${what}`, remove, "small danger");
}

function isConfirmed(question) {
  const cancel = h("button.small", { autofocus: true }, "Cancel");
  const choices = actions(cancel, h("button.small.danger", { value: "delete" }, "Delete for good"));
  const form = h("form", { method: "dialog" }, h("h2", question), hint("This cannot be undone."), choices);
  const dialog = document.querySelector(".review").appendChild(h("dialog", { "aria-label": question }, form));
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => (dialog.remove(), resolve(dialog.returnValue === "delete"))));
}
