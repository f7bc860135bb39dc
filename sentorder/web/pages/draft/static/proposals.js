// The moves proposed for one passage. `noun` is "sentence" or "paragraph", and `first` is the first one's number.

import { h, singleClick } from "../../../static/dom.js";
import { actions, button, hint } from "../../../static/widgets.js";
import { decide, draft } from "./session.js";

function opening(text) {
  const words = text.split(" ");
  return `“${words.slice(0, 8).join(" ").slice(0, 80)}${words.length > 8 ? "…" : ""}”`;
}

function describe(move, noun, first) {
  const low = first + Math.min(move.item, move.to);
  if (Math.abs(move.item - move.to) === 1) return `Swap ${noun}s ${low} and ${low + 1}`;
  const place = move.to ? `after ${noun} ${first + move.order[move.to - 1]}` : `before ${noun} ${first}`;
  return `Move ${noun} ${first + move.item} ${place}`;
}

const strength = (probability) =>
  probability >= 0.8 ? "Very likely better" : probability >= 0.5 ? "Probably better" : "May be better";

/** The gap that a move fills, as the number of items before it in the present order. */
export const gapOf = (move) => move.to + (move.to > move.item);

/** One choice of a list. `show` is called when the reader points at it. */
export function choice(title, detail, show, ...buttons) {
  const pick = ({ currentTarget }) => {
    for (const sibling of currentTarget.parentNode.children)
      sibling.classList.toggle("shown", sibling === currentTarget);
    show();
  };
  const attributes = { onpointerenter: pick, onfocusin: pick, role: "group", "aria-label": title };
  return h("li", attributes, h("strong", title), hint(detail), actions(buttons));
}

export function choices(items) {
  items[0]?.classList.add("shown");
  return h("ol.choices", items);
}

export function proposals({ id, check, moves, noun, first, show = () => {} }) {
  const items = moves.map((move, rank) => {
    const title = describe(move, noun, first);
    const answer = (label, kind, changed) => {
      const press = singleClick(() => decide(changed(), id, `${label}ed: ${title}.`));
      return button(label, press, { class: kind });
    };
    return choice(
      rank ? `Or ${title[0].toLowerCase()}${title.slice(1)}` : title,
      `${strength(move.probability)}. ${opening(check.items[move.item])}`,
      () => show(move),
      answer("Accept", "primary", () => draft.accept(id, move)),
      answer("Reject", "small", () => draft.reject(id, move)),
    );
  });
  return h("div.proposals", { "data-passage": id }, choices(items));
}
