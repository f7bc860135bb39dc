// An opened document, and what the writer has decided about it. Each decision makes a new one, so Undo is a stack.
// A passage is a paragraph or a run of paragraphs. layout.py says what its `id` and its order are.

import { ask, askJson } from "../../../static/requests.js";

const asDataUrl = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    [reader.onload, reader.onerror] = [() => resolve(reader.result), () => reject(reader.error)];
    reader.readAsDataURL(file);
  });
const bytesOf = async (dataUrl) => (await fetch(dataUrl)).blob();

export const moved = (list, item, to) => list.toSpliced(item, 1).toSpliced(to, 0, list[item]);

export class Draft {
  static of = (...parts) => Object.assign(new Draft(), ...parts);

  static async open(file, name) {
    const content = await asDataUrl(file); // as text, the tab can keep it
    const view = await askJson(`draft/open?${new URLSearchParams({ name })}`, await bytesOf(content));
    return Draft.of({ content, name, view, orders: view.orders, origins: view.origins, refused: [], changes: [] });
  }

  /** The response holds the "file", only its "text", or a Word file in which it is "tracked", with `proposals`. */
  async saved(form, proposals = []) {
    const layout = JSON.stringify({ orders: this.orders, origins: this.origins, proposals });
    const bytes = new Blob([layout, "\n", await bytesOf(this.content)]);
    return ask(`draft/save?${new URLSearchParams({ name: this.name, form })}`, bytes);
  }

  isRun(id) {
    return this.origins[id] === null;
  }

  runOf(id) {
    return this.orders.findIndex((order, run) => this.isRun(run) && order.includes(id));
  }

  /** Their ids, in reading order. */
  get paragraphs() {
    return this.orders.filter((_, id) => this.isRun(id)).flat();
  }

  isOneALine(id) {
    return this.view.one_a_line[this.origins[id]];
  }

  /** A paragraph's, each with `text` and `runs`. One may gain a full stop once another follows it. */
  sentences(id) {
    return this.orders[id].map((entry, position, order) => {
      if (typeof entry === "string") return { text: entry, runs: [[entry, ["new"]]] };
      const sentence = this.view.sentences[entry];
      return position < order.length - 1 && !this.isOneALine(id) ? { ...sentence, ...sentence.followed } : sentence;
    });
  }

  items(id) {
    if (this.isRun(id)) return this.orders[id].map((paragraph) => this.items(paragraph).join(" "));
    return this.sentences(id).map(({ text }) => text);
  }

  /** Tells a run from others, but not from itself with sentences mended, which is not worth reading again. */
  outline(run) {
    const textOf = (id) => this.view.orders[this.origins[id]].map((entry) => this.view.sentences[entry].text).join(" ");
    return this.orders[run].map((id) => [id, textOf(id)]);
  }

  /** Whether no proposal may change the first item, and the last. */
  keptEnds(id) {
    if (this.isRun(id)) return [false, this.keptEnds(this.orders[id].at(-1))[1]];
    const sentences = this.sentences(id);
    return [Boolean(sentences[0].stays_first), Boolean(sentences.at(-1).stays_last)];
  }

  /** The body for /api/check. The items at the positions `kept` stay there. */
  question(id, kept = []) {
    const [first, last] = this.keptEnds(id);
    const stay = new Set([...(first ? [0] : []), ...(last ? [this.orders[id].length - 1] : []), ...kept]);
    return { items: this.items(id), pins: [...stay].map((item) => [item, item]), are_paragraphs: this.isRun(id) };
  }

  /** A proposal has `kind`, `id` and `item`. A move has `to`, and a stray may have `home` and `to`. */
  isOpen(proposal) {
    const { kind, id, item } = proposal;
    if (kind === "stray" && this.sentences(id)[item].is_held) return false;
    if (kind === "break" && item <= this.keptEnds(id)[0]) return false;
    return !this.refused.includes(this.#keyOf(proposal));
  }

  /** Of a stray or a break. */
  hasRefusal(id) {
    const isRefused = (item) => (kind) => this.refused.includes(this.#keyOf({ kind, id, item }));
    return this.refused.length > 0 && this.orders[id].some((_, item) => ["stray", "break"].some(isRefused(item)));
  }

  /** The way back is refused, or two close orders would be proposed in turn. */
  accept(proposal) {
    const { kind, id, item, to, home } = proposal;
    const order = this.orders[id];
    if (kind === "move") return this.reject({ ...proposal, to: item }).#changed({ [id]: moved(order, item, to) });
    if (kind === "break") return this.#split(id, item);
    const arrival = home === undefined ? {} : { [home]: this.orders[home].toSpliced(to, 0, order[item]) };
    return this.reject(proposal).#changed({ [id]: order.toSpliced(item, 1), ...arrival });
  }

  reject(proposal) {
    return Draft.of(this, { refused: [...this.refused, this.#keyOf(proposal)] });
  }

  insert(id, position, sentence) {
    return this.#changed({ [id]: this.orders[id].toSpliced(position, 0, sentence) });
  }

  /** By the words, so that a refusal outlasts an edit. For paragraphs, by the ids, so that it outlasts their changes. */
  #keyOf({ kind, id, item, to }) {
    const items = this.isRun(id) ? this.orders[id] : this.items(id).map((text) => text.replace(/[.,:;。]$/u, ""));
    return JSON.stringify([this.isRun(id) ? "run" : kind, kind === "move" ? moved(items, item, to) : items[item]]);
  }

  /** The refusals that still make sense once the text is edited. */
  get lastingRefusals() {
    return this.refused.filter((key) => JSON.parse(key)[0] !== "run");
  }

  #split(id, item) {
    const [order, run, rest] = [this.orders[id], this.runOf(id), this.orders.length];
    const around = this.orders[run].toSpliced(this.orders[run].indexOf(id) + 1, 0, rest);
    const grown = Draft.of(this, { origins: [...this.origins, this.origins[id]] });
    return grown.#changed({ [id]: order.slice(0, item), [rest]: order.slice(item), [run]: around });
  }

  #changed(orders) {
    const changes = [...this.changes, Object.keys(orders).map(Number)];
    return Draft.of(this, { orders: Object.assign([...this.orders], orders), changes });
  }
}
