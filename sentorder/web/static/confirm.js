import { h } from "./dom.js";
import { actions, hint } from "./widgets.js";

/** Asks before a grave step. The second click of the double click that brought the question up does not answer it. */
export function isConfirmed(question, yes = "Delete for good", warning = "This cannot be undone.") {
  const choices = actions(
    h("button.small", { autofocus: true }, "Cancel"),
    h("button.small.danger", { value: "yes" }, yes),
  );
  const onclick = (event) => event.detail > 1 && event.preventDefault();
  const form = h("form", { method: "dialog", onclick }, h("h2", question), hint(warning), choices);
  const dialog = document.querySelector(".component").appendChild(h("dialog", { "aria-label": question }, form));
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => (dialog.remove(), resolve(dialog.returnValue === "yes"))));
}
