// The document itself, with proposals in its margin. A row is drawn again only when what it shows has changed.

import { h, keepingFocus } from "../../../static/dom.js";
import { button, hint, note } from "../../../static/widgets.js";
import { newSentenceForm } from "./new_sentence.js";
import { gapOf, proposals } from "./proposals.js";
import { checker, checksSections, draft, work } from "./session.js";

const KINDS = { list: "List", table: "Table", code: "Code", quotation: "Quotation" };

export const sheet = h("article.sheet", { "aria-label": "Your draft" });
let rows = new Map(); // by paragraph or block: its node, and what that shows
let adding = null; // the open form for a new sentence

/** If the focused control goes, its row gets the focus, or else `elsewhere`. */
export function drawSheet(elsewhere) {
  const [focusedRow] = [...rows].find(([, { node }]) => node.contains(document.activeElement)) ?? [];
  keepingFocus(sheet, drawRows, () => rows.get(focusedRow)?.node ?? elsewhere);
}

/** After a change of the passage `id`, or without one of the whole draft. */
export function forgetNewSentence(id) {
  if (id === undefined) adding = null;
  else if (adding?.id === id) adding.forget();
}

export function scrollToPassage(id) {
  (sheet.querySelector(`[data-passage="${id}"]`) ?? rows.get(id)?.node)?.scrollIntoView({ block: "nearest" });
}

function drawRows() {
  const before = rows;
  rows = new Map();
  const keep = (key, facts, build) => {
    const shows = JSON.stringify(facts);
    rows.set(key, before.get(key)?.shows === shows ? before.get(key) : { shows, node: build(facts) });
  };
  for (const [index, block] of draft.view.blocks.entries()) {
    if (!block.paragraphs) keep(`block ${index}`, block, fixedRow);
    for (const slot of block.paragraphs ?? []) {
      const facts = factsAt(slot);
      keep(facts.id, facts, paragraphRow);
    }
  }
  const nodes = [...rows.values()].map((row) => row.node);
  const kept = new Set(nodes);
  for (const child of [...sheet.children]) if (!kept.has(child)) child.remove();
  nodes.forEach(
    (node, index) => sheet.children[index] === node || sheet.insertBefore(node, sheet.children[index] ?? null),
  );
}

/** All that the row shows of whichever paragraph now stands in this slot. */
function factsAt(slot) {
  const section = draft.sectionOf(slot);
  const members = draft.view.passages[section]?.paragraphs;
  const id = members ? members[draft.orders[section][slot - members[0]]] : slot;
  const check = checker.answer(id);
  const facts = { id, number: slot + 1, sentences: draft.sentences(id), check, moves: draft.openMoves(id, check) };
  Object.assign(facts, {
    isOneALine: draft.view.passages[id].one_a_line,
    isBegun: Boolean(work.newSentences[id]) && adding?.id !== id,
  });
  Object.assign(facts, { isWaiting: checker.isWaiting(id), isAdding: adding?.id === id });
  if (members && checksSections()) {
    const [position, wide] = [slot - members[0], checker.answer(section)];
    const moves = draft.openMoves(section, wide);
    facts.followsWeakly = moves.length > 0 && wide.weak_joins.includes(position - 1);
    if (moves[0]?.item === position) facts.section = { id: section, check: wide, moves, first: members[0] + 1 };
    if (!position) facts.sectionProblem = wide?.problem;
  }
  return facts;
}

function fixedRow({ kind, text }) {
  const content = kind === "heading" ? h("h2", text) : h("p", text || "A picture, a formula or a page break");
  const label = KINDS[kind] && hint(`${KINDS[kind]}: stays where it is`);
  return h("div", { class: `line fixed is-${kind}` }, h("div.body", content), h("div.margin", label));
}

const weakJoin = () => h("span.weak", "weak join");

function paragraphRow(facts) {
  const { id, number, sentences, check, moves, isAdding, section } = facts;
  const text = h("p.sentences");
  sentences.forEach(({ runs }, position) => {
    const words = runs.map(([part, styles]) =>
      styles.length ? h("span", { class: styles.map((style) => `as-${style}`) }, part) : part,
    );
    const label = (moves.length > 0 || isAdding) && h("span.count", position + 1);
    text.append(h("span.gap"), h("span.sentence", label, h("span.words", words)));
    if (moves.length && check.weak_joins.includes(position)) text.append(" ", weakJoin());
    if (position < sentences.length - 1) text.append(facts.isOneALine ? h("br") : " ");
  });
  text.append(h("span.gap"));
  const show = (move) => mark(text, move.item, gapOf(move));
  if (moves.length && !isAdding) show(moves[0]);
  const margin = h(
    "div.margin",
    section && proposals({ ...section, noun: "paragraph" }),
    moves.length > 0 && proposals({ id, check, moves, noun: "sentence", first: 1, show }),
    h("div.state", hint(stateOf(facts)), !isAdding && addButton(facts)),
    (check?.notes ?? []).map(note),
    facts.sectionProblem && note(`The order of these paragraphs was not checked. ${facts.sectionProblem}`),
    isAdding && adding.node,
  );
  const join = facts.followsWeakly && h("div.between", weakJoin());
  const attributes = { class: "line", role: "group", "aria-label": `Paragraph ${number}`, tabindex: -1 };
  return h("div", attributes, join, h("div.body", h("span.number", { "aria-hidden": "true" }, number), text), margin);
}

function stateOf({ id, sentences, check, moves, isWaiting }) {
  if (moves.length) return "";
  if (sentences.length < 2) return "One sentence";
  if (!check) return isWaiting ? "Checking…" : "Not checked";
  if (check.problem) return `Not checked. ${check.problem}`;
  if (check.moves.length) return "✓ Kept as you chose";
  return draft.changes.includes(id) ? "✓ Changed. Nothing more to move" : "✓ Nothing to move";
}

/** Highlights a sentence, and the gap that it would fill. Neither takes room, so nothing shifts under the pointer. */
function mark(text, item, gap) {
  text.querySelectorAll(".sentence").forEach((node, index) => node.classList.toggle("moving", index === item));
  text.querySelectorAll(".gap").forEach((node, index) => node.classList.toggle("target", index === gap));
}

function addButton({ id, number, isBegun }) {
  const close = () => {
    adding = null;
    drawSheet();
    rows.get(id).node.querySelector(".add").focus();
  };
  const open = () => {
    adding = newSentenceForm(id, (gap) => mark(rows.get(id).node, null, gap), close);
    drawSheet();
    adding.box.focus();
  };
  const label = isBegun ? "Go on adding your sentence" : "Add a sentence";
  return button(label, open, { class: "add", "aria-label": `${label} to paragraph ${number}` });
}
