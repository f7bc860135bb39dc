// Choosing one passage of a file that has several, such as a chapter.

import { h, singleClick } from "../../../static/dom.js";
import { button, hint, note } from "../../../static/widgets.js";

/** `file` is what opening.py gives, with its `name` and `unit`. `take(text)` follows a choice. */
export function pickPassage({ name, unit, text, passages, notes }, current, take) {
  const choose = (chosen) => singleClick(() => (dialog.close(), take(chosen)));
  const items = unit === "paragraphs" ? "paragraphs" : "sentences";
  function row({ text, heading, place, size, reason }) {
    const facts = [heading, place, `${size} ${items}`].filter(Boolean).join(" · ");
    const attributes = { type: "button", onclick: choose(text), "aria-current": text === current && "true" };
    const excerpt = h("span.excerpt", { dir: "auto" }, text.slice(0, 300));
    return h("li", h("button", attributes, excerpt, h("span.hint", facts), reason && h("span.hint.reason", reason)));
  }
  const [good, others] = [passages.filter(({ reason }) => !reason), passages.filter(({ reason }) => reason)];
  const ranking = unit === "paragraphs" ? "" : " The most promising come first, judged by their length and wording.";
  const dialog = h(
    "dialog.passages",
    { "aria-label": "Choose a passage", onclose: () => dialog.remove() },
    h(
      "div.heading",
      h("h2", "Choose a passage"),
      text && button("Use them all", choose(text)),
      button(
        "Cancel",
        singleClick(() => dialog.close()),
      ),
    ),
    hint(`${name} has ${passages.length} that can be ordered.${ranking}`),
    h(
      "div.scroll",
      notes.slice(0, 5).map(note),
      h("ul", good.map(row)),
      others.length > 0 && [h("h3", "Less suitable"), h("ul", others.map(row))],
    ),
  );
  document.querySelector("dialog.passages")?.remove();
  document.querySelector(".component").append(dialog);
  dialog.showModal();
  (dialog.querySelector("[aria-current]") ?? dialog.querySelector("li button")).focus();
}
