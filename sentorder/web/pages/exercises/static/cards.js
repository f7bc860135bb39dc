// One exercise in its true order, with the letters that it has on the worksheet.

import { fill, h } from "../../../static/dom.js";
import { field } from "../../../static/fields.js";
import { actionButton } from "../../../static/panels.js";
import { sentence } from "../../../static/sentences.js";
import { actions, heading } from "../../../static/widgets.js";
import { advice, drawAdvice, question } from "./advice.js";
import { givenAmong, linesOf } from "./edits.js";

/** `shuffles` has one {key, answer} a version. `change(changes)` throws if the exercise cannot take them. */
export function exerciseCard(exercise, number, shuffles, { change, retry, setAside }) {
  const labels = shuffles[0].key;
  const adviceBox = h("div.advice");
  const named = (name, ...parts) => Object.assign(actionButton(...parts), { id: `exercise-${number}-${name}` });
  let shownAdvice = null;

  function toggle(place) {
    const others = exercise.given.filter((given) => given !== place);
    const given = others.length < exercise.given.length ? others : [...others, place].sort((a, b) => a - b);
    return change(place ? { given } : { given, isFirstByHand: given.includes(0) });
  }

  function line(text, place) {
    const isGiven = exercise.given.includes(place);
    const give = named(place, isGiven ? "✓ Given" : "Give", () => toggle(place));
    give.ariaPressed = isGiven;
    give.ariaLabel = `Give sentence ${place + 1} of exercise ${number}`;
    return h("li", sentence(labels[place], text), give);
  }

  const asTyped = () => ({ title: exercise.title, lines: exercise.sentences.join("\n") });

  function edit() {
    exercise.editor = asTyped();
    draw();
    node.querySelector("textarea").focus();
  }

  function cancel() {
    if (JSON.stringify(exercise.editor) !== JSON.stringify(asTyped())) setAside("Your edit was discarded.");
    exercise.editor = null;
    draw();
    node.querySelector("button").focus();
  }

  function editorParts({ editor }) {
    const oninput = () => Object.assign(editor, { title: name.value, lines: lines.value });
    const name = h("input", { value: editor.title, maxlength: 200, oninput });
    const lines = h("textarea", { rows: Math.min(exercise.sentences.length + 3, 16), oninput }, editor.lines);
    const save = () => {
      const sentences = linesOf(editor.lines);
      return change({ title: editor.title.trim(), sentences, given: givenAmong(sentences, exercise), editor: null });
    };
    const help = "One a line. Press Enter to split a sentence, or put two on one line to keep them together.";
    const buttons = actions(named("edit", "Save", save, "primary"), named("cancel", "Cancel", cancel));
    return [h("h2", `Exercise ${number}`), field("Its title", name), field("Its sentences", lines, help), buttons];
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
  const parts = [
    heading(title, named("edit", "Edit", edit)),
    h("ol.lines", exercise.sentences.map(line)),
    h("p.answers", answers),
    adviceBox,
  ];
  const node = h("section.card.exercise", { "aria-label": `Exercise ${number}` });
  const draw = () => fill(node, exercise.editor ? editorParts(exercise) : parts);
  draw();
  showAdvice();
  return { node, showAdvice };
}
