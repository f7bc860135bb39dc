import { isConfirmed } from "../../../static/confirm.js";
import { actionButton } from "../../../static/panels.js";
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
