// The model's advice comes an exercise at a time, and nothing waits for it.

import { h } from "../../../static/dom.js";
import { joined } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { sentence } from "../../../static/sentences.js";
import { actions, hint } from "../../../static/widgets.js";
import { route, work } from "./work.js";

export const advice = new Map(); // by `question`: the route's answer, or {problem}
export const question = ({ sentences, given }) => JSON.stringify({ sentences, given });
let isAsking = false;

export async function askForAdvice(onAnswer) {
  if (isAsking) return;
  isAsking = true;
  const unanswered = () => work.exercises.map(question).filter((asked) => !advice.has(asked));
  for (let asked; (asked = unanswered()[0]); onAnswer()) {
    try {
      advice.set(asked, await route("advice", JSON.parse(asked)));
    } catch (error) {
      for (const failed of error.status === 422 ? [asked] : unanswered())
        advice.set(failed, { problem: error.message });
    }
  }
  isAsking = false;
}

export function drawAdvice(exercise, labels, { give, retry }) {
  const found = advice.get(question(exercise));
  if (!found) return [hint("Looking for a second good order… You need not wait for this.")];
  if (found.problem) return [actions(hint(`No advice. ${found.problem}`), actionButton("Try again", retry))];
  if (!found.difficulty)
    return [hint("No advice, since this does not look like English. The exercise works all the same.")];
  const estimate = h("p", "Estimated difficulty: ", h("strong", found.difficulty));
  if (!found.rival) return [actions(estimate, hint("✓ No second good order found."))];

  const { sentences } = exercise;
  const differs = found.rival.map((item, place) => sentences[item] !== sentences[place]);
  const stretch = found.rival.slice(differs.indexOf(true), differs.lastIndexOf(true) + 1);
  const line = (place) => h("li", sentence(labels[place], sentences[place]));
  const effect = found.settles ? "That should settle it." : "That rules this order out, but others remain.";
  const offer = actionButton(`Give sentence ${labels[found.pin]}`, () => give(found.pin));
  const remedy =
    found.pin === null ? hint("Accept both, or add a linking word such as “then”.") : actions(offer, hint(effect));
  return [
    estimate,
    h(
      "div.rival",
      h("p", h("strong", `⚠ A second order may be right too: ${found.rival.map((place) => labels[place]).join(" ")}`)),
      hint(found.preferred ? "The app even prefers it. It differs here:" : "It reads almost as well. It differs here:"),
      h("ol.lines", stretch.map(line)),
      remedy,
    ),
  ];
}

export function adviceSummary() {
  const found = work.exercises.map((exercise) => advice.get(question(exercise)));
  const doubtful = found.flatMap((one, index) => (one?.rival ? [index + 1] : []));
  const done = found.filter(Boolean).length;
  const checked = done < found.length && `Checked ${done} of ${found.length}.`;
  const warning = doubtful.length > 0 && `A second order may be right in exercise ${doubtful.join(", ")}.`;
  return joined([checked, warning], " ");
}
