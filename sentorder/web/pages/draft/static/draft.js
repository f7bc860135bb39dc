// An opened document, and what the writer has decided about it. Each decision makes a new one, so Undo is a stack.
// A passage is a paragraph or a section, and `id` is its index. An order lists original items, and new sentences.

import { ask, askJson } from "../../../static/requests.js";

const asDataUrl = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    [reader.onload, reader.onerror] = [() => resolve(reader.result), () => reject(reader.error)];
    reader.readAsDataURL(file);
  });
const bytesOf = async (dataUrl) => (await fetch(dataUrl)).blob();

export class Draft {
  static of = (...parts) => Object.assign(new Draft(), ...parts);

  static async open(file, name) {
    const content = await asDataUrl(file); // as text, the tab can keep it
    const view = await askJson(`draft/open?${new URLSearchParams({ name })}`, await bytesOf(content));
    const orders = view.passages.map((passage) => [...(passage.sentences ?? passage.paragraphs).keys()]);
    return Draft.of({ content, name, view, orders, refused: [], changes: [] });
  }

  /** The response holds the file, or only its text. */
  async saved(asText = false) {
    const bytes = new Blob([JSON.stringify(this.orders), "\n", await bytesOf(this.content)]);
    return ask(`draft/save?${new URLSearchParams({ name: this.name, as_text: asText })}`, bytes);
  }

  isSection(id) {
    return "paragraphs" in this.view.passages[id];
  }

  sectionOf(id) {
    return this.view.passages.findIndex((passage) => passage.paragraphs?.includes(id));
  }

  /** A paragraph's, each {sentence, runs}. Its last one may gain a full stop once another follows it. */
  sentences(id) {
    const { sentences, runs, followed } = this.view.passages[id];
    return this.orders[id].map((entry, position, order) => {
      if (typeof entry === "string") return { sentence: entry, runs: [[entry, ["new"]]] };
      const isFollowed = entry === sentences.length - 1 && position < order.length - 1;
      return isFollowed ? followed : { sentence: sentences[entry], runs: runs[entry] };
    });
  }

  items(id) {
    const { paragraphs } = this.view.passages[id];
    if (paragraphs) return this.orders[id].map((entry) => this.items(paragraphs[entry]).join(" "));
    return this.sentences(id).map(({ sentence }) => sentence);
  }

  /** The body for /api/check. */
  question(id) {
    const { keeps_first, keeps_last } = this.view.passages[id];
    const ends = [...(keeps_first ? [0] : []), ...(keeps_last ? [this.orders[id].length - 1] : [])];
    return { items: this.items(id), pins: ends.map((end) => [end, end]) };
  }

  /** The moves of a check that the writer has not refused. */
  openMoves(id, check) {
    return (check?.moves ?? []).filter((move) => !this.refused.includes(JSON.stringify([id, this.#after(id, move)])));
  }

  /** The way back is refused, or two close orders would be proposed in turn. */
  accept(id, move) {
    return this.#refusing(id, this.orders[id]).#arranged(id, this.#after(id, move));
  }

  reject(id, move) {
    return this.#refusing(id, this.#after(id, move));
  }

  insert(id, position, sentence) {
    return this.#arranged(id, this.orders[id].toSpliced(position, 0, sentence));
  }

  #after(id, move) {
    return move.order.map((position) => this.orders[id][position]);
  }

  #refusing(id, order) {
    return Draft.of(this, { refused: [...this.refused, JSON.stringify([id, order])] });
  }

  #arranged(id, order) {
    return Draft.of(this, { orders: this.orders.with(id, order), changes: [...this.changes, id] });
  }
}
