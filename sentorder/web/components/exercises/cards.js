// One exercise in its true order, with the letters that it has on the worksheet.

/** `shuffles` has one {key, answer} a version. `change(changes)` throws if the exercise cannot take them. */
function exerciseCard(exercise, number, shuffles, { change, retry }) {
  const labels = shuffles[0].key;
  const adviceBox = h("div", { class: "advice" });
  const named = (node, name) => Object.assign(node, { id: `exercise-${number}-${name}` });
  let shownAdvice = null;

  function toggle(place) {
    const others = exercise.given.filter((given) => given !== place);
    return change({ given: others.length < exercise.given.length ? others : [...others, place].sort((a, b) => a - b) });
  }

  function line(text, place) {
    const isGiven = exercise.given.includes(place);
    const give = named(button(isGiven ? "✓ Given" : "Give", () => toggle(place)), place);
    Object.assign(give, { ariaPressed: String(isGiven), ariaLabel: `Give sentence ${place + 1} of exercise ${number}` });
    return h("li", {}, h("span", { class: "name" }, labels[place]), h("span", { dir: "auto" }, text), give);
  }

  function edit() {
    const title = h("input", { value: exercise.title, maxlength: 200 });
    const lines = h("textarea", { rows: Math.min(exercise.sentences.length + 3, 16) }, exercise.sentences.join("\n"));
    const save = () => {
      const sentences = lines.value.split("\n").map((text) => text.trim()).filter(Boolean);
      const given = exercise.given.filter((place) => sentences.length === labels.length || place === 0);
      return change({ title: title.value.trim(), sentences, given });
    };
    fill(
      node,
      h("h2", {}, `Exercise ${number}`),
      field("Its title", title),
      field("Its sentences", lines, "One a line. Press Enter to split a sentence, or put two on one line to keep them together."),
      actions(named(button("Save", save, "primary"), "edit"), named(button("Cancel", () => change({})), "cancel")),
    );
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
    h("span", {}, shuffles.length > 1 ? `Version ${index + 1}: ` : "Answer: ", h("strong", {}, answer)),
  );
  const heading = h("h2", {}, `Exercise ${number}`, exercise.title && `: ${exercise.title}`);
  const node = h(
    "section",
    { class: "card exercise", "aria-label": `Exercise ${number}` },
    h("div", { class: "heading" }, heading, named(button("Edit", edit), "edit")),
    h("ol", { class: "lines" }, exercise.sentences.map(line)),
    h("p", { class: "answers" }, answers),
    adviceBox,
  );
  showAdvice();
  return { node, showAdvice };
}
