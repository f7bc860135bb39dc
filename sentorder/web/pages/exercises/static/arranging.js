// Choosing among the cards: sorting and moving them, ticking them all, and those that are set aside.

import { fill, h } from "../../../static/dom.js";
import { select } from "../../../static/fields.js";
import { movableList } from "../../../static/movable_list.js";
import { actionButton } from "../../../static/panels.js";
import { actions, announcer, fold, hint, problem, reportIn } from "../../../static/widgets.js";
import { adviceOn, levelOf, measures } from "./advice.js";
import { openingWords } from "./cards.js";
import { check, rearranging } from "./changes.js";
import { TICKED_AT_FIRST } from "./opening.js";
import { partsOf, route, shownCards, tickedCards, work } from "./work.js";

const SORTS = {
  "": "Sort…",
  best: "Best first",
  level: "Easiest to read first",
  difficulty: "Easiest to order first",
  text: "As in the text",
};
const RANKS = {
  level: levelOf,
  difficulty: (card) => ({ easy: 0, medium: 1, hard: 2 })[adviceOn(card)?.difficulty],
  text: (card) => card.number,
};

/** Cards without a rank come last. */
async function sorted(by) {
  const cards = shownCards();
  const rank = (card) => RANKS[by](card) ?? Number.MAX_VALUE;
  if (by !== "best") return cards.sort((one, other) => rank(one) - rank(other));
  const passage = (card) => ({ sentences: card.sentences, ...partsOf(adviceOn(card) ?? {}, ["difficulty", "rival"]) });
  return (await route("rate", { passages: cards.map(passage) })).best.map((index) => cards[index]);
}

function putFirst(cards) {
  work.cards = [...new Set([...cards.filter((card) => work.cards.includes(card)), ...work.cards])];
  work.isArranged = true;
}

/** `show()` brings it up to date. `reorder` is the button for the list to rearrange. */
export function toolbar(reorder) {
  const failure = problem("");
  const sort = select(SORTS, "", { "aria-label": "Sort the exercises" });
  sort.onchange = () =>
    reportIn(failure, async () => {
      const by = sort.value;
      sort.value = "";
      const cards = await sorted(by);
      await rearranging(`Sorted: ${SORTS[by].toLowerCase()}.`, () => putFirst(cards));
    });

  const areAllTicked = () => tickedCards().length === shownCards().length;
  const tickAll = actionButton("", () => {
    const isTicked = !areAllTicked();
    const tick = () => shownCards().forEach((card) => (card.isTicked = isTicked));
    return rearranging(isTicked ? "All were ticked." : "All were unticked.", tick);
  });

  async function chooseAgain() {
    const cards = await sorted("best");
    await rearranging("The clearest passages were ticked, and put first.", () => {
      putFirst(cards);
      cards.forEach((card, rank) => (card.isTicked = rank < TICKED_AT_FIRST));
    });
    sort.focus();
  }
  const offer = actions(
    hint("These were chosen by their wording. The model has now tried them all."),
    actionButton("Put the clearest first", chooseAgain),
  );

  const node = h("div.choosing", actions(sort, reorder, tickAll), offer, failure);
  function show() {
    const cards = shownCards();
    node.hidden = cards.length < 2;
    tickAll.textContent = areAllTicked() ? "Untick all" : "Tick all";
    offer.hidden = !(work.isProposed && cards.every(adviceOn) && cards.some((card) => adviceOn(card).difficulty));
  }
  return { node, show };
}

/** A line a card, to drag. `show()` leaves it alone while it has the cards in their order. */
export function reorderList() {
  const node = h("section.result", { "aria-label": "Reorder" });
  let listed = [];
  function show() {
    const cards = shownCards();
    const looks = cards.map((card) => [card.id, card.isTicked, card.title, card.sentences[0]].join());
    if (String(looks) === String(listed)) return;
    listed = looks;
    const row = (card) =>
      h("div.text", { class: !card.isTicked && "unticked" }, card.title || card.sentences[0], actions(measures(card)));
    const help = "Drag an exercise, or focus it and press ↑ or ↓. Unticked ones are struck out.";
    const moving = movableList("ol.sentences", "The exercises", cards.map(row), help, (item) => {
      listed = moving.order().map((index) => looks[index]);
      const moved = moving.order().map((index) => work.cards.find(({ id }) => id === cards[index].id));
      rearranging(`“${cards[item].title || openingWords(cards[item])}” was moved.`, () => putFirst(moved));
    });
    moving.arrange([...cards.keys()]);
    fill(node, moving.help, moving.list, announcer);
  }
  return { node, show };
}

/** Its rows are built only while it is open, since a book may have hundreds. */
export function asideFold() {
  const [title, list] = [h("span"), h("ul.aside")];
  const node = fold({ class: "card", ontoggle: () => show() }, title, list);

  function row(card) {
    async function use() {
      await check(card);
      await rearranging("It is now among your exercises.", () => Object.assign(card, { reason: "", isTicked: true }));
      node.firstChild.focus({ preventScroll: true });
    }
    const why = actions(
      h("strong", card.reason),
      hint(card.place),
      card.sentences.length > 1 && actionButton("Use it", use),
    );
    return h("li", why, h("p", { dir: "auto" }, card.sentences.join(" ")));
  }

  function show() {
    const cards = work.cards.filter((card) => card.reason && !card.isAbsent);
    node.hidden = !cards.length;
    title.textContent = `Set aside (${cards.length})`;
    fill(list, node.open && cards.map(row));
  }
  return { node, show };
}
