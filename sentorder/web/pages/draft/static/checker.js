// Checks passages one at a time: paragraphs, then the homes of their strays, then runs of paragraphs.
// Answers are kept by their question, so nothing is read twice.

import { askJson } from "../../../static/requests.js";
import { Homes } from "./homes.js";

const NOTHING = { moves: [], strays: [], breaks: [] };

export class Checker {
  #answers = new Map();
  #homes = new Homes();
  #queue = [];
  #request = null;
  failure = "";

  constructor(currentDraft, onChange) {
    Object.assign(this, { currentDraft, onChange });
  }

  get isBusy() {
    return Boolean(this.#request);
  }

  answer(id) {
    return this.#answers.get(JSON.stringify(this.#question(id)));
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
    if (!this.#request) this.#work((this.#request = new AbortController()));
  }

  cancel() {
    this.#request?.abort();
    this.#request = null;
    this.#queue = [];
  }

  keepOnly(ids) {
    this.#queue = this.#queue.filter((id) => ids.includes(id));
  }

  /** Strays hide all else, so those that the writer keeps are pinned. */
  #question(id, kept = []) {
    const draft = this.currentDraft();
    const question = draft.question(id, kept);
    const strays = (this.#answers.get(JSON.stringify(question))?.strays ?? []).filter((item) => !kept.includes(item));
    const areKept = strays.length && !strays.some((item) => draft.isOpen({ kind: "stray", id, item }));
    return areKept ? this.#question(id, [...kept, ...strays]) : question;
  }

  async #work({ signal }) {
    while ((this.#queue = this.#queue.filter((id) => !this.isDone(id))).length) {
      const turn = (id) => (this.currentDraft().isRun(id) ? 2 : this.answer(id) ? 1 : 0);
      const [id] = this.#queue.toSorted((one, other) => turn(one) - turn(other));
      this.onChange();
      try {
        await (this.answer(id) ? this.#findHome(id, signal) : this.#read(id, signal));
      } catch (error) {
        if (!signal.aborted) [this.failure, this.#queue] = [error.message, []];
      }
      if (signal.aborted) return;
    }
    this.#request = null;
    this.onChange();
  }

  async #read(id, signal) {
    const question = this.#question(id);
    const answer = await askJson("check", question, { signal }).catch((error) => {
      if (error.status !== 422) throw error;
      return { ...NOTHING, problem: error.message };
    });
    this.#answers.set(JSON.stringify(question), answer);
  }

  #findHome(id, signal) {
    const stray = this.proposals(id).find((proposal) => proposal.isPending);
    return this.#homes.find(this.currentDraft(), stray, signal);
  }
}
