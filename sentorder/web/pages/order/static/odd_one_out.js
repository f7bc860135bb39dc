// In the answer to an odd-one-out question, the list's last item is the odd one.

import { chance } from "../../../static/format.js";
import { nameOf, namesOf } from "../../../static/sentences.js";

export const belonging = (result, order) => (result.stray ? order.slice(0, -1) : order);

export const answerInWords = (result, order) =>
  result.stray
    ? `${nameOf(result, order.at(-1))} is the odd one out. The rest: ${namesOf(result, belonging(result, order))}`
    : namesOf(result, order);

export function strayInWords(result, item) {
  const isJudged = item === result.stray.item && result.confidence !== null;
  return isJudged ? `The odd one out: ${chance(result.stray.probability)} sure` : "The odd one out";
}
