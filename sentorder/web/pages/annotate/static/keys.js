// The keyboard. A control's `aria-keyshortcuts` is the key that presses it.

import { h } from "../../../static/dom.js";
import { button } from "../../../static/widgets.js";

export const keyCap = (key) => h("kbd", { "aria-hidden": "true" }, key);
export const keyButton = (label, key, attributes) =>
  button([label, keyCap(key)], null, { "aria-keyshortcuts": key, ...attributes });

/** `card` is the task in hand, if there is one. */
export function onKey(event, root, card) {
  const { target, ctrlKey, metaKey, altKey } = event;
  if (altKey || event.isComposing || !(root.contains(target) || target === document.body)) return;
  const isTyping = target.matches("textarea, select");
  let key = event.key === "Enter" ? "Enter" : event.key.toUpperCase();
  if (isTyping && key === "ESCAPE") return card?.focus();
  if (ctrlKey || metaKey) key = { Enter: "Enter", Z: isTyping ? null : "U" }[key];
  else if (isTyping || (key === "Enter" && target.matches("button:not([tabindex]), summary, a"))) return;

  if (/^[1-9]$/.test(key)) return card?.selectByName(Number(key));
  if (key === "J" || key === "K") return card?.selectNeighbour(key === "J" ? 1 : -1);
  const control = [...root.querySelectorAll("[aria-keyshortcuts]")].find((each) => each.ariaKeyShortcuts === key);
  if (!control || control.closest("[hidden]")) return;
  event.preventDefault();
  if (control.matches("textarea")) control.focus();
  else if (!event.repeat && !root.querySelector(".dragged")) control.click(); // a held key must not accept task after task
}
