// From a file to cards. A set's and a chapter's cards stand by themselves; plain passages go into the box.

import { joined, plural } from "../../../static/format.js";
import { showWork, undoable } from "./changes.js";
import { firstGiven } from "./edits.js";
import { newCard, upload, work } from "./work.js";

export const TICKED_AT_FIRST = 5;
const SHOWN_AT_FIRST = 20; // the model takes a few seconds for each

/** Each of these reads a file, and gives the parts of the work that it replaces. Null if the file is no set. */
export async function readSet(file) {
  const { set } = await upload("open", file);
  if (!set) return null;
  const { exercises, sentorder_set: _, ...settings } = set;
  const cards = exercises.map((exercise, index) => newCard(exercise, { number: index + 1 }));
  const notes = [`Opened ${file.name}. Its letters stay as they were printed.`];
  return { cards, notes, settings, giveFirst: false, key: "" };
}

function fromChapter({ passages, notes }, file) {
  const cards = passages.map(({ sentences, number, place, heading, reason }, rank) =>
    newCard(
      { sentences, given: firstGiven({ sentences }) },
      {
        number,
        place: joined([heading, place]),
        isTicked: !reason && rank < TICKED_AT_FIRST,
        reason: reason || (rank < SHOWN_AT_FIRST ? "" : `It is not among the best ${SHOWN_AT_FIRST}.`),
      },
    ),
  );
  const proposed = cards.filter((card) => !card.reason).length;
  const found = proposed
    ? `${proposed} proposed, best first. Tick those that you want.`
    : "none looks like a good exercise. They are under Set aside.";
  const summary = `${file.name} has ${plural(cards.length, "passage")}: ${found}`;
  return { cards, notes: [summary, ...notes], isProposed: proposed > 1 };
}

function fromPassages({ exercises, notes }) {
  const text = exercises.map(({ title, sentences }) => joined([title, ...sentences], "\n")).join("\n\n");
  const card = (source, index) => newCard(source, { source, number: index + 1, given: firstGiven(source) });
  return { text, readText: text, notes, cards: exercises.map(card) };
}

export async function readFile(file, isChapter) {
  const set = await readSet(file);
  if (set) return set;
  const chapter = await upload("chapter", file);
  if (isChapter || chapter.is_chapter) return fromChapter(chapter, file);
  const parts = fromPassages(await upload("passages", file));
  const poor = chapter.passages.filter(({ reason }) => reason).length;
  if (poor > 1 && poor < chapter.passages.length)
    parts.notes.unshift(`${poor} of its passages may make poor exercises. Open it as a chapter to get the best ones.`);
  return parts;
}

export function replaceWork(parts, file) {
  const typed = parts.settings ? [work.key, work.settings.title, work.settings.instruction] : [];
  if (work.cards.length || [work.text, ...typed].some((text) => text.trim()))
    undoable(`${file.name} replaced your exercises.`, ...Object.keys(parts));
  Object.assign(work, { text: "", readText: "", isArranged: false, isProposed: false }, parts);
  return showWork();
}
