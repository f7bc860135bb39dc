// The result: a list to rearrange and pin, with its doubts, its CoVer score, the runners-up and Copy.

import { copyText } from "../../../static/clipboard.js";
import { h } from "../../../static/dom.js";
import { decimal } from "../../../static/format.js";
import { handOver } from "../../../static/hand_over.js";
import { movableList } from "../../../static/movable_list.js";
import { isSameOrder, nameOf, namesOf, sentence } from "../../../static/sentences.js";
import { announcer, button, fold, heading, hint, note } from "../../../static/widgets.js";
import { beamSteps } from "./beam_steps.js";
import { confidenceInWords, drawRival, joinInWords } from "./doubts.js";
import { holdsOf } from "./holds.js";
import { answerInWords, belonging, strayInWords } from "./odd_one_out.js";
import { reasons } from "./reasons.js";
import { saveCorrection } from "./save_correction.js";
import { scoreMeter } from "./score_meter.js";
import { undoable, update } from "./work.js";

const RANKING = "Best is the likeliest order, by all the terms. It may not have the highest CoVer score.";

/** `shown` is as in work.js. Gives the `nodes`, and `refresh`, which must follow each change of the work. */
export function drawResult(shown, orderAgain, putBack) {
  const { result, original } = shown;
  const holds = holdsOf(shown);
  const choices = [result, ...result.alternatives];
  const names = (order) => namesOf(result, order);
  const texts = (order) => order.map((index) => result.items[index]);
  const oddText = (order) => result.stray && result.items[order.at(-1)];
  const isSame = (order) => isSameOrder(order, shown.order);
  const noun = result.separator === "\n\n" ? "paragraph" : "sentence";

  const contents = result.items.map((text, item) => {
    const place = () => shown.order.indexOf(item);
    const hold = (kind, toggle) => h("button", { class: `hold ${kind}`, onclick: () => (toggle(), update()) });
    const tie = hold("tie", () => holds.toggleTie(item, shown.order[place() + 1]));
    const pin = hold("pin", () => holds.togglePin(item, place()));
    const join = h("div.join", h("span.sureness"), tie);
    return [sentence(nameOf(result, item), text), pin, join];
  });
  const how = `Drag a ${noun}, or select it and press ↑ or ↓. Pin what you know, and order again.`;
  const movable = movableList("ol.sentences", `The ${noun}s in order`, contents, how, keepHolds);
  const { list, rows, help, order: currentOrder } = movable;
  const answer = h("strong.answer");
  const verdict = h("p.verdict");
  const currentText = () => belonging(result, currentOrder());
  const meter = scoreMeter(result, currentOrder);
  const why = reasons(
    result.items,
    rows.map((row) => row.querySelector(".text")),
    currentText,
  );
  const copyButton = button("Copy", () => copyText(texts(currentText()).join(result.separator), copyButton));
  const choiceButtons = choices.map((choice, rank) =>
    h(
      "button.choice",
      { onclick: () => arrange(choice.order) },
      h("span.hint", rank ? `Runner-up ${rank}` : "Best"),
      h("span.names", names(belonging(result, choice.order))),
      h("span.hint", `CoVer ${decimal(choice.coherence)}`),
    ),
  );
  const choiceGroup = h("div.choices", { role: "group", "aria-label": "The best orders" }, choiceButtons);
  const rivalButton = button("", () => arrange(isSame(result.rival.order) ? result.order : result.rival.order));
  const againButton = button("Order again", orderAgain, { class: "small again" });
  const releaseButton = button("Release all", releaseAll);

  function releaseAll() {
    undoable("Everything was released.");
    holds.clear();
    update();
    rows[shown.order[0]].focus();
  }

  function arrange(order) {
    const isOwn = !choices.some((choice) => isSame(choice.order));
    if (isOwn || !holds.allow(order)) undoable("Your arrangement was replaced.");
    movable.arrange(order);
    settle();
  }

  function settle() {
    shown.order = currentOrder();
    holds.keepTo(shown.order);
    update();
  }

  function drawLeftOut({ text }) {
    const back = button("Put back", () => putBack(text), { "aria-label": `Put back: ${text}` });
    return h("p.note.left-out", h("span.text", "Left out: ", h("bdi", text)), back);
  }

  function dressRow(item, place, order) {
    const [row, name, next] = [rows[item], nameOf(result, item), order[place + 1]];
    const dress = (kind, isOn, text, label) => {
      const control = row.querySelector(kind);
      Object.assign(control, { textContent: text, ariaLabel: label, title: label, ariaPressed: String(isOn) });
    };
    const [isPinned, isTied] = [holds.isPinned(item), holds.isTied(item)];
    dress(".pin", isPinned, isPinned ? "Pinned" : "Pin", `Pin ${name} at place ${place + 1}`);
    dress(".tie", isTied, isTied ? "Kept together" : "Keep together", `Keep together: ${names([item, next ?? item])}`);
    const { words, isDoubtful } = joinInWords(result, item, next);
    const isAboveStray = result.stray && place === order.length - 2;
    row.querySelector(".sureness").textContent = isAboveStray ? strayInWords(result, next) : words;
    row.querySelector(".join").classList.toggle("doubtful", Boolean(isDoubtful));
  }

  function refresh() {
    const { order } = shown;
    order.forEach(dressRow);
    againButton.hidden = !holds.haveChanged();
    releaseButton.hidden = !holds.count();
    rivalButton.textContent = isSame(result.rival?.order) ? "Go back" : "Use it";
    answer.textContent = result.offered.find((option) => isSame(option.order))?.answer ?? answerInWords(result, order);
    verdict.textContent = isSame(result.order) ? confidenceInWords(result.confidence) : "You changed the order.";
    if (isSame(result.order) && (result.options.pins?.length || result.options.together?.length))
      verdict.append(" This assumes that what you fixed is right.");
    if (original) {
      const rest = texts(belonging(result, order));
      const matches = JSON.stringify(rest) === JSON.stringify(original.filter((text) => text !== oddText(order)));
      verdict.append(matches ? " It matches your original." : " It differs from your original.");
    }
    choiceButtons.forEach((choice, rank) => choice.setAttribute("aria-pressed", isSame(choices[rank].order)));
    meter.update();
    why.update();
  }

  /** The true order, if one is known: the user's rearrangement, or else the text before Shuffle. */
  function truth() {
    if (!isSame(result.order)) return currentOrder();
    const left = [...result.items];
    const order = original?.map((text) => {
      const index = left.indexOf(text);
      left[index] = null;
      return index;
    });
    return order?.length === result.items.length && !order.includes(-1) ? order : undefined;
  }

  function inspect() {
    if (result.stray) {
      const labels = currentText().map((item) => nameOf(result, item));
      return handOver("inspect", { items: texts(currentText()), labels });
    }
    const changed = holds.haveChanged() && { first: null, last: null, ...holds.asOptions() };
    const { items, labels, doubts, options } = result;
    handOver("inspect", { items, labels, doubts, options: { ...options, ...changed }, truth: truth() });
  }

  function keepHolds(item) {
    const order = holds.afterMove(currentOrder(), item, shown.order.indexOf(item));
    const place = order.indexOf(item);
    rows[item].before(...order.slice(0, place).map((other) => rows[other])); // it would lose the focus if it moved
    rows[item].after(...order.slice(place + 1).map((other) => rows[other]));
    settle();
  }

  movable.arrange(shown.order);
  list.classList.toggle("has-stray", Boolean(result.stray));

  const nodes = [
    heading([result.labels || result.stray ? "Answer: " : "Order: ", answer], copyButton),
    verdict,
    result.notes.map(note),
    shown.leftOut.map(drawLeftOut),
    list,
    h("div.holding", help, releaseButton, againButton),
    why.node,
    result.rival && drawRival(result, rivalButton),
    !result.stray && saveCorrection(result, currentOrder),
    fold(
      { class: "runners-up" },
      "Score and runners-up",
      meter.node,
      choices.length > 1 && [choiceGroup, hint(RANKING)],
    ),
    beamSteps(result, button("Open in the inspector", inspect)),
    announcer,
  ];
  return { nodes, refresh };
}
