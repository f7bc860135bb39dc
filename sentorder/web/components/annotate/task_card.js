// One task: its list, comment and buttons. A button's `aria-keyshortcuts` is the key that presses it.

const IDLE_SECONDS = 120; // a longer pause counts as this much work

function keyButton(label, key, attributes) {
  const hint = h("kbd", { "aria-hidden": "true" }, key);
  return h("button", { class: "small", "aria-keyshortcuts": key, ...attributes }, label, hint);
}

/** `on` has change(work), submit(answer), back(), forward() and announce(text). */
function taskCard(task, draft, on) {
  const start = draft ?? task.answer ?? {};
  const history = [];
  const isSame = (one, other) => String(one) === String(other);
  let shown = start.shown ?? task.shown;
  let order = start.order ?? shown;
  let suggestion = task.suggestion;
  let isWaiting = !suggestion && !task.blind && !task.answer; // for the model
  let seconds = start.seconds ?? 0;
  let lastActive = performance.now();

  const rows = task.items.map((text, index) => {
    const mover = (label, sign, places) =>
      h(
        "button",
        { class: "small", tabindex: -1, "aria-label": label, onclick: () => shift(rows[index], places) },
        sign,
      );
    return h(
      "li",
      { tabindex: 0, "data-index": index, "aria-describedby": "annotate-help" },
      h("span", { class: "handle", "aria-hidden": "true" }),
      h("span", { class: "name" }),
      h("span", { class: "text", dir: "auto" }, text),
      h("span", { class: "movers" }, mover("Move up", "↑", -1), mover("Move down", "↓", 1)),
    );
  });
  const list = h("ol", { class: "sentences", "aria-label": "The sentences in order" });
  const verdict = h("span", { role: "status" });
  const problem = h("p", { class: "problem", role: "alert", hidden: true });
  const comment = h(
    "textarea",
    {
      rows: 1,
      maxlength: 2000,
      dir: "auto",
      "aria-label": "Comment",
      "aria-keyshortcuts": "C",
      placeholder: "Comment (optional)",
      oninput: changed,
    },
    start.comment,
  );
  // The second click of a double click would land on the next task.
  const submit = (status) => (event) => event.detail > 1 || on.submit({ ...work(), status });
  const saveButton = keyButton(h("span"), "Enter", { class: "primary", onclick: submit() });
  const undoButton = keyButton("Undo", "U", { onclick: undo });
  const suggestionButton = keyButton("Use the suggestion", "M", {
    onclick: () => change(suggestion, "This is the suggestion."),
  });

  const shift = makeSortable(list, (row) => {
    const now = [...list.children].map((each) => Number(each.dataset.index));
    change(
      now,
      `Sentence ${row.querySelector(".name").textContent} moved to place ${[...list.children].indexOf(row) + 1} of ${rows.length}.`,
    );
  });

  function work() {
    seconds += Math.min(IDLE_SECONDS, (performance.now() - lastActive) / 1000);
    lastActive = performance.now();
    return { order, shown, comment: comment.value, seconds: Math.round(seconds * 10) / 10 };
  }

  function changed() {
    on.change(work());
  }

  function change(newOrder, announcement, isUndo = false) {
    if (!isUndo) history.push(order);
    order = newOrder;
    draw();
    changed();
    on.announce(announcement);
  }

  function undo() {
    change(history.pop() ?? shown, "Undone.", true);
  }

  function describe() {
    const given = { skipped: "You skipped this one.", no_single_order: "You found no single right order." };
    if (task.answer) return given[task.answer.status] ?? "You saved this one. A change keeps your earlier answer too.";
    if (task.blind) return "Put the sentences in order. This collection shows no suggestion.";
    if (isWaiting) return "The model is working on this one. You can start without it.";
    if (!suggestion) return "Put the sentences in order. The model has no suggestion.";
    if (!isSame(order, suggestion)) return "Your order differs from the model’s.";
    return `The model’s suggestion, ${Math.max(1, Math.min(99, Math.round(task.confidence * 100)))}% likely to be right.`;
  }

  function draw() {
    const focused = document.activeElement;
    if (order.some((index, place) => list.children[place] !== rows[index]))
      list.replaceChildren(...order.map((index) => rows[index]));
    shown.forEach((index, place) => (rows[index].querySelector(".name").textContent = place + 1));
    const isSuggestion = isSame(order, suggestion);
    if (verdict.textContent !== describe()) verdict.textContent = describe();
    saveButton.firstChild.textContent = isSuggestion && !task.answer ? "Accept" : "Save";
    saveButton.disabled = isWaiting && isSame(order, shown); // or a quick Enter would save a shuffle
    undoButton.disabled = !history.length && isSame(order, shown);
    suggestionButton.hidden = !suggestion || isSuggestion;
    if (list.contains(focused)) focused.focus({ preventScroll: true });
    else if (focused.disabled || focused.hidden) list.firstChild.focus({ preventScroll: true });
  }

  const element = h(
    "section",
    { class: "result task", "aria-label": `Task ${task.id}` },
    h(
      "div",
      { class: "heading" },
      h("h2", {}, `Task ${task.id}`),
      undoButton,
      keyButton("Back", "B", { onclick: on.back }),
      task.answer && keyButton("Resume", "R", { onclick: on.forward }),
    ),
    h("p", { class: "verdict" }, verdict),
    list,
    h("p", { class: "hint", id: "annotate-help" }, "Drag a sentence to move it, or select it and press ↑ or ↓."),
    comment,
    problem,
    h(
      "div",
      { class: "actions" },
      saveButton,
      keyButton("No single right order", "N", { onclick: submit("no_single_order") }),
      keyButton("Skip", "S", { onclick: submit("skipped") }),
      suggestionButton,
    ),
  );
  draw();

  return {
    element,
    focus: () => list.firstChild.focus({ preventScroll: true }),
    selectByName: (name) => rows[shown[name - 1]]?.focus(),
    selectNeighbour(step) {
      const place = [...list.children].indexOf(document.activeElement) + step;
      list.children[Math.max(0, place)]?.focus();
    },
    /** Work that has begun is not rearranged. Without `answer`, the model failed. */
    receiveSuggestion(answer) {
      const isUntouched = isWaiting && !history.length && isSame(order, shown) && !list.querySelector(".dragged");
      [isWaiting, suggestion, task.confidence] = [false, answer?.suggestion, answer?.confidence];
      if (suggestion && isUntouched) order = shown = suggestion;
      draw();
    },
    showProblem(message) {
      problem.hidden = !message;
      problem.textContent = message;
      if (message) problem.scrollIntoView({ block: "nearest" });
    },
  };
}
