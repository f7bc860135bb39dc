// SVG figures, and their export.

const SVG = "http://www.w3.org/2000/svg";
const LEGEND_LINE = 20;
const CHARACTER_WIDTH = 7; // a generous guess at 12px
const EXPORTED_STYLES = (
  "fill fill-opacity stroke stroke-width stroke-dasharray stroke-opacity stroke-linecap opacity " +
  "font-size font-weight font-style text-anchor"
).split(" ");

/** As `h`, for SVG. */
function s(tag, attributes = {}, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== false && value != null) node.setAttribute(name, value);
  for (const child of children.flat(2)) if (child || child === 0) node.append(child);
  return node;
}

/** Text whose middle is at height `y`. */
const label = (x, y, text, className) => s("text", { x, y: y + 4, class: className }, text);

function shortened(text, width) {
  const characters = [...text];
  const room = Math.floor(width / CHARACTER_WIDTH);
  return characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : text;
}

const lineSample = (className) => s("path", { d: "M0 0H26", class: className });
const boxSample = (className) => s("g", { class: className }, s("rect", { x: 3, y: -7, width: 20, height: 14, rx: 4 }));

/** A drawing, below a legend of [sample, meaning] pairs. */
function drawing(title, width, height, legend, ...shapes) {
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

/** Saves an SVG that is on the page, as it looks there, with its tooltips as titles. */
function saveSvg(svg, name) {
  const copy = svg.cloneNode(true);
  const originals = [svg, ...svg.querySelectorAll("*")];
  [copy, ...copy.querySelectorAll("*")].forEach((node, index) => {
    const style = getComputedStyle(originals[index]);
    if (!node.matches("svg, g"))
      for (const name of EXPORTED_STYLES) node.setAttribute(name, style.getPropertyValue(name));
    if (node.dataset.tip) node.prepend(s("title", {}, node.dataset.tip));
    for (const name of node.getAttributeNames()) if (/^(data-|class$|tabindex$)/.test(name)) node.removeAttribute(name);
  });
  const paper = s("rect", {
    width: "100%",
    height: "100%",
    fill: getComputedStyle(svg).getPropertyValue("--card").trim(),
  });
  copy.prepend(s("title", {}, svg.getAttribute("aria-label")), paper);
  copy.setAttribute("font-family", "sans-serif");
  const notInXml = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
  download(
    `sentorder-${name}.svg`,
    new XMLSerializer().serializeToString(copy).replace(notInXml, " "),
    "image/svg+xml",
  );
}

function figureHeading(title, save, ...tools) {
  const button = smallButton("Save SVG", save, { "aria-label": `Save SVG: ${title}` });
  return h("div", { class: "heading" }, h("h3", {}, title), tools, button);
}

function figure(name, svg, ...tools) {
  const title = svg.getAttribute("aria-label");
  return h(
    "figure",
    { class: name },
    figureHeading(title, () => saveSvg(svg, name), ...tools),
    h("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": title }, svg),
  );
}
