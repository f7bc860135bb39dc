// The files that a set becomes. From the first of them on, its shuffles are kept.

import { fill, h } from "../../../static/dom.js";
import { plural } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { ask } from "../../../static/requests.js";
import { actions, hint, note } from "../../../static/widgets.js";
import { showWork } from "./changes.js";
import { choices } from "./settings.js";
import { route, saveAs, shownCards, tickedCards, work, worksheet } from "./work.js";

const DOWNLOADS = {
  docx: ["Word", ""],
  html: ["Web page", ""],
  practice: ["Practice page", " practice"],
  test: ["Test page", " test"],
  moodle: ["Moodle", " Moodle"],
  qti: ["QTI 2.1", " QTI"],
  h5p: ["H5P", " H5P"],
  set: ["Save the set", " set"],
}; // the button, and what follows the title in the file's name

export const printable = async (set = worksheet()) => (await ask("exercises/export?format=html", set)).text();

/** `settled()` resolves once the cards are up to date. */
export function exportButtons(settled) {
  const limits = h("div.limits", { role: "status" });
  showWork.listen(() => fill(limits));

  /** `send(set, ending)` hands the file over. */
  async function handOut(format, send) {
    fill(limits);
    await settled();
    const cards = tickedCards();
    const sent = cards.map((card) => card.sentences);
    const { set, files } = await route("shuffle", worksheet(cards));
    await send(set, files[format].ending);
    cards.forEach((card, index) => {
      if (card.sentences === sent[index] && set.seed === work.settings.seed)
        card.shuffles = set.exercises[index].shuffles;
    });
    const unticked = format === "set" && shownCards().length - cards.length;
    const leftOut = unticked && note(`The set has the ticked exercises, without ${plural(unticked, "unticked one")}.`);
    fill(limits, files[format].notes.map(note), leftOut);
  }

  async function print(set) {
    document.querySelector(".printer")?.remove();
    const frame = h("iframe.printer.unseen", { tabindex: -1, "aria-hidden": "true", srcdoc: await printable(set) });
    frame.onload = () => frame.contentWindow.print();
    limits.closest(".component").append(frame);
  }

  function offer(format) {
    const [label, kind] = DOWNLOADS[format];
    const title = ({ title, language }) => title || choices.languages[language].title;
    const save = (set, ending) => saveAs(title(set) + kind + ending, `export?format=${format}`, set);
    return actionButton(label, () => handOut(format, save));
  }

  const group = (label, formats, first) => h("div", hint(label), actions(first, formats.map(offer)));
  const printButton = actionButton("Print", () => handOut("html", print), "primary");
  const groups = h(
    "div.groups",
    group("On paper", ["docx", "html"], printButton),
    group("On screen, offline", ["practice", "test"]),
    group("For your quiz platform", ["moodle", "qti", "h5p"]),
    group("To grade or change it later", ["set"]),
  );
  return [groups, limits];
}
