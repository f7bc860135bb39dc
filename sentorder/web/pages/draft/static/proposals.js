// The proposals for one passage, as cards: what to do, how sure that is, and why.

import { h, singleClick } from "../../../static/dom.js";
import { chance } from "../../../static/format.js";
import { actions, button, hint } from "../../../static/widgets.js";
import { moved } from "./draft.js";
import { decide, draft } from "./session.js";

function opening(text) {
  const words = text.split(" ");
  return `“${words.slice(0, 8).join(" ").slice(0, 80)}${words.length > 8 ? "…" : ""}”`;
}

const numberOf = (paragraph) => draft.paragraphs.indexOf(paragraph) + 1;
const nounOf = (id) => (draft.isRun(id) ? "paragraph" : "sentence");
const countOf = (id, item) => (draft.isRun(id) ? numberOf(draft.orders[id][item]) : item + 1);
const nameOf = (id, item) => `${nounOf(id)} ${countOf(id, item)}`;

function titleOf(proposal) {
  const { kind, id, item, to, home } = proposal;
  const subject = nameOf(id, item);
  if (kind === "break") return `Start a new paragraph at ${subject}`;
  if (kind === "stray")
    return home === undefined ? `Remove ${subject}` : `Move ${subject} to paragraph ${numberOf(home)}`;
  const low = countOf(id, Math.min(item, to));
  if (Math.abs(item - to) === 1) return `Swap ${nounOf(id)}s ${low} and ${low + 1}`;
  return `Move ${subject} ${to ? `after ${nameOf(id, gapOf(proposal) - 1)}` : `before ${nameOf(id, 0)}`}`;
}

/** Only what the models found. A move without a cue gets no reason. */
function detailOf({ kind, id, item, to, home, cue }) {
  if (kind === "stray" && home === undefined) return "It does not seem to belong here, or in any other paragraph.";
  if (kind === "stray") return `It would go ${to ? "after" : "before"} ${opening(draft.items(home)[to && to - 1])}`;
  if (!cue) return draft.isRun(id) && opening(draft.items(id)[item]);
  const order = moved([...draft.orders[id].keys()], item, to);
  const link = cue.repeats ? "take up a word of" : "point back to";
  const referent = nameOf(id, order[order.indexOf(cue.item) - 1]);
  return [h("mark.cue", cue.word), ` in ${nameOf(id, cue.item)} seems to ${link} ${referent}.`];
}

/** The gap that a move fills, as the number of items before it in the present order. */
export const gapOf = (move) => move.to + (move.to > move.item);

/** One choice of a list. `show` is called when the reader points at it. */
export function choice({ title, sureness, detail, show }, ...buttons) {
  const pick = ({ currentTarget }) => {
    for (const sibling of currentTarget.parentNode.children)
      sibling.classList.toggle("shown", sibling === currentTarget);
    show();
  };
  const attributes = { onpointerenter: pick, onfocusin: pick, role: "group", "aria-label": title };
  return h("li", attributes, h("strong", title), detail && hint(detail), actions(buttons, sureness));
}

export function choices(items) {
  items[0]?.classList.add("shown");
  return h("ol.choices", items);
}

/** What each card says. */
export const cardsOf = (proposals) =>
  proposals.map((proposal) => ({
    ...proposal,
    title: titleOf(proposal),
    where: proposal.home >= 0 && detailOf(proposal),
  }));

/** Moves are alternatives. Strays and breaks are not. */
export function proposalList(cards, show = () => {}) {
  const items = cards.map((card, rank) => {
    const { kind, id, title, probability } = card;
    const answer = (label, style, changed) => {
      const press = singleClick(() => decide(changed(), id, `${label}ed: ${title}.`));
      return button(label, press, { class: style });
    };
    return choice(
      {
        title: rank && kind === "move" ? `Or ${title[0].toLowerCase()}${title.slice(1)}` : title,
        sureness: h("span.sureness", `${chance(probability)} sure`),
        detail: detailOf(card),
        show: () => show(card),
      },
      answer("Accept", "primary", () => draft.accept(card)),
      answer("Reject", "small", () => draft.reject(card)),
    );
  });
  return h("div.proposals", { "data-passage": cards[0].id }, choices(items));
}
