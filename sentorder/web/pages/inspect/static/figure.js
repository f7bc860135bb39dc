// SVG figures.

import { h, s } from "../../../static/dom.js";
import { scrolling } from "../../../static/tables.js";
import { button } from "../../../static/widgets.js";
import { saveSvg } from "./save_svg.js";

const LEGEND_LINE = 20;
export const CHARACTER_WIDTH = 7; // a generous guess at 12px

/** Text whose middle is at height `y`. */
export const label = (x, y, text, className) => s("text", { x, y: y + 4, class: className }, text);

export function shortened(text, width) {
  const characters = [...text];
  const room = Math.floor(width / CHARACTER_WIDTH);
  return characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : text;
}

export const lineSample = (className) => s("path", { d: "M0 0H26", class: className });
export const boxSample = (className) =>
  s("g", { class: className }, s("rect", { x: 3, y: -7, width: 20, height: 14, rx: 4 }));

/** A drawing, below a legend of [sample, meaning] pairs. */
export function drawing(title, width, height, legend, ...shapes) {
  let [x, y] = [4, LEGEND_LINE / 2];
  const entries = legend.filter(Boolean).map(([sample, meaning]) => {
    const room = 44 + meaning.length * CHARACTER_WIDTH;
    if (x > 4 && x + room - 12 > width) [x, y] = [4, y + LEGEND_LINE];
    x += room;
    return s("g", { transform: `translate(${x - room} ${y})` }, sample, label(32, 0, meaning, "faint"));
  });
  const top = entries.length ? y + LEGEND_LINE : 0;
  return s(
    "svg",
    { width, height: top + height, viewBox: `0 0 ${width} ${top + height}`, role: "group", "aria-label": title },
    entries,
    s("g", { transform: `translate(0 ${top})` }, ...shapes),
  );
}

export function figureHeading(title, save, ...tools) {
  const saveButton = button("Save SVG", save, { "aria-label": `Save SVG: ${title}` });
  return h("div.heading", h("h3", title), tools, saveButton);
}

export function figure(name, svg, ...tools) {
  const title = svg.getAttribute("aria-label");
  const top = figureHeading(title, () => saveSvg(svg, name), ...tools);
  return h(`figure.${name}`, top, scrolling(title, svg));
}
