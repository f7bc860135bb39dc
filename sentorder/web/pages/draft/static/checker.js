// Checks passages in turn: paragraphs, then the homes of their strays, then runs of paragraphs.
// Answers are kept by their question, so nothing is read twice.

import { askJson } from "../../../static/requests.js";
import { Homes } from "./homes.js";

const NOTHING = { moves: [], strays: [], breaks: [] };

export class Checker {
  #answers = new Map();
  #homes = new Homes();
  #queue = [];
  #requests = new Map(); // by lane
  failure = "";

  constructor(currentDraft, onChange) {
    Object.assign(this, { currentDraft, onChange });
  }

  get isBusy() {
    return this.#requests.size > 0;
  }

  answer(id) {
    return this.#answers.get(this.#questions(id).at(-1).key);
  }

  /** The open ones, best first. A stray `isPending` until its home has been looked for. */
  proposals(id) {
    const [draft, check] = [this.currentDraft(), this.answer(id) ?? NOTHING];
    const marked = (kind) => (item) => ({ kind, id, item, probability: check[`${kind}_probabilities`][item] });
    const moves = check.moves.map(({ item, to, probability, cue }) => ({
      kind: "move",
      id,
      item,
      to,
      probability,
      cue,
    }));
    const all = [...check.strays.map(marked("stray")), ...moves, ...check.breaks.map(marked("break"))];
    return all
      .filter((one) => draft.isOpen(one))
      .map((one) => (one.kind === "stray" ? this.#homes.sent(draft, one) : one));
  }

  isDone(id) {
    return Boolean(this.answer(id)) && !this.proposals(id).some((proposal) => proposal.isPending);
  }

  isWaiting(id) {
    return this.#queue.includes(id);
  }

  /** These go before whatever of their kind is waiting. */
  check(ids) {
    this.#queue = [...new Set([...ids, ...this.#queue])];
    this.failure = "";
    this.#goOn();
  }

  cancel() {
    this.keepOnly([]);
  }

  keepOnly(ids) {
    this.#queue = this.#queue.filter((id) => ids.includes(id));
    for (const [lane, { id, request }] of this.#requests) {
      if (ids.includes(id)) continue;
      request.abort();
      this.#requests.delete(lane);
    }
  }

  /** What is known of the passages `ids`, as plain data for `recall`. */
  memory(ids) {
    const keys = ids.flatMap((id) => this.#questions(id).map(({ key }) => key));
    const answers = keys.filter((key) => this.#answers.has(key)).map((key) => [key, this.#answers.get(key)]);
    const strays = ids.flatMap((id) => this.proposals(id)).filter((one) => one.kind === "stray" && !one.isPending);
    return { answers, homes: this.#homes.memory(this.currentDraft(), strays) };
  }

  recall(draft, { answers, homes }) {
    this.#answers = new Map(answers);
    this.#homes.recall(draft, homes);
  }

  /** The last one stands. Strays hide all else, so it is asked again with those pinned that the writer keeps. */
  #questions(id, kept = []) {
    const draft = this.currentDraft();
    const question = draft.question(id, kept);
    const key = JSON.stringify(draft.isRun(id) ? [draft.outline(id), question.pins] : question);
    const strays = (this.#answers.get(key)?.strays ?? []).filter((item) => !kept.includes(item));
    const areKept = strays.length && !strays.some((item) => draft.isOpen({ kind: "stray", id, item }));
    return [{ key, question }, ...(areKept ? this.#questions(id, [...kept, ...strays]) : [])];
  }

  #goOn() {
    this.#queue = this.#queue.filter((id) => !this.isDone(id));
    const turn = (id) => (this.currentDraft().isRun(id) ? 2 : this.answer(id) ? 1 : 0);
    const [id] = this.#queue.toSorted((one, other) => turn(one) - turn(other));
    if (id !== undefined) this.#ask(id, this.currentDraft().isRun(id) ? "run" : "paragraph");
    this.onChange();
  }

  /** A run takes long, so a paragraph that changes meanwhile does not wait for it. */
  async #ask(id, lane) {
    if (this.#requests.has(lane)) return;
    const request = new AbortController();
    const { signal } = request;
    this.#requests.set(lane, { id, request });
    try {
      await (this.answer(id) ? this.#findHome(id, signal) : this.#read(id, signal));
    } catch (error) {
      if (!signal.aborted) [this.failure, this.#queue] = [error.message, []];
    }
    if (signal.aborted) return;
    this.#requests.delete(lane);
    this.#goOn();
  }

  async #read(id, signal) {
    const { key, question } = this.#questions(id).at(-1);
    const { items, ...answer } = await askJson("check", question, { signal }).catch((error) => {
      if (error.status !== 422) throw error;
      return { ...NOTHING, problem: error.message };
    });
    this.#answers.set(key, answer);
  }

  #findHome(id, signal) {
    const stray = this.proposals(id).find((proposal) => proposal.isPending);
    return this.#homes.find(this.currentDraft(), stray, signal);
  }
}
