// A figure as a file.

import { s } from "../../../static/dom.js";
import { download } from "../../../static/files.js";

const EXPORTED_STYLES = (
  "fill fill-opacity stroke stroke-width stroke-dasharray stroke-opacity stroke-linecap opacity " +
  "font-size font-weight font-style text-anchor"
).split(" ");

/** Saves an SVG that is on the page, as it looks there, with its tooltips as titles. */
export function saveSvg(svg, name) {
  const copy = svg.cloneNode(true);
  const originals = [svg, ...svg.querySelectorAll("*")];
  [copy, ...copy.querySelectorAll("*")].forEach((node, index) => {
    const style = getComputedStyle(originals[index]);
    if (!node.matches("svg, g"))
      for (const name of EXPORTED_STYLES) node.setAttribute(name, style.getPropertyValue(name));
    if (node.dataset.tip) node.prepend(s("title", node.dataset.tip));
    for (const name of node.getAttributeNames()) if (/^(data-|class$|tabindex$)/.test(name)) node.removeAttribute(name);
  });
  const colour = getComputedStyle(svg).getPropertyValue("--card").trim();
  const paper = s("rect", { width: "100%", height: "100%", fill: colour });
  copy.prepend(s("title", svg.getAttribute("aria-label")), paper);
  copy.setAttribute("font-family", "sans-serif");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
  const notInXml = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
  const text = new XMLSerializer().serializeToString(copy).replace(notInXml, " ");
  download(`sentorder-${name}.svg`, text, "image/svg+xml");
}
