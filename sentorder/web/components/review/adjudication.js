// One task: the orders that people gave, side by side, and the decision between them.

const NAME_KEY = "sentorder-annotator"; // the name given on the Annotate page

/** Which of `order`'s items are out of step with `other`: the fewest that one would have to move. */
function outOfStep(order, other) {
  const runs = [];
  for (const item of order) {
    const before = runs.filter((run) => other.indexOf(run.at(-1)) < other.indexOf(item));
    runs.push([...before.reduce(longer, []), item]);
  }
  const kept = runs.reduce(longer, []);
  return order.filter((item) => !kept.includes(item));
}

const longer = (a, b) => (b.length > a.length ? b : a);

/** The order to start from, and where it comes from. */
function proposal({ adjudication, gold, consensus, suggestion, items, annotations, most_say_no_single_order }) {
  const orders = annotations.filter((answer) => answer.current && answer.order).length;
  const fallback = consensus?.order ?? suggestion ?? [...items.keys()];
  if (adjudication) {
    const ruling = `${adjudication.adjudicator} decided on ${new Date(adjudication.created_at).toLocaleDateString()}`;
    return [adjudication.order ?? fallback, adjudication.order ? `${ruling}.` : `${ruling}: no single right order.`];
  }
  if (gold) return [gold, "This is the gold order."];
  if (most_say_no_single_order) return [fallback, "Most say that there is no single right order."];
  if (!consensus) return [fallback, suggestion ? "The model’s suggestion." : "The order in which it was imported."];
  if (consensus.is_tied) return [fallback, "Proposed consensus. It is a tie: another order is as near to the answers."];
  return [fallback, orders > 1 ? "Proposed consensus: the order nearest to all the answers." : "The only order given."];
}

function adjudicationPanel(task, place) {
  const [start, origin] = proposal(task);
  const letter = (item, at = start.indexOf(item)) => String.fromCharCode(65 + (at % 26)) + (at > 25 ? "′" : "");
  const letters = (order) => order.map((item) => letter(item)).join(" ");
  const sentence = (item) => [
    h("span", { class: "name" }, letter(item)),
    h("span", { class: "text", dir: "auto" }, task.items[item]),
  ];
  const rows = task.items.map((_, item) => {
    const attributes = { tabindex: 0, "data-item": item, "aria-describedby": "decision-help" };
    return h("li", attributes, h("span", { class: "handle", "aria-hidden": "true" }), sentence(item));
  });
  const list = h("ol", { class: "order decision", "aria-label": "The decision" });
  const decision = () => [...list.children].map((row) => Number(row.dataset.item));
  const answers = h("div", { class: "answers" });
  const source = hint();

  function remarks(answer) {
    const earlier = task.annotations.filter((other) => !other.current && other.annotator === answer.annotator);
    const said = (other) => (other.order ? letters(other.order) : other.status.replaceAll("_", " "));
    return [
      answer.comment &&
        h("p", { class: "comment", dir: "auto" }, h("strong", {}, `${answer.annotator}: `), answer.comment),
      earlier.length > 0 && hint(`${answer.annotator} gave before: ${earlier.map(said).join("; ")}`),
    ];
  }

  function answerColumn(group) {
    const { order, status } = group[0];
    const who = group.map((answer) => answer.annotator).join(", ");
    const moved = order ? outOfStep(order, decision()) : [];
    const row = (item) =>
      h(
        "li",
        { class: moved.includes(item) && "moved" },
        sentence(item),
        moved.includes(item) && h("em", {}, "differs"),
      );
    const use = button("Use", () => arrange(order, `The decision is now the order of ${who}.`));
    use.ariaLabel = `Use the order of ${who}`;
    const likeness = [!moved.length && "the decision", String(order) === String(task.suggestion) && "the model"];
    const about = order && [letters(order), likeness.filter(Boolean).join(" and ")].filter(Boolean).join(", same as ");
    return h(
      "section",
      { class: "answer", "aria-label": who },
      h("div", { class: "heading" }, h("h2", {}, who), moved.length > 0 && use),
      hint(about || (status === "skipped" ? "Skipped" : "No single right order")),
      order && h("ol", { class: "order" }, order.map(row)),
      group.flatMap(remarks),
    );
  }

  function compare() {
    const current = task.annotations.filter((answer) => answer.current);
    const groups = [...Map.groupBy(current, (answer) => String(answer.order ?? answer.status)).values()];
    groups.sort((a, b) => Boolean(b[0].order) - Boolean(a[0].order) || b.length - a.length);
    fill(answers, groups.map(answerColumn), !groups.length && hint("No one has answered this task."));
    source.textContent = String(decision()) === String(start) ? origin : `Your order: ${letters(decision())}`;
  }

  function arrange(order, message) {
    list.replaceChildren(...order.map((item) => rows[item]));
    compare();
    if (!message) return;
    announce(message);
    list.firstChild.focus({ preventScroll: true });
  }

  makeSortable(list, (row) => {
    announce(`Moved to place ${[...list.children].indexOf(row) + 1} of ${rows.length}.`);
    compare();
  });
  arrange(start);

  const help = h("p", { class: "hint", id: "decision-help" }, "Drag a sentence, or select it and press ↑ or ↓.");
  const title = `Task ${task.id}${task.source_id ? ` (${task.source_id})` : ""}`;
  return card(
    null,
    h(
      "div",
      { class: "heading title" },
      h("h2", {}, title),
      place.view === "disputed" && button("Decide later", () => openNextDispute(task.collection_id, task.id)),
      button("Back to the list", () => go({ task: null })),
    ),
    h(
      "div",
      { class: "comparison" },
      answers,
      h(
        "section",
        { class: "verdict" },
        h("div", { class: "heading" }, h("h2", {}, "Decision")),
        source,
        list,
        help,
        decisionForm(task, place, decision),
      ),
    ),
    taskRemoval(task),
  );
}

function decisionForm(task, place, decision) {
  const comment = h("input", { type: "text", maxlength: 2000, value: task.adjudication?.comment });
  const name = h("input", {
    type: "text",
    maxlength: 100,
    placeholder: "admin",
    value: localStorage.getItem(NAME_KEY),
  });
  const gold = checkbox(Boolean(task.gold));

  async function save(order) {
    const body = {
      order,
      comment: comment.value,
      gold: gold.checked && order !== null,
      adjudicator: name.value.trim(),
    };
    await call("PUT", `tasks/${task.id}/adjudication`, body);
    if (body.adjudicator) localStorage.setItem(NAME_KEY, body.adjudicator);
    const message = `Saved the decision on task ${task.id}.`;
    await (place.view === "disputed"
      ? openNextDispute(task.collection_id, task.id, message)
      : go({ task: null }, message));
  }

  async function withdraw() {
    await call("DELETE", `tasks/${task.id}/adjudication`);
    await go({}, "It is an ordinary task again.");
  }

  return [
    h("div", { class: "fields" }, field("Comment", comment), !listing.signed_in && field("Your name", name)),
    field("Use as a gold task", gold),
    actions(
      button("Save this order", () => save(decision()), "primary"),
      button("No single right order", () => save(null)),
      (task.adjudication || task.gold) &&
        button(task.adjudication ? "Withdraw the decision" : "Remove the gold order", withdraw),
    ),
  ];
}

function taskRemoval(task) {
  const ofAnswer = ({ annotator }) =>
    deleteButton(`Delete the answer of ${annotator}`, `Delete what ${annotator} said of this task?`, async () => {
      await call("DELETE", `collections/${task.collection_id}/annotations?${query({ annotator, task: task.id })}`);
      await go({}, `Deleted the answer of ${annotator}.`);
    });
  const ofTask = deleteButton("Delete the task", "Delete this task and its answers?", async () => {
    await call("DELETE", `tasks/${task.id}`);
    await go({ task: null }, `Deleted task ${task.id}.`);
  });
  const buttons = [...task.annotations.filter((answer) => answer.current).map(ofAnswer), ofTask];
  return h("details", {}, h("summary", { class: "hint" }, "Delete…"), actions(buttons));
}
