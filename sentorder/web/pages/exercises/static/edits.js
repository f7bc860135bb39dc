// An exercise is edited in two places, the box and its card. Each keeps what was done in the other.

import { isHandedOut, NO_LONGER_FIT } from "./changes.js";
import { exerciseOf, newCard, route, work } from "./work.js";

const REACHES = [40, 20, 10, 5]; // characters around a change, by which it is found again

export const linesOf = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
const isSolvable = (sentences, given) => new Set(sentences.filter((_, at) => !given.includes(at))).size > 1;
export const firstGiven = ({ sentences }) => (work.giveFirst && isSolvable(sentences, [0]) ? [0] : []);

/** The setting takes back only what it gave. */
export function followGiveFirst(exercise) {
  if (work.giveFirst) exercise.isFirstByHand = exercise.given.includes(0);
  const first = work.giveFirst || exercise.isFirstByHand ? [0] : [];
  const given = [...first, ...exercise.given.filter((place) => place > 0)];
  if (isSolvable(exercise.sentences, given)) exercise.given = given;
}

const key = ({ title, sentences }) => JSON.stringify([title, sentences]);
const hasDecisions = (card) =>
  card.editor ||
  key(card) !== key(card.source) ||
  String(card.given) !== String(firstGiven(card)) ||
  [card.accepted, card.shuffles, card.notes.filter((note) => note?.length)].some((list) => list.length);

/** The card's `changes` once it has these sentences, and what is `lost` by them. */
export async function withSentences(card, sentences) {
  if (JSON.stringify(sentences) === JSON.stringify(card.sentences)) return { changes: {}, lost: [] };
  const givesFirst = work.giveFirst && !card.isFirstByHand && card.given.includes(0); // whichever sentence that now is
  const sent = { ...exerciseOf(card), given: card.given.slice(givesFirst ? 1 : 0) };
  const { exercise, notes } = await route("edit", { exercise: sent, sentences });
  const withFirst = [...new Set([0, ...exercise.given])];
  if (givesFirst && isSolvable(exercise.sentences, withFirst)) exercise.given = withFirst;
  return { changes: exercise, lost: notes };
}

/** `edited` with the change that made `typed` of `base`. Null if both changed the same words. */
function merged(base, typed, edited) {
  if (base === edited || typed === edited) return typed;
  if (base === typed) return edited;
  let [start, end] = [0, 0];
  while (base[start] === typed[start]) start++;
  while (start + end < Math.min(base.length, typed.length) && base.at(-1 - end) === typed.at(-1 - end)) end++;
  const flat = (text) => text.replaceAll("\n", " ");
  for (const reach of REACHES) {
    const from = Math.max(0, start - reach);
    const around = flat(base).slice(from, base.length - end + reach);
    if ([base, edited].some((text) => flat(text).split(around).length !== 2)) continue;
    const at = flat(edited).indexOf(around) + start - from;
    return edited.slice(0, at) + typed.slice(start, typed.length - end) + edited.slice(at + base.length - start - end);
  }
  return null;
}

/** As `withSentences`, for a card whose passage in the box is now `source`. */
async function rebased(card, source) {
  const [base, typed, edited] = [card.source, source, card].map((one) => one.sentences.join("\n"));
  const both = linesOf(merged(base, typed, edited) ?? "");
  const fits = new Set(both).size > 1;
  const { changes, lost } = await withSentences(card, fits ? both : source.sentences);
  const title = source.title === card.source.title ? card.title : source.title;
  const editor = card.editor && { ...card.editor, lines: merged(base, typed, card.editor.lines) ?? card.editor.lines };
  return {
    card,
    changes: { ...changes, title, source, prefixes: source.prefixes, ...(base !== typed && { editor }) },
    lost: fits ? lost : ["Your change in the box replaced an edit in its card.", ...lost],
  };
}

/**
 * Matches the cards to the passages now `found` in the box. Nothing changes until `apply()`, and `lost` says what goes then.
 * A card with the teacher's work on it is only absent while its passage is, and comes back with it.
 */
export async function followBox(found) {
  const left = new Set(work.cards.filter((card) => card.source).sort((a, b) => a.isAbsent - b.isAbsent));
  function take(isItsOwn) {
    const own = [...left].find(isItsOwn);
    left.delete(own);
    return own;
  }
  const unchanged = found.map((source) => take((card) => key(card.source) === key(source)));
  const matches = await Promise.all(
    found.map((source, index) => {
      const card =
        unchanged[index] ?? take((one) => one.source.sentences.some((text) => source.sentences.includes(text)));
      return card ? rebased(card, source) : { card: newCard(source, { source, given: firstGiven(source) }), lost: [] };
    }),
  );
  const isMissed = [...left].some((card) => !card.isAbsent && hasDecisions(card));

  function apply() {
    const fromFiles = work.cards.filter((card) => !card.source);
    const first = Math.max(0, ...fromFiles.map((card) => card.number)) + 1;
    const present = matches.map(({ card, changes }, index) =>
      Object.assign(card, changes, { number: first + index, isAbsent: false }),
    );
    for (const card of left) card.isAbsent = true;
    const isWorthKeeping = (card) => !card.isAbsent || work.isArranged || !card.isTicked || hasDecisions(card);
    const cards = work.isArranged ? new Set([...work.cards, ...present]) : [...fromFiles, ...present, ...left];
    work.cards = [...cards].filter(isWorthKeeping);
  }
  const isMoved = ({ card }, index) => !work.isArranged && card.number < matches[index - 1]?.card.number;
  const isAdded = ({ card }) => !work.cards.includes(card);
  const lost = [
    isMissed && "An exercise that you had worked on has left the box.",
    ...matches.flatMap((match) => match.lost),
    isHandedOut() && matches.some(isAdded) && `An exercise was added. ${NO_LONGER_FIT}`,
    isHandedOut() && !matches.some(isAdded) && matches.some(isMoved) && `An exercise was moved. ${NO_LONGER_FIT}`,
  ];
  return { apply, lost: lost.filter(Boolean) };
}
