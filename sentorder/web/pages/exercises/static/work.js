// What both halves of the page share. The work lasts as long as the browser's tab, and is kept nowhere else.

import { download } from "../../../static/files.js";
import { ask, askJson, query } from "../../../static/requests.js";
import { keepInTab } from "../../../static/tab_state.js";

export const work = {
  text: "",
  readText: "", // the text that the cards came from
  notes: [],
  cards: [], // see `newCard`
  isArranged: false, // whether the cards have an order of their own, and no longer follow the box
  isProposed: false, // whether their order and ticks are still the app's first choice from a chapter
  giveFirst: false,
  settings: {
    title: "",
    instruction: "",
    versions: 1,
    seed: 1,
    labels: "letters",
    answer_key: true,
    paper: "a4",
    language: "en",
    scoring: "position",
  },
  advice: {}, // by `question` in advice.js
  answers: "",
  key: "",
};

function restore(kept) {
  if (Object.keys(work).some((name) => kept[name].constructor !== work[name].constructor)) throw new TypeError();
  Object.assign(work, kept);
}
keepInTab("exercises", () => work, restore);

/** An exercise as a set has it, with the page's own state beside it. */
export const newCard = (exercise, state) => ({
  title: "",
  given: [],
  accepted: [],
  notes: exercise.sentences.slice(1).map(() => null),
  shuffles: [],
  ...exercise,
  id: Math.random().toString(36).slice(2),
  number: 0, // its place in the file or the box
  place: "", // where a chapter has it
  source: null, // the passage in the box that it follows
  isAbsent: false, // while the box lacks that passage
  isTicked: true,
  reason: "", // why it is set aside
  editor: null, // what is typed in its open editor
  typedOrder: null,
  showsNotes: false,
  ...state,
});

export const shownCards = () => work.cards.filter((card) => !card.isAbsent && !card.reason);
export const tickedCards = () => shownCards().filter((card) => card.isTicked);

const EXERCISE = ["title", "sentences", "given", "accepted", "notes", "shuffles", "prefixes"];
export const partsOf = (whole, names) => Object.fromEntries(names.map((name) => [name, whole[name]]));
export const exerciseOf = (card) => partsOf(card, EXERCISE);
export const worksheet = (cards = tickedCards()) => ({ ...work.settings, exercises: cards.map(exerciseOf) });

export const route = (path, body) => askJson(`exercises/${path}`, body);
export const upload = (path, file) => route(`${path}?${query({ name: file.name })}`, file);
export const saveAs = async (name, path, body) => download(name, await ask(`exercises/${path}`, body));
