// The model's advice comes an exercise at a time, and nothing waits for it. The reading levels need no model.

import { h } from "../../../static/dom.js";
import { joined } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { sentence } from "../../../static/sentences.js";
import { actions, hint } from "../../../static/widgets.js";
import { redraw } from "./changes.js";
import { route, shownCards, tickedCards, work } from "./work.js";

const question = ({ sentences, given, accepted }) => JSON.stringify({ sentences, given, accepted });
const failures = new Map(); // by `question`
const levels = new Map(); // by the sentences
const textOf = (card) => card.sentences.join("\n");
let isAsking = false;

/** The route's answer or {problem}, once there is one. */
export const adviceOn = (card) => work.advice[question(card)] ?? failures.get(question(card));
export const levelOf = (card) => levels.get(textOf(card));

export async function askForLevels() {
  const unknown = shownCards().filter((card) => !levels.has(textOf(card)));
  if (!unknown.length) return;
  const texts = unknown.map(textOf);
  const { grades } = await route("rate", { passages: unknown.map(({ sentences }) => ({ sentences })) });
  texts.forEach((text, index) => levels.set(text, grades[index]));
}

export async function askForAdvice(onAnswer) {
  if (isAsking) return;
  isAsking = true;
  const current = new Set(work.cards.map(question));
  for (const asked of Object.keys(work.advice)) if (!current.has(asked)) delete work.advice[asked];
  const unanswered = () => [...tickedCards(), ...shownCards()].filter((card) => !adviceOn(card)).map(question);
  for (let asked; (asked = unanswered()[0]); onAnswer()) {
    try {
      work.advice[asked] = await route("advice", JSON.parse(asked));
    } catch (error) {
      for (const failed of error.status === 422 ? [asked] : unanswered())
        failures.set(failed, { problem: error.message });
    }
  }
  isAsking = false;
}

const retry = () => (failures.clear(), redraw());

export function measures(card) {
  const [level, difficulty] = [levelOf(card), adviceOn(card)?.difficulty];
  const formula = { title: "The Flesch–Kincaid grade: a year of school in the US" };
  return [
    level != null && h("p", formula, "Reading level: ", h("strong", `grade ${Math.round(level)}`)),
    difficulty && h("p", "Estimated difficulty of the order: ", h("strong", difficulty)),
  ];
}

/** Without `labels`, a second order is only mentioned. */
export function drawAdvice(card, labels, { give, accept }) {
  const found = adviceOn(card);
  const line = (...parts) => actions(measures(card), parts);
  if (!found) return [line(hint("Looking for a second good order… You need not wait for this."))];
  if (found.problem) return [line(hint(`No advice. ${found.problem}`), actionButton("Try again", retry))];
  if (!found.difficulty)
    return [line(hint("No advice, since this does not look like English. The exercise works all the same."))];
  if (!found.rival) return [line(hint(`✓ No ${card.accepted.length ? "further" : "second"} good order found.`))];
  if (!labels) return [line(hint("⚠ A second order may be right too."))];

  const { sentences } = card;
  const differs = found.rival.map((item, place) => sentences[item] !== sentences[place]);
  const stretch = found.rival.slice(differs.indexOf(true), differs.lastIndexOf(true) + 1);
  const row = (place) => h("li", sentence(labels[place], sentences[place]));
  const effect = found.settles ? "Giving it should settle this." : "Giving it rules this order out, but others remain.";
  const remedy =
    found.pin === null
      ? hint("Or add a linking word such as “then”.")
      : [actionButton(`Give sentence ${labels[found.pin]}`, () => give(found.pin)), hint(effect)];
  const order = found.rival.map((place) => labels[place]).join(" ");
  return [
    line(),
    h(
      "div.rival",
      h("p", h("strong", `⚠ ${card.accepted.length ? "Another" : "A second"} order may be right too: ${order}`)),
      hint(found.preferred ? "The app even prefers it. It differs here:" : "It reads almost as well. It differs here:"),
      h("ol.lines", stretch.map(row)),
      actions(
        actionButton("Accept this order too", () => accept(found.rival)),
        remedy,
      ),
    ),
  ];
}

export function adviceSummary() {
  const doubtful = tickedCards().flatMap((card, index) => (adviceOn(card)?.rival ? [index + 1] : []));
  const [done, all] = [shownCards().filter(adviceOn).length, shownCards().length];
  const checked = done < all && `Checked ${done} of ${all}.`;
  const warning = doubtful.length > 0 && `A second order may be right in exercise ${doubtful.join(", ")}.`;
  return joined([checked, warning], " ");
}
