// An opened document, and what the writer has decided about it. Each decision makes a new one, so Undo is a stack.
// A passage is a paragraph or a section, and `id` is its index. An order lists original items, and new sentences.

import { ask, askJson } from "../../../static/requests.js";

export class Draft {
  static async open(file, name) {
    const bytes = new Blob([await file.arrayBuffer()]); // the file on disk may change while it is open here
    const view = await askJson(`draft/open?${new URLSearchParams({ name })}`, bytes);
    const orders = view.passages.map((passage) => [...(passage.sentences ?? passage.paragraphs).keys()]);
    return Object.assign(new Draft(), { bytes, name, view, orders, original: orders, refused: [], changes: [] });
  }

  /** The response holds the file, or only its text. */
  saved(asText = false) {
    const bytes = new Blob([JSON.stringify(this.orders), "\n", this.bytes]);
    return ask(`draft/save?${new URLSearchParams({ name: this.name, as_text: asText })}`, bytes);
  }

  isSection(id) {
    return "paragraphs" in this.view.passages[id];
  }

  sectionOf(id) {
    return this.view.passages.findIndex((passage) => passage.paragraphs?.includes(id));
  }

  items(id) {
    const { sentences, paragraphs } = this.view.passages[id];
    if (paragraphs) return this.orders[id].map((entry) => this.items(paragraphs[entry]).join(" "));
    return this.orders[id].map((entry) => (typeof entry === "string" ? entry : sentences[entry]));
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
    return Object.assign(new Draft(), this, { refused: [...this.refused, JSON.stringify([id, order])] });
  }

  #arranged(id, order) {
    return Object.assign(new Draft(), this, { orders: this.orders.with(id, order), changes: [...this.changes, id] });
  }
}
