// From passages to files.

import { fill, h, keepingFocus } from "../../../static/dom.js";
import { joined, plural } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { whenCalm } from "../../../static/when_calm.js";
import { card, empty, hint, note, problem } from "../../../static/widgets.js";
import { adviceSummary, askForAdvice, askForLevels } from "./advice.js";
import { asideFold, reorderList, toolbar } from "./arranging.js";
import { cardView } from "./cards.js";
import { redraw } from "./changes.js";
import { exportButtons, printable } from "./exports.js";
import { askForCues, awaitsCues } from "./notes.js";
import { passagesCard } from "./passages.js";
import { reshuffle, settingsCard } from "./settings.js";
import { route, shownCards, tickedCards, work, worksheet } from "./work.js";

export function makingPanel() {
  const [warnings, list] = [h("div"), h("div.stack")];
  const progress = hint({ role: "status" });
  const paper = h("iframe.paper", { title: "The worksheet" });
  const help = "Paste a paragraph in its true order. Its sentences are shuffled for you, and you get the answer key.";
  const none = card(empty("Your exercises appear here", hint(help)));
  let drawn = [];
  let view = "cards"; // or "paper", or "order"

  // If the set cannot be shuffled, its cards still show, so that what is wrong can be mended.
  const draw = whenCalm(warnings, async (isStale) => {
    const [ticked, levels] = [tickedCards(), askForLevels().catch(() => {})];
    const shuffling = ticked.length > 0 && route("shuffle", worksheet(ticked));
    const shuffled = await Promise.resolve(shuffling).catch((error) => ({ fault: error.message }));
    await levels;
    if (!isStale()) await show(ticked, shuffled);
  });
  redraw.listen(async () => {
    let latest = draw.now();
    for (let awaited; awaited !== latest; latest = draw.settled()) await (awaited = latest); // a later run took over
  });

  async function show(ticked, { versions, notes = [], note_texts: texts, fault }) {
    const cards = shownCards();
    drawn = cards.map((one) => {
      const index = ticked.indexOf(one);
      const puzzles = index < 0 ? undefined : versions?.map((version) => version[index]);
      return cardView(one, { number: index + 1, puzzles, noteTexts: texts?.[index], isAlone: cards.length === 1 });
    });
    const isEmpty = work.cards.every((one) => one.isAbsent);
    keepingFocus(list, () => setChildren(list, isEmpty ? [none] : drawn.map(({ node }) => node)));
    const unticked = cards.length > 0 && !ticked.length && hint("Tick a passage to make an exercise of it.");
    fill(warnings, fault && problem(fault), notes.map(note), unticked);
    files.hidden = !versions;
    const total = cards.length > ticked.length && `of ${cards.length}`;
    count.textContent = joined([plural(ticked.length, "exercise"), total && `ticked, ${total}`], " ");
    aside.show();
    showAdvice();
    askForAdvice(showAdvice);
    askForCues();
    await showView((view === "paper" && !versions) || (view === "order" && cards.length < 2) ? "cards" : view);
  }

  function showAdvice() {
    drawn.forEach((one) => one.showAdvice());
    tools.show();
    const waiting = tickedCards().filter(awaitsCues).length;
    const cues = waiting && `Cues are still to come for ${plural(waiting, "exercise")}.`;
    progress.textContent = drawn.length > 1 ? joined([adviceSummary(), cues], " ") : "";
  }

  async function showView(name) {
    view = name;
    [preview.ariaPressed, reorder.ariaPressed] = [view === "paper", view === "order"];
    [list.hidden, paper.hidden, order.node.hidden] = [view !== "cards", view !== "paper", view !== "order"];
    if (view === "order") order.show();
    if (view === "paper") paper.srcdoc = await printable();
  }

  const toggle = (label, name) => actionButton(label, () => showView(view === name ? "cards" : name));
  const [preview, reorder] = [toggle("Preview", "paper"), toggle("Reorder", "order")];
  const [passages, tools, order, aside] = [passagesCard(), toolbar(reorder), reorderList(), asideFold()];
  const count = h("h2");
  const files = h(
    "section.card",
    { "aria-label": "Files", hidden: true },
    h("div.heading", count, actionButton("Shuffle again", reshuffle), preview),
    exportButtons(passages.settled),
    hint("Below is the true order. Press Give to tell the pupils where a sentence belongs."),
    progress,
  );
  [tools.node.hidden, aside.node.hidden] = [true, true];
  showView(view);
  const right = h("div.stack", files, warnings, tools.node, list, order.node, paper, aside.node);
  return h("div.halves", h("div.stack", passages.node, settingsCard(draw)), right);
}

/** Children that stay are not taken out, which would end what is being typed or pressed in them. */
function setChildren(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach(
    (child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index]),
  );
}
