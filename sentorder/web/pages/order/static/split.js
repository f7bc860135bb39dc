// How a paste was split, and how the person has mended that. A split is the app's `Passage`, with
//   paste     what it is of
//   read      the rows as the app read them: {id, text, label, pin, start, end}
//   rows      the rows as mended. Each stands for `read.slice(start, end)`
//   history   earlier `rows`
//   waiting   mends whose sentences are not in the paste just now, as may happen in the middle of a word
//   original  the split before the first shuffle

import { askJson } from "../../../static/requests.js";
import { undoable, update, work } from "./work.js";

const NOTHING = { items: [], notes: [], left_out: [], choices: [], doubts: [] };
const ASKS_FOR_A_STRAY = "Find the odd one out.";

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
const isSamePaste = (one, other) => isSame(...[one, other].map(({ text, unit, keep }) => [text.trim(), unit, keep]));
export const isSplitCurrent = () => Boolean(work.split) && isSamePaste(work.split.paste, work.paste);
const wording = (rows) => rows.map(({ text, label }) => [text.trim(), label]);
export const filledRows = (split) => split.rows.filter((row) => row.text.trim());

/** A row keeps its id through mends and new readings. A part that is split off adds a line to it. */
export const idOfPart = (id) => `${id}\n${Math.random()}`;
export const idOfWhole = (id) => id.slice(0, Math.max(0, id.lastIndexOf("\n")));

function splitOf(paste, passage) {
  const { items, labels, first, last } = passage;
  const read = items.map((text, start) => ({
    id: JSON.stringify([text, items.slice(0, start).filter((other) => other === text).length]),
    text,
    label: labels?.[start] ?? null,
    pin: start === first ? "first" : start === last ? "last" : null,
    start,
    end: start + 1,
  }));
  return { ...passage, paste, read, rows: structuredClone(read), history: [], waiting: [], original: null };
}

/** Each shortest stretch of `read` that was mended, with the `rows` that it became. */
function mendsOf({ read, rows }) {
  const mends = [];
  for (let start = 0, end; start < read.length; start = end) {
    const own = [];
    end = start + 1;
    for (const row of rows) {
      if (row.start < start || row.start >= end) continue;
      own.push(row);
      end = Math.max(end, row.end);
    }
    if (!isSame(own, read.slice(start, end))) mends.push({ read: read.slice(start, end), rows: own });
  }
  return mends;
}

/** Makes in `split` those of the mends whose sentences it has. Returns the others. */
function mend(split, mends) {
  const rowsAt = split.rows.map((row) => [row]); // by the place in `read`
  const taken = new Set();
  const left = mends.filter(({ read, rows }) => {
    const at = split.read.findIndex((row) => row.id === read[0].id);
    const places = read.map((_, k) => at + k);
    if (at < 0 || places.some((place) => taken.has(place))) return true;
    if (!isSame(wording(read), wording(split.read.slice(at, at + read.length)))) return true;
    const shift = at - read[0].start;
    for (const place of places) taken.add(place), (rowsAt[place] = []);
    const isPinTaken = (row) => row.pin && rows.some((own) => own.pin === row.pin);
    for (const row of rowsAt.flat().filter(isPinTaken)) row.pin = null;
    rowsAt[at] = rows.map((row) => ({ ...row, start: row.start + shift, end: row.end + shift }));
    return false;
  });
  split.rows = rowsAt.flat();
  return left;
}

function takeReading(passage) {
  const { paste, split: old } = work;
  const split = splitOf(paste, passage);
  if (!old) return update({ split });
  const mends = mendsOf(old);
  const left = mend(split, [...mends, ...old.waiting]);
  if (paste.text.trim()) split.waiting = left;
  if (isSame([old.read, old.rows], [split.read, split.rows])) split.history = old.history;
  if (!split.history.length && !isSame(split.rows, split.read)) split.history = [structuredClone(split.read)];
  const isSameText = old.paste.text.trim() === paste.text.trim() || isSame(wording(old.rows), wording(split.rows));
  if (isSameText) split.original = old.original;
  const isMendLost = left.some((one) => mends.includes(one));
  if (isMendLost || old.original !== split.original) {
    work.paste = old.paste; // what the undo goes back to
    undoable(isMendLost ? "Some of your changes to the split no longer fit." : "The text from before Shuffle is gone.");
  }
  update({ paste, split });
}

/** The split of the paste as it is when the app has answered. */
export async function currentSplit() {
  while (!isSplitCurrent()) {
    const { paste } = work;
    const isWanted = () => isSamePaste(paste, work.paste) && !isSplitCurrent();
    try {
      const passage = paste.text.trim() ? await askJson("first-page/split", paste) : NOTHING;
      if (isWanted()) takeReading(passage);
    } catch (error) {
      if (isWanted()) throw error;
    }
  }
  return work.split;
}

/** What is ordered. Doubts go with a mend, and an exam's options need its own items. */
export function passageOf(split) {
  const rows = filledRows(split);
  const areItemsKept = isSame(...[rows, split.read].map((some) => some.map(({ start, end }) => [start, end])));
  return {
    items: rows.map((row) => row.text.trim()),
    labels: split.labels && rows.map((row) => row.label),
    unit: split.paste.unit,
    choices: areItemsKept ? split.choices : [],
    has_stray: Boolean(split.has_stray),
    doubts: isSame(wording(rows), wording(split.read)) ? split.doubts : [],
  };
}

export function endsOf(split) {
  const pins = filledRows(split).map((row) => row.pin);
  return Object.fromEntries(["first", "last"].map((end) => [end, pins.includes(end) ? pins.indexOf(end) : null]));
}

/** The items one a line, never in the original's order. Labels and pins stay put, and an odd one out is still sought. */
export function shuffled(split) {
  const [rows, original] = [filledRows(split), split.original ?? split];
  const { items: given, labels: own, unit, doubts, has_stray } = passageOf(split);
  const labels = own ?? (has_stray ? given.map((_, index) => String(index + 1)) : null); // sets them off from the question
  const free = given.filter((_, index) => !rows[index].pin);
  if (new Set(free).size < 2)
    throw new Error("There is nothing to shuffle. Give at least 2 different sentences that are not pinned.");
  let items;
  do {
    const left = [...free];
    items = given.map((text, index) => (rows[index].pin ? text : left.splice(Math.random() * left.length, 1)[0]));
  } while (isSame(items, passageOf(original).items));
  const lines = items.map((item, index) => (labels ? `${labels[index]}. ${item}` : item));
  const left_out = has_stray ? [{ text: ASKS_FOR_A_STRAY, role: "instruction" }] : [];
  lines.unshift(...left_out.map(({ text }) => text));
  const paste = { text: lines.join(unit === "paragraphs" ? "\n\n" : "\n"), unit, keep: [] };
  const fresh = splitOf(paste, { ...NOTHING, items, labels, doubts, has_stray, left_out });
  fresh.rows.forEach((row, index) => (row.pin = rows[index].pin));
  return { ...fresh, original };
}
