// The worksheet's settings.

import { h } from "../../../static/dom.js";
import { checkbox, entryOf, field, input, select } from "../../../static/fields.js";
import { joined } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { actions, card, fold, hint } from "../../../static/widgets.js";
import { isHandedOut, NO_LONGER_FIT, redraw, showWork, undoable } from "./changes.js";
import { followGiveFirst } from "./edits.js";
import { route, tickedCards, work } from "./work.js";

export const choices = await route("choices");

const LABELS = { letters: "A, B, C", numbers: "1, 2, 3" };
const PAPERS = { a4: "A4", letter: "US Letter" };
const SCORINGS = {
  position: "Position: each sentence in the right place",
  neighbour: "Neighbour: each sentence followed by the right one",
  exact: "Exact: only the whole order",
};
const shows = [];
const showSettings = () => shows.forEach((show) => show());
showWork.listen(showSettings);

/** A field for one of `work.settings`. `onChange()` follows a change. */
function setting(title, name, control, onChange, help) {
  const entry = entryOf(control);
  shows.push(
    () => Object.is(control[entry], work.settings[name] ?? NaN) || (control[entry] = work.settings[name] ?? NaN),
  );
  control.addEventListener("input", () => {
    if (name === "seed" && work.cards.some((one) => one.shuffles.length)) dropShuffles();
    work.settings[name] = control[entry];
    showSettings();
    onChange();
  });
  return field(title, control, help);
}

export const scoringField = (title, onChange, help) => setting(title, "scoring", select(SCORINGS), onChange, help);

function dropShuffles() {
  undoable(joined(["Shuffled again.", isHandedOut() && NO_LONGER_FIT], " "), "settings");
  for (const one of work.cards) one.shuffles = [];
}

export function reshuffle() {
  dropShuffles();
  work.settings.seed = (work.settings.seed || 0) + 1;
  showSettings();
  return redraw();
}

/** `draw()` shows the worksheet again after a pause. */
export function settingsCard(draw) {
  const giveFirst = checkbox(false, () => {
    work.giveFirst = giveFirst.checked;
    work.cards.forEach(followGiveFirst);
    redraw();
  });
  const title = h("input", { maxlength: 200 });
  const instruction = h("textarea", { rows: 2, maxlength: 1000, dir: "auto" });
  const languages = Object.entries(choices.languages).map(([code, { name }]) => [code, name]);
  const translated = hint("The translations are model-written, so read them first. Your passages stay as they are.");
  shows.push(() => {
    const standard = choices.languages[work.settings.language];
    [title.placeholder, instruction.placeholder] = [standard.title, standard.instruction];
    translated.hidden = work.settings.language === "en";
    giveFirst.checked = work.giveFirst;
  });

  function explainAll() {
    for (const one of tickedCards()) one.showsNotes = true;
    return redraw();
  }

  const seedHelp = "The same text and number give the same worksheet. For a test, choose one that pupils cannot guess.";
  return card(
    h(
      "div.pair.wide",
      setting("Title", "title", title, draw),
      setting("Versions", "versions", input("number", { min: 1, max: 10 }), draw),
    ),
    setting("The pupils' language", "language", select(languages), draw),
    translated,
    field("Give the first sentence", giveFirst),
    setting("Include the answer key", "answer_key", checkbox(true), draw),
    fold(
      {},
      "More options",
      setting("Instruction", "instruction", instruction, draw),
      h("div.pair", setting("Labels", "labels", select(LABELS), draw), setting("Paper", "paper", select(PAPERS), draw)),
      scoringField("Scoring", draw, "For your marks, Moodle and H5P."),
      setting("Shuffle number", "seed", input("number", { min: 0 }), draw, seedHelp),
      actions(actionButton("Suggest notes for all exercises", explainAll)),
    ),
  );
}
