// Checks passages one at a time. Answers are kept by their question, so nothing is checked twice.

import { askJson } from "../../../static/requests.js";

export class Checker {
  #answers = new Map();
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
    return this.#answers.get(JSON.stringify(this.currentDraft().question(id)));
  }

  isWaiting(id) {
    return this.#queue.includes(id) && !this.answer(id);
  }

  /** These go before whatever is waiting. */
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

  async #work({ signal }) {
    while ((this.#queue = this.#queue.filter((id) => !this.answer(id))).length) {
      const question = this.currentDraft().question(this.#queue[0]);
      this.onChange();
      try {
        this.#answers.set(JSON.stringify(question), await askJson("check", question, { signal }));
      } catch (error) {
        if (signal.aborted) return;
        if (error.status === 422) this.#answers.set(JSON.stringify(question), { moves: [], problem: error.message });
        else [this.failure, this.#queue] = [error.message, []];
      }
      if (signal.aborted) return;
    }
    this.#request = null;
    this.onChange();
  }
}
