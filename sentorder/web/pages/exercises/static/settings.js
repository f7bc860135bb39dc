// The worksheet's settings.

import { h } from "../../../static/dom.js";
import { checkbox, entryOf, field, input, select } from "../../../static/fields.js";
import { card, fold } from "../../../static/widgets.js";
import { followGiveFirst } from "./edits.js";
import { work } from "./work.js";

const LABELS = { letters: "A, B, C", numbers: "1, 2, 3" };
const PAPERS = { a4: "A4", letter: "US Letter" };

/** `draw` is a `whenCalm` job that shows the worksheet again. */
export function settingsCard(draw) {
  function setting(title, name, control, help) {
    control[entryOf(control)] = work.settings[name] ?? NaN;
    control.addEventListener("input", () => ((work.settings[name] = control[entryOf(control)]), draw()));
    return field(title, control, help);
  }

  const seed = input("number", { min: 0 });
  const reshuffle = () => ((work.settings.seed = seed.valueAsNumber = (work.settings.seed || 0) + 1), draw.now());
  const giveFirst = checkbox(work.giveFirst, () => {
    work.giveFirst = giveFirst.checked;
    [...work.exercises, ...work.setAside].forEach(followGiveFirst);
    draw.now();
  });
  const instruction = h("input", { placeholder: "Put the sentences in the right order.", maxlength: 1000 });
  const seedHelp = "The same text and number give the same worksheet. It is printed on the answer key.";
  const node = card(
    h(
      "div.pair.wide",
      setting("Title", "title", h("input", { placeholder: "Sentence order", maxlength: 200 })),
      setting("Versions", "versions", input("number", { min: 1, max: 10 })),
    ),
    field("Give the first sentence", giveFirst),
    setting("Include the answer key", "answer_key", checkbox(true)),
    fold(
      {},
      "More options",
      setting("Instruction", "instruction", instruction),
      h("div.pair", setting("Labels", "labels", select(LABELS)), setting("Paper", "paper", select(PAPERS))),
      setting("Shuffle number", "seed", seed, seedHelp),
    ),
  );
  return { node, reshuffle };
}
