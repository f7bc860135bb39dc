// A passage's items: what they are called, and how their orders compare.

import { h } from "./dom.js";

/** Its label, or its number in the paste. */
export const nameOf = (passage, item) => passage.labels?.[item] ?? String(item + 1);
export const namesOf = (passage, items) => items.map((item) => nameOf(passage, item)).join(" ");
export const isSameOrder = (one, other) => String(one) === String(other);
export const leadsTo = (prefix, order) => Boolean(order) && prefix.every((item, place) => item === order[place]);

export const sentence = (name, text) => [h("span.name", name), h("span.text", { dir: "auto" }, text)];
