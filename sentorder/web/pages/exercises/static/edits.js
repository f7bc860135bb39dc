// An exercise is edited in two places, the box and its card. Each keeps what was done in the other.

import { work } from "./work.js";

const REACHES = [40, 20, 10, 5]; // characters around a change, by which it is found again

export const linesOf = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
const isSolvable = (sentences, given) => new Set(sentences.filter((_, at) => !given.includes(at))).size > 1;
const firstGiven = ({ sentences }) => (work.giveFirst && isSolvable(sentences, [0]) ? [0] : []);

/** The setting takes back only what it gave. */
export function followGiveFirst(exercise) {
  if (work.giveFirst) exercise.isFirstByHand = exercise.given.includes(0);
  const first = work.giveFirst || exercise.isFirstByHand ? [0] : [];
  const given = [...first, ...exercise.given.filter((place) => place > 0)];
  if (isSolvable(exercise.sentences, given)) exercise.given = given;
}

const key = ({ title, sentences }) => JSON.stringify([title, sentences]);
const isEdited = (one) => one.editor || key(one) !== key(one.source) || String(one.given) !== String(firstGiven(one));

/** What an exercise gives, once it has these `sentences`. */
export function givenAmong(sentences, { sentences: before, given }) {
  const placeOf = (place) => {
    const moved = sentences[place] === before[place] ? place : sentences.indexOf(before[place]);
    return moved < 0 && (!place || sentences.length === before.length) ? place : moved;
  };
  const places = [...sentences.keys()].filter((place) => given.map(placeOf).includes(place));
  return isSolvable(sentences, places) ? places : [];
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

/** Null if its edits do not fit the new `source`. */
function rebased(exercise, source) {
  if (key(exercise.source) === key(source)) return exercise;
  const [base, typed, edited] = [exercise.source, source, exercise].map((one) => one.sentences.join("\n"));
  const sentences = linesOf(merged(base, typed, edited) ?? "");
  const title = source.title === exercise.source.title ? exercise.title : source.title;
  const { editor, isFirstByHand } = exercise;
  return new Set(sentences).size < 2
    ? null
    : {
        title,
        sentences,
        source,
        isFirstByHand,
        given: givenAmong(sentences, exercise),
        editor: editor && { ...editor, lines: merged(base, typed, editor.lines) ?? editor.lines },
      };
}

/** The exercises for the passages now `found` in the box. Edited ones that have no place are set aside until they do. */
export function withEdits(found) {
  const earlier = new Set([...work.exercises, ...work.setAside]);
  function take(source, isItsOwn) {
    const own = [...earlier].find(isItsOwn);
    const exercise = own && rebased(own, source);
    if (exercise) earlier.delete(own);
    return exercise;
  }
  const unchanged = found.map((source) => take(source, (one) => key(one.source) === key(source)));
  const exercises = found.map((source, index) => {
    const overlaps = (one) => one.source.sentences.some((sentence) => source.sentences.includes(sentence));
    return unchanged[index] ?? take(source, overlaps) ?? { ...source, source, given: firstGiven(source) };
  });
  return { exercises, setAside: [...earlier].filter(isEdited) };
}
