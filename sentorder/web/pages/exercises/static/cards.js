// One passage in its true order. While it is in the set, it has the letters of the worksheet.

import { fill, h } from "../../../static/dom.js";
import { checkbox, field } from "../../../static/fields.js";
import { joined } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { sentence } from "../../../static/sentences.js";
import { actions, hint } from "../../../static/widgets.js";
import { adviceOn, drawAdvice, levelOf } from "./advice.js";
import { change, check, rearranging, redraw, undoable } from "./changes.js";
import { linesOf, withSentences } from "./edits.js";
import { noteField, notesStatus } from "./notes.js";
import { drawOrders } from "./orders.js";

const views = new WeakMap(); // by card

export const openingWords = (card) => `${card.sentences[0].split(" ").slice(0, 6).join(" ").slice(0, 50)}…`;

/**
 * The card's {node, showAdvice}, which is built again only if it would look different, so that typing in it goes on.
 * `number` is 0 unless it is ticked. `puzzles` has one {key, answer} a version, if it could be shuffled.
 */
export function cardView(card, { number, puzzles, noteTexts, isAlone }) {
  const { title, sentences, given, accepted, showsNotes, editor, typedOrder } = card;
  const state = [title, sentences, given, accepted, showsNotes, !editor, typedOrder === null, number, puzzles, isAlone];
  const look = JSON.stringify(state);
  if (views.get(card)?.look !== look || views.get(card).editor !== editor)
    views.set(card, { look, editor, ...build(card, number, puzzles, isAlone) });
  views.get(card).showNotes(noteTexts);
  return views.get(card);
}

function build(card, number, puzzles, isAlone) {
  const name = number ? `Exercise ${number}` : card.title || openingWords(card);
  const labels = puzzles?.[0].key;
  const named = (part, control) => Object.assign(control, { id: `${card.id}-${part}` });
  const focus = (part) => document.getElementById(`${card.id}-${part}`)?.focus({ preventScroll: true });
  const tool = (part, ...rest) => named(part, actionButton(...rest));
  const show = async (state, part) => (Object.assign(card, state), await redraw(), focus(part));
  const asTyped = () => ({ title: card.title, lines: card.sentences.join("\n") });

  function editorParts({ editor }) {
    const oninput = () => Object.assign(editor, { title: title.value, lines: lines.value });
    const title = h("input", { value: editor.title, maxlength: 200, oninput });
    const lines = h("textarea", { rows: Math.min(card.sentences.length + 3, 16), oninput }, editor.lines);
    async function save() {
      const { changes, lost } = await withSentences(card, linesOf(editor.lines));
      const message = lost.join(" ") || (changes.sentences && "The sentences were changed.");
      const edited = { ...changes, title: editor.title.trim() };
      await check({ ...card, ...edited });
      card.editor = null;
      if (message) undoable(message);
      await show(edited, "edit");
    }
    function cancel() {
      if (JSON.stringify(editor) !== JSON.stringify(asTyped())) undoable("Your edit was discarded.");
      return show({ editor: null }, "edit");
    }
    const help = "One a line. Press Enter to split a sentence, or put two on one line to keep them together.";
    const buttons = actions(tool("save", "Save", save, "primary"), tool("cancel", "Cancel", cancel));
    return [h("h2", name), field("Its title", title), field("Its sentences", lines, help), buttons];
  }

  async function edit() {
    await show({ editor: asTyped() });
    views.get(card).node.querySelector("textarea")?.focus();
  }

  function heading() {
    const tick = named(
      "tick",
      checkbox(card.isTicked, () => rearranging("", () => (card.isTicked = tick.checked))),
    );
    tick.ariaLabel = `Use “${card.title || openingWords(card)}”`;
    async function remove() {
      const next = node.nextElementSibling ?? node.previousElementSibling;
      const id = next?.querySelector("[type=checkbox]")?.id;
      await rearranging(`${name} was removed.`, () => (card.reason = "You removed it."));
      document.getElementById(id)?.focus({ preventScroll: true });
    }
    const title = h("h2", number ? joined([name, card.title], ": ") : card.title || "Not in the set");
    const isFixed = isAlone && card.isTicked && card.source;
    return h(
      "div.heading",
      !isFixed && tick,
      title,
      tool("edit", "Edit", edit),
      !isFixed && tool("remove", "Remove", remove),
    );
  }

  async function give(place) {
    await change(card, () => {
      const others = card.given.filter((given) => given !== place);
      const given = others.length < card.given.length ? others : [...others, place].sort((a, b) => a - b);
      return place ? { given } : { given, isFirstByHand: given.includes(0) };
    });
    focus(place);
  }

  async function accept(order) {
    await change(card, () => ({ accepted: [...card.accepted, order] }));
    focus("order");
  }

  const hasFields = labels && card.showsNotes;
  const fields = hasFields ? card.notes.map((_, join) => noteField(card, join, `after sentence ${join + 1}`)) : [];
  function line(text, place) {
    const isGiven = card.given.includes(place);
    const toggle = tool(place, isGiven ? "✓ Given" : "Give", () => give(place));
    toggle.ariaPressed = isGiven;
    toggle.ariaLabel = `Give sentence ${place + 1} of exercise ${number}`;
    return [h("li", sentence(labels[place], text), toggle), fields[place]?.node];
  }

  const [adviceBox, notesBox] = [h("div.advice"), h("div")];
  const notesButton = tool("notes", "Notes", () => show({ showsNotes: !card.showsNotes }, "notes"));
  notesButton.ariaPressed = card.showsNotes;
  let shownAdvice;

  function showAdvice() {
    const look = JSON.stringify([adviceOn(card), levelOf(card)]);
    if (look !== shownAdvice) fill(adviceBox, drawAdvice(card, labels, { give, accept }));
    shownAdvice = look;
  }

  function showNotes(texts) {
    const count = card.notes.filter(Boolean).length;
    fields.forEach((one, join) => one.show(texts[join]));
    notesButton.textContent = count && !card.showsNotes ? `Notes (${count})` : "Notes";
    fill(notesBox, notesStatus(card));
  }

  function exerciseParts() {
    const [answers, ...others] = drawOrders(card, puzzles, { named, focus });
    const addOrder = tool("order", "Add an order", () => show({ typedOrder: card.typedOrder ?? "" }, "typed"));
    const lines = h("ol.lines", card.sentences.map(line));
    return [lines, notesBox, h("div.key", answers, actions(addOrder, notesButton)), others];
  }

  const body = () => (puzzles ? exerciseParts() : h("p", { dir: "auto" }, card.sentences.join(" ")));
  const parts = card.editor ? editorParts(card) : [heading(), card.place && hint(card.place), body(), adviceBox];
  const node = h("section.card.exercise", { "aria-label": name, class: !number && "unticked" }, parts);
  return { node, showAdvice, showNotes };
}
