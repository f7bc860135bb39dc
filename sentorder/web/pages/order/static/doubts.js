// How sure the models are, in words: of the whole order, of each join, and against a rival order.

import { h } from "../../../static/dom.js";
import { chance } from "../../../static/format.js";
import { isSameOrder, nameOf, sentence } from "../../../static/sentences.js";
import { heading } from "../../../static/widgets.js";

export function confidenceInWords(confidence) {
  if (confidence === null) return "The text may have been misread, so check the split before you trust this order.";
  const words = confidence >= 0.8 ? "Confident" : confidence >= 0.5 ? "Fairly sure" : "Not sure";
  const odds = chance(confidence).replace(/^\d/, "about $&");
  return `${words}: ${odds} likely to be exactly the author’s order.`;
}

/** What is known of `next` directly following `item`. The models judged only the joins of their own order. */
export function joinInWords(result, item, next) {
  const place = result.order.indexOf(item);
  const isJudged = place < result.joins.length && result.order[place + 1] === next;
  if (!isJudged || result.joins[place] === 1) return { words: "" };
  const isDoubtful = result.doubtful_joins.includes(place);
  return { words: `${isDoubtful ? "Doubtful" : "Join"}: ${chance(result.joins[place])} sure`, isDoubtful };
}

/** Only what differs: the item that stands elsewhere, or else the stretch that is rearranged. */
export function drawRival(result, useButton) {
  const { start, end } = result.rival;
  const [own, other] = [result.order, result.rival.order].map((order) => order.slice(start, end));
  const name = (item) => nameOf(result, item);
  let [words, items] = [`Places ${start + 1} to ${end} could also be:`, other];
  if (own.length === 2) words = `${name(own[0])} and ${name(own[1])} could change places:`;
  else if (isSameOrder(own.slice(1), other.slice(0, -1)))
    [words, items] = [`${name(own[0])} could also come after ${name(own.at(-1))}:`, [own[0]]];
  else if (isSameOrder(own.slice(0, -1), other.slice(1)))
    [words, items] = [`${name(other[0])} could also come before ${name(own[0])}:`, [other[0]]];
  const line = (item) => h("li", sentence(name(item), result.items[item]));
  const top = heading("Another order is nearly as good", useButton);
  return h("section.rival", top, h("p", words), h("ol", items.map(line)));
}
