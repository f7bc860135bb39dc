// One task: its list, comment and buttons.

import { h, showMessage, singleClick } from "../../../static/dom.js";
import { chance, joined } from "../../../static/format.js";
import { movableList } from "../../../static/movable_list.js";
import { areSameOrders, distinctOrders, markedIn, rightOrders } from "../../../static/right_orders.js";
import { isSameOrder, sentence } from "../../../static/sentences.js";
import { metadataList } from "../../../static/task_notes.js";
import { actions, announce, button, fold, heading, hint, problem } from "../../../static/widgets.js";
import { keyButton } from "./keys.js";

const IDLE_SECONDS = 120; // a longer pause counts as this much work

/** `on` has change(work), submit(answer), back(), forward() and refresh(). */
export function taskCard(task, on) {
  const { draft, revision, draft_revision } = task;
  const tab = 1 + Math.floor(Math.random() * 2 ** 30);
  const start = draft ?? task.answer ?? {};
  const isArranged = task.answer || start.also?.length || !isSameOrder(start.order, start.shown); // a comment alone keeps no shuffle
  const history = [];
  let shown = (isArranged && start.shown) || task.shown;
  let order = (isArranged && start.order) || shown;
  const saved = markedIn(task.answer ?? {});
  let also = draft ? (draft.also ?? []) : saved;
  let hasDraft = Boolean(draft);
  let suggestion = task.suggestion;
  let isWaiting = !suggestion && !task.blind && !task.answer; // for the model
  let seconds = draft?.seconds ?? 0; // an edit counts only its own
  let lastActive = performance.now();

  const contents = task.items.map((text, index) => {
    const mover = (label, sign, places) =>
      button(sign, () => shift(rows[index], places), { tabindex: -1, "aria-label": label });
    const movers = h("span.movers", mover("Move up", "↑", -1), mover("Move down", "↓", 1));
    return [sentence("", text), movers];
  });
  const how = "Drag a sentence to move it, or select it and press ↑ or ↓.";
  const movable = movableList("ol.sentences", "The sentences in order", contents, how, (item) => {
    change(movable.order(), "");
    return `Sentence ${shown.indexOf(item) + 1} moved`;
  });
  const { list, rows, help, shift } = movable;
  const verdict = h("span", { role: "status" });
  const failure = problem();
  const comment = h("textarea", { rows: 1, maxlength: 2000, dir: "auto", "aria-keyshortcuts": "C" }, start.comment);
  Object.assign(comment, { ariaLabel: "Comment", placeholder: "Comment (optional)", oninput: keep });
  const submit = (status) => singleClick(() => on.submit({ ...work(), status }));
  const saveButton = keyButton(h("span"), "Enter", { class: "primary", onclick: submit() });
  const original = () => task.answer?.order ?? shown;
  // Without a history, as after a reload, going back to the start is a step that can itself be undone.
  const undo = () => (history.length ? restore(history.pop(), "Undone.") : change(original(), "Undone.", saved));
  const isAsOpened = () => isSameOrder(order, original()) && areSameOrders([order, ...also], [original(), ...saved]);
  const placesOf = (items) => items?.map((item) => shown.indexOf(item) + 1).join(" ");
  const fineButton = keyButton("This order is fine too", "F");
  const others = rightOrders(fineButton, placesOf, {
    mark: (marked) => change(order, marked.length > also.length ? "Marked as right." : "No longer marked.", marked),
    show: (marked) => change(marked, `This is the order ${placesOf(marked)}.`),
  });
  const undoButton = keyButton("Undo", "U", { onclick: undo });
  const useSuggestion = () => change(suggestion, "This is the suggestion.");
  const suggestionButton = keyButton("Use the suggestion", "M", { onclick: useSuggestion });
  const refreshButton = button("Show the newer version", on.refresh, { hidden: true });

  function pastDraft(past) {
    function bringBack() {
      history.push({ order, also, comment: comment.value });
      restore({ also: [], ...past, order: past.order ?? order }, "The draft is back.");
    }
    const places = joined(distinctOrders([past.order, ...(past.also ?? [])]).map(placesOf), " or ");
    return actions(button("Bring it back", bringBack), hint({ dir: "auto" }, joined([places, past.comment])));
  }

  function work() {
    seconds += Math.min(IDLE_SECONDS, (performance.now() - lastActive) / 1000);
    lastActive = performance.now();
    const seen = { revision, draft_revision, tab };
    return { order, also, shown, comment: comment.value, seconds: Math.round(seconds * 10) / 10, ...seen };
  }

  function keep() {
    hasDraft = true;
    draw();
    on.change(work());
  }

  function change(newOrder, announcement, marked = also) {
    history.push({ order, also });
    restore({ order: newOrder, also: marked }, announcement);
  }

  function restore(state, announcement) {
    [order, also, comment.value] = [state.order, state.also, state.comment ?? comment.value];
    keep();
    announce(announcement);
  }

  function describe() {
    const given = { skipped: "You skipped this one.", no_single_order: "You found no single right order." };
    const isEdited = task.answer && !(isAsOpened() && comment.value === task.answer.comment);
    if (isEdited) return "This differs from what you saved. Save replaces your answer, and Resume keeps it.";
    if (task.answer) return given[task.answer.status] ?? "You saved this one. A change keeps your earlier answer too.";
    if (task.blind) return "Put the sentences in order. This collection shows no suggestion.";
    if (isWaiting) return "The model is working on this one. You can start without it.";
    if (!suggestion) return "Put the sentences in order. The model has no suggestion.";
    const whose = task.is_imported ? "the imported suggestion" : "the model’s";
    if (!isSameOrder(order, suggestion)) return `Your order differs from ${whose}.`;
    if (task.is_imported) return "This suggestion was imported with the task.";
    return `The model’s suggestion, ${chance(task.confidence)} likely to be right.`;
  }

  function draw() {
    const focused = document.activeElement;
    if (!isSameOrder(order, movable.order())) movable.arrange(order);
    shown.forEach((index, place) => (rows[index].querySelector(".name").textContent = place + 1));
    const isSuggestion = isSameOrder(order, suggestion);
    if (verdict.textContent !== describe()) verdict.textContent = describe();
    const count = distinctOrders([order, ...also]).length;
    const verb = isSuggestion && !task.answer ? "Accept" : "Save";
    saveButton.firstChild.textContent = count > 1 ? `Save ${count} orders` : verb;
    others.draw(order, also);
    saveButton.disabled = isWaiting && isSameOrder(order, shown) && !also.length; // or a quick Enter would save a shuffle
    undoButton.disabled = !history.length && isAsOpened();
    suggestionButton.hidden = !suggestion || isSuggestion;
    if (list.contains(focused)) focused.focus({ preventScroll: true });
    else if (focused.disabled || focused.hidden) list.firstChild.focus({ preventScroll: true });
  }

  const element = h(
    "section.result.task",
    { "aria-label": `Task ${task.id}` },
    heading(
      `Task ${task.id}`,
      undoButton,
      keyButton("Back", "B", { onclick: on.back }),
      task.answer && keyButton("Resume", "R", { onclick: on.forward }),
    ),
    h("p.verdict", verdict),
    metadataList(task.metadata),
    list,
    help,
    others.element,
    comment,
    failure,
    actions(
      refreshButton,
      saveButton,
      keyButton("No single right order", "N", { onclick: submit("no_single_order") }),
      keyButton("Skip", "S", { onclick: submit("skipped") }),
      suggestionButton,
    ),
    task.past_drafts.length > 0 && fold({ class: "past" }, "Drafts set aside", task.past_drafts.map(pastDraft)),
  );
  draw();

  function showProblem(message) {
    showMessage(failure, message);
    if (message) failure.scrollIntoView({ block: "nearest" });
  }

  return {
    element,
    tab,
    showProblem,
    showConflict(message) {
      refreshButton.hidden = false;
      showProblem(message);
    },
    /** An edit that is left unsaved must not come back by itself. */
    leave: () => task.answer && hasDraft && on.change({ ...work(), abandoned: true }),
    focus: () => list.firstChild.focus({ preventScroll: true }),
    selectByName: (name) => rows[shown[name - 1]]?.focus(),
    selectNeighbour(step) {
      const place = [...list.children].indexOf(document.activeElement) + step;
      list.children[Math.max(0, place)]?.focus();
    },
    /** Work that has begun is not rearranged. Without `answer`, the model failed. */
    receiveSuggestion(answer) {
      const isBegun = history.length || also.length;
      const isUntouched = isWaiting && !isBegun && isSameOrder(order, shown) && !list.querySelector(".dragged");
      [isWaiting, suggestion, task.confidence] = [false, answer?.suggestion, answer?.confidence];
      task.blind = answer?.blind;
      if (suggestion && isUntouched) order = shown = suggestion;
      draw();
    },
  };
}
