// One task: the orders that people gave, side by side, and the decision between them.

import { fill, h } from "../../../static/dom.js";
import { joined } from "../../../static/format.js";
import { movableList } from "../../../static/movable_list.js";
import { actionButton } from "../../../static/panels.js";
import { isSameOrder, sentence } from "../../../static/sentences.js";
import { offerUndo } from "../../../static/undo.js";
import { actions, card, heading, hint } from "../../../static/widgets.js";
import { changeDecision, decisionForm, keepDecision, taskRemoval, unsavedDecision } from "./decision.js";
import { go, openNextDispute } from "./place.js";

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

  function remarks(answer) {
    const earlier = task.annotations.filter((other) => !other.current && other.annotator === answer.annotator);
    const said = (other) => (other.order ? letters(other.order) : other.status.replaceAll("_", " "));
    return [
      answer.comment && h("p.comment", { dir: "auto" }, h("strong", `${answer.annotator}: `), answer.comment),
      earlier.length > 0 && hint(`${answer.annotator} gave before: ${earlier.map(said).join("; ")}`),
    ];
  }

  function answerColumn(group) {
    const { order, status } = group[0];
    const who = group.map((answer) => answer.annotator).join(", ");
    const apart = order ? outOfStep(order, decision()) : [];
    const row = (item) =>
      h("li", { class: apart.includes(item) && "moved" }, lettered(item), apart.includes(item) && h("em", "differs"));
    const use = actionButton("Use", () => adopt(order, `The decision is now the order of ${who}.`));
    use.ariaLabel = `Use the order of ${who}`;
    const likeness = [!apart.length && "the decision", isSameOrder(order, task.suggestion) && "the model"];
    const about = order && joined([letters(order), joined(likeness, " and ")], ", same as ");
    return h(
      "section.answer",
      { "aria-label": who },
      heading(who, apart.length > 0 && use),
      hint(about || (status === "skipped" ? "Skipped" : "No single right order")),
      order && h("ol.order", order.map(row)),
      group.flatMap(remarks),
    );
  }

  function compare() {
    const current = task.annotations.filter((answer) => answer.current);
    const groups = [...Map.groupBy(current, (answer) => String(answer.order ?? answer.status)).values()];
    groups.sort((a, b) => Boolean(b[0].order) - Boolean(a[0].order) || b.length - a.length);
    fill(answers, groups.map(answerColumn), !groups.length && hint("No one has answered this task."));
    source.textContent = isSameOrder(decision(), start) ? origin : `Your order: ${letters(decision())}`;
  }

  function moved() {
    changeDecision(task, { order: decision() });
    compare();
  }

  function adopt(order, message) {
    const restore = (work) => (keepDecision(task, work), go(place));
    offerUndo(message, () => unsavedDecision(task), restore);
    movable.arrange(order);
    moved();
    list.firstChild.focus({ preventScroll: true });
  }

  function decided(made) {
    const { adjudicator, created_at, order, comment } = made;
    const when = made === task.adjudication ? "in force" : new Date(created_at).toLocaleString();
    const use = order && actionButton("Use", () => adopt(order, `The order is now that of ${adjudicator}.`));
    return actions(
      use,
      hint(joined([`${adjudicator}, ${when}`, order ? letters(order) : "No single right order", comment])),
    );
  }

  const decisions = [...task.past_adjudications, task.adjudication].filter(Boolean).reverse();
  const history = decisions.length > 0 && h("div.history", heading("Decisions so far"), decisions.map(decided));
  const { order: unsaved } = unsavedDecision(task);
  movable.arrange(unsaved?.length === start.length ? unsaved : start);
  compare();

  const title = `Task ${task.id}${task.source_id ? ` (${task.source_id})` : ""}`;
  return card(
    h(
      "div.heading.title",
      h("h2", title),
      place.view === "disputed" && actionButton("Decide later", () => openNextDispute(task.collection_id, task.id)),
      actionButton("Back to the list", () => go({ task: null })),
    ),
    h(
      "div.comparison",
      answers,
      h(
        "section.verdict",
        heading("Decision"),
        source,
        list,
        help,
        decisionForm(task, place, decision, account),
        history,
      ),
    ),
    taskRemoval(task),
  );
}
