// One exercise in its true order, with the letters that it has on the worksheet.

import { fill, h } from "../../../static/dom.js";
import { field } from "../../../static/fields.js";
import { actionButton } from "../../../static/panels.js";
import { sentence } from "../../../static/sentences.js";
import { actions, heading } from "../../../static/widgets.js";
import { advice, drawAdvice, question } from "./advice.js";

/** `shuffles` has one {key, answer} a version. `change(changes)` throws if the exercise cannot take them. */
export function exerciseCard(exercise, number, shuffles, { change, retry }) {
  const labels = shuffles[0].key;
  const adviceBox = h("div.advice");
  const named = (name, ...parts) => Object.assign(actionButton(...parts), { id: `exercise-${number}-${name}` });
  let shownAdvice = null;

  function toggle(place) {
    const others = exercise.given.filter((given) => given !== place);
    return change({ given: others.length < exercise.given.length ? others : [...others, place].sort((a, b) => a - b) });
  }

  function line(text, place) {
    const isGiven = exercise.given.includes(place);
    const give = named(place, isGiven ? "✓ Given" : "Give", () => toggle(place));
    give.ariaPressed = isGiven;
    give.ariaLabel = `Give sentence ${place + 1} of exercise ${number}`;
    return h("li", sentence(labels[place], text), give);
  }

  function edit() {
    const name = h("input", { value: exercise.title, maxlength: 200 });
    const lines = h("textarea", { rows: Math.min(exercise.sentences.length + 3, 16) }, exercise.sentences.join("\n"));
    const save = () => {
      const sentences = lines.value
        .split("\n")
        .map((text) => text.trim())
        .filter(Boolean);
      const given = exercise.given.filter((place) => sentences.length === labels.length || place === 0);
      return change({ title: name.value.trim(), sentences, given });
    };
    const help = "One a line. Press Enter to split a sentence, or put two on one line to keep them together.";
    const cancel = named("cancel", "Cancel", () => change({}));
    const buttons = actions(named("edit", "Save", save, "primary"), cancel);
    fill(node, h("h2", `Exercise ${number}`), field("Its title", name), field("Its sentences", lines, help), buttons);
    lines.focus();
  }

  async function give(place) {
    await toggle(place);
    document.getElementById(`exercise-${number}-${place}`).focus({ preventScroll: true });
  }

  function showAdvice() {
    const found = advice.get(question(exercise));
    if (found !== shownAdvice) fill(adviceBox, drawAdvice(exercise, labels, { give, retry }));
    shownAdvice = found;
  }

  const answers = shuffles.map(({ answer }, index) =>
    h("span", shuffles.length > 1 ? `Version ${index + 1}: ` : "Answer: ", h("strong", answer)),
  );
  const title = [`Exercise ${number}`, exercise.title && `: ${exercise.title}`];
  const node = h(
    "section.card.exercise",
    { "aria-label": `Exercise ${number}` },
    heading(title, named("edit", "Edit", edit)),
    h("ol.lines", exercise.sentences.map(line)),
    h("p.answers", answers),
    adviceBox,
  );
  showAdvice();
  return { node, showAdvice };
}
