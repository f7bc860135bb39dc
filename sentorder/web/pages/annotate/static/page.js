// /annotate: finds out who is there, then gives them a desk and the keyboard.

import { accountName, rememberedName, rememberName } from "../../../static/annotator.js";
import { fill, h } from "../../../static/dom.js";
import { button, hint } from "../../../static/widgets.js";
import { makeDesk } from "./desk.js";
import { onKey } from "./keys.js";

const header = (...rest) => h("header", h("h1", "Annotate"), rest);

export default async function mount(root) {
  let desk;

  function askName() {
    const box = h("input", { required: true, maxlength: 100, pattern: ".*\\S.*", autocomplete: "nickname" });
    box.value = rememberedName();
    function onsubmit(event) {
      event.preventDefault();
      rememberName(box.value.trim());
      openDesk(box.value.trim(), true);
    }
    const help = hint("It is stored with your answers, and brings you back to your own tasks.");
    const form = h("form.result", { onsubmit }, h("label", "Your name", box), help, h("button.primary", "Start"));
    desk = null;
    fill(root, header(), form);
    box.focus();
  }

  function openDesk(name, canChange) {
    desk = makeDesk(name);
    fill(root, header(h("span.hint", `as ${name}`), canChange && button("Change name", askName)), desk.element);
    desk.start();
  }

  // A clicked button would keep the focus, and take the next Enter for itself.
  root.addEventListener("click", ({ detail, target }) => {
    if (detail && target.closest("button:not([tabindex]), summary, a")) desk?.card()?.focus();
  });
  document.addEventListener("keydown", (event) => desk && onKey(event, root, desk.card()));
  const name = await accountName;
  const known = name ?? rememberedName();
  known ? openDesk(known, !name) : askName();
}
