// Tables. A title or a cell is its content, or a <th> or <td> of the caller's own.

import { h } from "./dom.js";

const cell = (tag, content, scope) => (content instanceof HTMLTableCellElement ? content : h(tag, { scope }, content));
const cells = (tag, contents, scope) => contents.map((content) => cell(tag, content, scope));

export const tableHead = (titles) => h("thead", h("tr", cells("th", titles, "col")));
export const tableRow = ([title, ...rest], attributes) =>
  h("tr", attributes, cell("th", title, "row"), cells("td", rest));

/** A box that scrolls sideways on a phone, and with a `label` by keyboard too. */
export const scrolling = (label, content) =>
  h("div.scroll", label && { tabindex: 0, role: "region", "aria-label": label }, content);

/** `rows` is a list, or a <tbody>. */
export const table = (titles, rows, label) =>
  scrolling(label, h("table", tableHead(titles), Array.isArray(rows) ? h("tbody", rows) : rows));
