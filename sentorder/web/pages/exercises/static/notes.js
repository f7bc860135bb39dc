// A note on each join. The model's cues are slow, so they are asked for only where the notes are open.

import { h } from "../../../static/dom.js";
import { actionButton } from "../../../static/panels.js";
import { actions, button, hint } from "../../../static/widgets.js";
import { redraw, undoable } from "./changes.js";
import { exerciseOf, route, tickedCards } from "./work.js";

const failures = new WeakMap(); // by card
let isAsking = false;

export const awaitsCues = (card) => card.showsNotes && card.notes.includes(null) && !failures.has(card);

/** A cue fills only a join that is still undecided when it arrives. */
export async function askForCues() {
  if (isAsking) return;
  isAsking = true;
  for (let card; (card = tickedCards().find(awaitsCues)); redraw()) {
    const { sentences } = card;
    try {
      const { exercise } = await route("explain", exerciseOf(card));
      if (card.sentences === sentences) card.notes = card.notes.map((own, join) => own ?? exercise.notes[join] ?? "");
    } catch (error) {
      for (const failed of error.status === 422 ? [card] : tickedCards().filter(awaitsCues))
        failures.set(failed, error.message);
    }
  }
  isAsking = false;
}

/** `show(cue)` brings it up to date, with the text of the model's cue. */
export function noteField(card, join, name) {
  const oninput = () => ((card.notes[join] = entry.value), show());
  const id = `${card.id}-note-${join}`;
  const entry = h("textarea", { id, rows: 1, maxlength: 300, dir: "auto", "aria-label": `Note ${name}`, oninput });
  entry.placeholder = "Why does the next follow?";
  const origin = hint("model's cue");

  function remove() {
    undoable("The note was removed.");
    card.notes[join] = "";
    show();
    entry.focus();
  }
  const remover = button("✕", remove, { "aria-label": `Remove the note ${name}` });

  function show(cue = entry.value) {
    const own = card.notes[join];
    const text = own?.word ? cue : (own ?? "");
    if (text !== entry.value) {
      entry.value = text;
      if (document.activeElement === entry) entry.select(); // so that typing goes on as into an empty field
    }
    origin.hidden = !own?.word;
    remover.style.visibility = text ? "" : "hidden";
  }
  return { node: h("li.join", entry, origin, remover), show };
}

export function notesStatus(card) {
  const retry = () => (tickedCards().forEach((one) => failures.delete(one)), redraw());
  if (!card.showsNotes) return null;
  if (failures.has(card))
    return actions(
      hint(`No cues, but you can write your own. ${failures.get(card)}`),
      actionButton("Try again", retry),
    );
  if (awaitsCues(card)) return hint("Looking for the model's cues, about a second a join. You can type meanwhile.");
  return hint(
    "Notes go into the key, the practice page and Moodle's feedback. Check the model's cues before you use them.",
  );
}
