// The orders that someone has marked as right. The one in the list beside them is always saved too, as the main one.

import { fill, h, keepingFocus } from "./dom.js";
import { isSameOrder } from "./sentences.js";
import { actions, button, hint } from "./widgets.js";

export const hasOrder = (orders, order) => orders.some((other) => isSameOrder(other, order));
export const distinctOrders = (orders) => orders.filter((order, at) => !hasOrder(orders.slice(0, at), order));
export const areSameOrders = (some, others) =>
  some.every((order) => hasOrder(others, order)) && others.every((order) => hasOrder(some, order));

/** What is marked when an answer or a decision is opened. */
export const markedIn = ({ order, also = [] }) => (order && also.length ? distinctOrders([order, ...also]) : []);

/** `toggle` is the button that marks the order in hand. `on` has mark(orders) and show(order). */
export function rightOrders(toggle, nameOf, on) {
  const rows = h("ul", { "aria-label": "Orders marked as right" });
  const help = hint();

  function draw(order, marked) {
    const without = (one) => marked.filter((other) => !isSameOrder(other, one));
    const isMarked = hasOrder(marked, order);
    const tool = (label, one, onclick) => button(label, onclick, { "aria-label": `${label} ${nameOf(one)}` });
    const row = (one) =>
      h(
        "li",
        h("strong", nameOf(one)),
        isSameOrder(one, order)
          ? h("span.hint", "shown above")
          : [tool("Show", one, () => on.show(one)), tool("Remove", one, () => on.mark(without(one)))],
      );
    toggle.ariaPressed = String(isMarked);
    toggle.onclick = ({ detail }) => detail > 1 || on.mark(isMarked ? without(order) : [...marked, order]);
    help.textContent = isMarked ? "Marked. Now arrange another order, or save." : "";
    if (marked.length && !isMarked) help.textContent = "The order above is saved along with these.";
    keepingFocus(
      rows,
      () => fill(rows, marked.map(row)),
      () => toggle,
    );
  }

  return { element: h("div.right-orders", actions(toggle, help), rows), draw };
}
