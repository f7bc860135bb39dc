// CoVer's score of the order on screen.

import { h } from "../../../static/dom.js";
import { decimal } from "../../../static/format.js";
import { askJson } from "../../../static/requests.js";
import { isSameOrder } from "../../../static/sentences.js";
import { belonging } from "./odd_one_out.js";

export function scoreMeter(result, currentOrder) {
  const scores = new Map([result, ...result.alternatives].map((choice) => [String(choice.order), choice.coherence]));
  const score = h("output.score", { "aria-label": "CoVer score" });
  const bar = h("span");
  const change = h("span.hint.change");
  let isScoring = false;

  function show(coherence, remark) {
    score.textContent = decimal(coherence);
    bar.style.width = `${100 * (coherence ?? 0)}%`;
    change.textContent = remark;
  }

  /** One request at a time; when it returns, the order of that moment is scored. */
  async function update() {
    const order = currentOrder();
    const known = scores.get(String(order));
    score.ariaBusy = known === undefined;
    if (known !== undefined)
      return show(known, isSameOrder(order, result.order) ? "" : `was ${decimal(result.coherence)}`);
    if (isScoring) return;
    isScoring = true;
    const items = belonging(result, order).map((item) => result.items[item]);
    const answer = await askJson("score", { items, verifier: result.options.verifier }).catch(() => null);
    isScoring = false;
    if (!answer) return show(null, "No score: the app did not answer. Is it still running?");
    scores.set(String(order), answer.coherence);
    update();
  }

  const meter = h("span.meter", { "aria-hidden": "true" }, bar);
  return { node: h("div.coherence", h("span", "How well it flows (CoVer score)"), meter, score, change), update };
}
