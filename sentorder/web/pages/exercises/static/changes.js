// Changing the work: telling the views, and offering Undo.

import { joined } from "../../../static/format.js";
import { offerUndo } from "../../../static/undo.js";
import { exerciseOf, partsOf, route, tickedCards, work } from "./work.js";

function signal() {
  const listeners = [];
  const send = () => Promise.all(listeners.map((listener) => listener()));
  return Object.assign(send, { listen: (listener) => listeners.push(listener) });
}

/** Draws the cards again. */
export const redraw = signal();

/** Shows all of the work again, the boxes and the settings too. */
export const showWork = signal();

const CARDS = ["text", "readText", "notes", "cards", "isArranged", "isProposed"];

/** Call it just before the cards, and the `others` among the work's parts, are changed. */
export function undoable(message, ...others) {
  function restore(earlier) {
    const isSameSeed = !earlier.settings || earlier.settings.seed === work.settings.seed;
    for (const card of isSameSeed ? earlier.cards : []) {
      const later = work.cards.find(({ id }) => id === card.id); // it may have been printed since
      if (!card.shuffles.length && String(later?.sentences) === String(card.sentences)) card.shuffles = later.shuffles;
    }
    Object.assign(work, earlier);
    showWork();
  }
  offerUndo(message, () => partsOf(work, [...CARDS, ...others]), restore);
}

export const isHandedOut = () => tickedCards().some((card) => card.shuffles.length);
export const NO_LONGER_FIT = "Sheets and hand-in codes from before no longer fit.";

/** `rearrange()` changes which cards are in the set, or their order. Undo is offered with a `message`, or a warning. */
export function rearranging(message, rearrange) {
  const ids = () => String(tickedCards().map(({ id }) => id));
  const [before, wasHandedOut, earlier] = [ids(), isHandedOut(), structuredClone(partsOf(work, CARDS))];
  rearrange();
  work.isProposed = false;
  const warning = wasHandedOut && ids() !== before && NO_LONGER_FIT;
  if (message || warning) {
    const later = partsOf(work, CARDS);
    Object.assign(work, earlier);
    undoable(joined([message, warning], " "));
    Object.assign(work, later);
  }
  return redraw();
}

/** Throws if a card with these parts would be no exercise. */
export const check = (card) => route("shuffle", { exercises: [exerciseOf(card)] });

/** `changes()` is asked again after the check, in case another came between. With a `message`, it can be undone. */
export async function change(card, changes, message) {
  await check({ ...card, ...changes() });
  if (message) undoable(message);
  Object.assign(card, changes());
  await redraw();
}
