// Where strays belong. An answer stands until its paragraph changes; "nowhere", until there is a new sentence.

import { askJson } from "../../../static/requests.js";

const sentencesOf = (draft) =>
  draft.paragraphs.flatMap((id) => draft.orders[id].map((entry) => draft.view.sentences[entry]?.text ?? entry));
const nowhere = (draft) => ({ seen: new Set(sentencesOf(draft)) });

export class Homes {
  #answers = new Map(); // by the stray's text

  /** The proposal with its `home` and the position `to` there; or without, if it has none; or `isPending`. */
  sent(draft, stray) {
    const answer = this.#answers.get(draft.items(stray.id)[stray.item]);
    if (answer?.seen && sentencesOf(draft).every((text) => answer.seen.has(text))) return stray;
    const isHome = (id) => id !== stray.id && JSON.stringify(draft.items(id)) === answer.items;
    const home = answer?.items && draft.paragraphs.find(isHome);
    if (home === undefined) return { ...stray, isPending: true };
    const [first, last] = draft.keptEnds(home);
    const to = Math.min(Math.max(answer.position, first), draft.orders[home].length - last);
    return { ...stray, home, to, probability: stray.probability * answer.probability };
  }

  /** The answers for these strays, which all stand. */
  memory(draft, strays) {
    const texts = strays.map(({ id, item }) => draft.items(id)[item]);
    return texts.map((text) => [text, this.#answers.get(text).seen ? null : this.#answers.get(text)]);
  }

  recall(draft, memory) {
    this.#answers = new Map(memory.map(([text, answer]) => [text, answer ?? nowhere(draft)]));
  }

  async find(draft, { id, item }, signal) {
    const sentence = draft.items(id)[item];
    const paragraphs = draft.paragraphs.filter((other) => other !== id).map((other) => draft.items(other));
    const { home } = paragraphs.length ? await askJson("home", { sentence, paragraphs }, { signal }) : {};
    const items = home && JSON.stringify(paragraphs[home.paragraph]);
    this.#answers.set(sentence, home ? { ...home, items } : nowhere(draft));
  }
}
