// The moves proposed for one passage. `noun` is "sentence" or "paragraph", and `first` is the first one's number.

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
const gapOf = (move) => move.to + (move.to > move.item);

/** One choice of a list. `show` is called when the reader points at it. */
function choice(title, detail, show, ...buttons) {
  const pick = ({ currentTarget }) => {
    for (const sibling of currentTarget.parentNode.children) sibling.classList.toggle("shown", sibling === currentTarget);
    show();
  };
  return h(
    "li",
    { onpointerenter: pick, onfocusin: pick, role: "group", "aria-label": title },
    h("strong", {}, title),
    hint(detail),
    h("div", { class: "actions" }, buttons),
  );
}

function choices(items) {
  items[0]?.classList.add("shown");
  return h("ol", { class: "choices" }, items);
}

function proposals({ id, check, moves, noun, first, show = () => {} }) {
  const once = (action) => (event) => event.detail > 1 || action(); // a double click must not answer the next too
  const items = moves.map((move, rank) => {
    const title = describe(move, noun, first);
    return choice(
      rank ? `Or ${title[0].toLowerCase()}${title.slice(1)}` : title,
      `${strength(move.probability)}. ${opening(check.items[move.item])}`,
      () => show(move),
      button("Accept", once(() => decide(draft.accept(id, move), id, `Accepted: ${title}.`)), { class: "primary" }),
      button("Reject", once(() => decide(draft.reject(id, move), id, `Rejected: ${title}.`))),
    );
  });
  return h("div", { class: "proposals", "data-passage": id }, choices(items));
}
