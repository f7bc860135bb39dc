// An exercise's right orders: its answer, those accepted too, and a field for another.

import { h } from "../../../static/dom.js";
import { actionButton } from "../../../static/panels.js";
import { actions, hint } from "../../../static/widgets.js";
import { change, redraw } from "./changes.js";
import { route, worksheet } from "./work.js";

/** `puzzles` has one {key, answer} a version. `named(name, button)` gives a control its id, and `focus(name)` goes to it. */
export function drawOrders(card, puzzles, { named, focus }) {
  const hasVersions = puzzles.length > 1;
  const answers = puzzles.map(({ answer }, index) =>
    h("span", hasVersions ? `Version ${index + 1}: ` : "Answer: ", h("strong", answer)),
  );

  function alsoRight(order) {
    const written = order.map((place) => puzzles[0].key[place]).join(" ");
    const rests = card.given.some((place) => order[place] !== place);
    const takeBack = actionButton("Take back", async () => {
      await change(
        card,
        () => ({ accepted: card.accepted.filter((other) => String(other) !== String(order)) }),
        `${written} is no longer accepted.`,
      );
      focus("order");
    });
    takeBack.ariaLabel = `Take back ${written}`;
    const text = h("span", hasVersions ? "Also right in version 1: " : "Also right: ", h("strong", written));
    return h(
      "div.actions.accepted",
      text,
      takeBack,
      rests && hint("It does not count while it moves a given sentence."),
    );
  }

  function orderForm() {
    const close = async () => ((card.typedOrder = null), await redraw(), focus("order"));
    async function accept() {
      const { exercise } = await route("accept", { set: worksheet([card]), exercise: 1, order: card.typedOrder });
      if (exercise.accepted.length === card.accepted.length) throw new Error("That order is right already.");
      await change(card, () => ({ accepted: exercise.accepted, typedOrder: null }));
      focus("order");
    }
    const acceptButton = actionButton("Accept", accept);
    const label = hasVersions ? "Another right order, as in version 1" : "Another right order";
    const entry = h("input", {
      value: card.typedOrder,
      "aria-label": label,
      placeholder: label,
      autocomplete: "off",
      oninput: () => (card.typedOrder = entry.value),
      onkeydown: ({ key }) => key === "Enter" && acceptButton.click(),
    });
    return actions({ class: "own-order" }, named("typed", entry), acceptButton, actionButton("Cancel", close));
  }

  return [h("p.answers", answers), ...card.accepted.map(alsoRight), card.typedOrder !== null && orderForm()];
}
