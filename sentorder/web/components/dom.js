// Shared by every component. Gradio supplies `element`, `props`, `trigger` and `watch`.

/** An element. Strings among the children become text nodes, never markup. */
function h(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

/** Call `draw(value)` now and whenever Python sends a value. Returns the root that it should fill. */
function mount(className, draw) {
  // Gradio empties `element` whenever the value changes, so the component lives beside it.
  const root = h("div", { class: `component ${className}` });
  element.after(root);
  const redraw = () => draw(props.value ? JSON.parse(JSON.stringify(props.value)) : null);
  watch("value", redraw);
  queueMicrotask(redraw);
  return root;
}

/** What an item is called: its label, or its number in the paste. */
const nameOf = (passage, index) => passage.labels?.[index] ?? String(index + 1);

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
