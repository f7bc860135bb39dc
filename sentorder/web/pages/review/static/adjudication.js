// One task: the orders that people gave, side by side, and the decision between them.

import { fill, h } from "../../../static/dom.js";
import { joined } from "../../../static/format.js";
import { movableList } from "../../../static/movable_list.js";
import { actionButton } from "../../../static/panels.js";
import { distinctOrders, hasOrder, markedIn, rightOrders } from "../../../static/right_orders.js";
import { isSameOrder, sentence } from "../../../static/sentences.js";
import { metadataList } from "../../../static/task_notes.js";
import { offerUndo } from "../../../static/undo.js";
import { actions, button, card, heading, hint } from "../../../static/widgets.js";
import { changeDecision, decisionForm, keepDecision, taskRemoval, unsavedDecision } from "./decision.js";
import { go, openNextDispute } from "./place.js";
import { ordersOf, proposal, proposedMarks } from "./proposal.js";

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

export function adjudicationPanel(task, place, account) {
  const [start, origin] = proposal(task);
  const letter = (item, at = start.indexOf(item)) => String.fromCharCode(65 + (at % 26)) + (at > 25 ? "′" : "");
  const letters = (order) => order.map((item) => letter(item)).join(" ");
  const lettered = (item) => sentence(letter(item), task.items[item]);
  const how = "Drag a sentence, or select it and press ↑ or ↓.";
  const movable = movableList("ol.order.decision", "The decision", [...task.items.keys()].map(lettered), how, moved);
  const { list, help, order: decision } = movable;
  const answers = h("div.answers");
  const source = hint();
  const allLetters = (said) => ordersOf(said).map(letters).join(" or ");
  const unsaved = unsavedDecision(task);
  let marked = unsaved.also ?? proposedMarks(task, start);
  const others = rightOrders(button("This order is fine too"), letters, {
    mark: (orders) => adopt(decision(), "The orders marked as right have changed.", orders),
    show: (order) => adopt(order, `The order is now ${letters(order)}.`),
  });
  const form = decisionForm(task, place, () => ({ order: decision(), also: marked }), account);

  function remarks(answer) {
    const earlier = task.annotations.filter((other) => !other.current && other.annotator === answer.annotator);
    const said = (other) => (other.order ? allLetters(other) : other.status.replaceAll("_", " "));
    return [
      answer.comment && h("p.comment", { dir: "auto" }, h("strong", `${answer.annotator}: `), answer.comment),
      earlier.length > 0 && hint(`${answer.annotator} gave before: ${earlier.map(said).join("; ")}`),
    ];
  }

  function acceptButton(order) {
    const accepted = distinctOrders([...marked, decision(), order]);
    if (hasOrder([...marked, decision()], order)) return null;
    const accept = () => adopt(decision(), `${letters(order)} is marked as right too.`, accepted);
    return Object.assign(actionButton("Accept too", accept), { ariaLabel: `Accept ${letters(order)} too` });
  }

  function answerColumn(group) {
    const { order, also, status } = group[0];
    const who = group.map((answer) => answer.annotator).join(", ");
    const apart = order ? outOfStep(order, decision()) : [];
    const row = (item) =>
      h("li", { class: apart.includes(item) && "moved" }, lettered(item), apart.includes(item) && h("em", "differs"));
    const use = actionButton("Use", () => adopt(order, `The decision is now the order of ${who}.`));
    use.ariaLabel = `Use the order of ${who}`;
    const suggester = task.is_imported ? "the imported suggestion" : "the model";
    const likeness = [!apart.length && "the decision", isSameOrder(order, task.suggestion) && suggester];
    const about = order && joined([letters(order), joined(likeness, " and ")], ", same as ");
    return h(
      "section.answer",
      { "aria-label": who },
      heading(who, apart.length > 0 && use, order && acceptButton(order)),
      hint(about || (status === "skipped" ? "Skipped" : "No single right order")),
      order && h("ol.order", order.map(row)),
      also.map((other) => actions(hint(`Fine too: ${letters(other)}`), acceptButton(other))),
      group.flatMap(remarks),
    );
  }

  function compare() {
    const current = task.annotations.filter((answer) => answer.current);
    const groups = [...Map.groupBy(current, (answer) => allLetters(answer) || answer.status).values()];
    groups.sort((a, b) => Boolean(b[0].order) - Boolean(a[0].order) || b.length - a.length);
    fill(answers, groups.map(answerColumn), !groups.length && hint("No one has answered this task."));
    source.textContent = isSameOrder(decision(), start) ? origin : `Your order: ${letters(decision())}`;
    others.draw(decision(), marked);
    const count = distinctOrders([decision(), ...marked]).length;
    form.saveButton.textContent = count > 1 ? `Save ${count} orders` : "Save this order";
  }

  function moved() {
    changeDecision(task, { order: decision(), also: marked });
    compare();
  }

  function adopt(order, message, orders = marked) {
    const restore = (work) => (keepDecision(task, work), go(place));
    offerUndo(message, () => unsavedDecision(task), restore);
    marked = orders;
    movable.arrange(order);
    moved();
    list.firstChild.focus({ preventScroll: true });
  }

  function decided(made) {
    const { adjudicator, created_at, order, comment } = made;
    const when = made === task.adjudication ? "in force" : new Date(created_at).toLocaleString();
    const use =
      order && actionButton("Use", () => adopt(order, `The order is now that of ${adjudicator}.`, markedIn(made)));
    return actions(
      use,
      hint(joined([`${adjudicator}, ${when}`, allLetters(made) || "No single right order", comment])),
    );
  }

  const decisions = [...task.past_adjudications, task.adjudication].filter(Boolean).reverse();
  const history = decisions.length > 0 && h("div.history", heading("Decisions so far"), decisions.map(decided));
  movable.arrange(unsaved.order?.length === start.length ? unsaved.order : start);
  compare();

  const title = `Task ${task.id}${task.source_id ? ` (${task.source_id})` : ""}`;
  return card(
    h(
      "div.heading.title",
      h("h2", title),
      place.view === "disputed" && actionButton("Decide later", () => openNextDispute(task.collection_id, task.id)),
      actionButton("Back to the list", () => go({ task: null })),
    ),
    metadataList(task.metadata),
    h(
      "div.comparison",
      answers,
      h("section.verdict", heading("Decision"), source, list, help, others.element, form.parts, history),
    ),
    taskRemoval(task),
  );
}
