// The small pieces that pages are made of. base.css styles them.

import { h, showMessage } from "./dom.js";

export const hint = (...parts) => h("p.hint", ...parts);
export const note = (text) => h("p.note", text);
export const problem = (message) => h("p.problem", { role: "alert", hidden: !message }, message);
export const actions = (...parts) => h("div.actions", ...parts);
export const heading = (title, ...tools) => h("div.heading", h("h2", title), tools);
export const card = (top, ...rest) => h("section.card", typeof top === "string" ? h("h2", top) : top, rest);
export const empty = (title, ...content) => h("div.empty", h("h2", title), content);
export const fold = (attributes, title, ...content) => h("details", attributes, h("summary", title), content);

export const button = (label, onclick, attributes) =>
  h("button", { type: "button", class: "small", onclick, ...attributes }, label);

/** Runs `action`. `box` shows what goes wrong, and is hidden otherwise. */
export async function reportIn(box, action) {
  try {
    showMessage(box, "");
    await action();
  } catch (error) {
    showMessage(box, error.message).scrollIntoView({ block: "nearest" });
  }
}

/** What a screen reader says. A page puts it among its elements. */
export const announcer = h("p.unseen", { role: "status" });
export const announce = (message) => (announcer.textContent = message);
