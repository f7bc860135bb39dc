// Building elements. Strings among the children become text nodes, never markup.

const builder =
  (create) =>
  (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const node = create(tag);
    const given = children[0]?.constructor === Object ? children.shift() : {};
    const className = [classes, given.class].flat().filter(Boolean).join(" ");
    for (const [name, value] of Object.entries({ ...given, class: className || null })) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
    }
    for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
    return node;
  };

/** `h("tag.class", attributes, ...children)`. The attributes are optional, and their `class` may be a list. */
export const h = builder((tag) => document.createElement(tag));

/** As `h`, for SVG. */
export const s = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

export const fill = (node, ...children) => node.replaceChildren(...children.flat().filter(Boolean));

/** Without a message, `node` is hidden. */
export const showMessage = (node, message) => Object.assign(node, { textContent: message, hidden: !message });

/** If `redraw` takes the focus from within `scope`, it returns to that control, one with its id, or `fallback()`. */
export function keepingFocus(scope, redraw, fallback) {
  const focused = scope.contains(document.activeElement) && document.activeElement;
  redraw();
  if (!focused || focused === document.activeElement) return;
  const heir = focused.isConnected ? focused : (document.getElementById(focused.id) ?? fallback?.());
  heir?.focus({ preventScroll: true });
}

/** A listener that ignores the second click of a double click, which would land on whatever the first brought up. */
export const singleClick = (listener) => (event) => event.detail > 1 || listener(event);

export const isCtrl = (event, key) => (event.ctrlKey || event.metaKey) && event.key === key;
