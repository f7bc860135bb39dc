// The document itself, with proposals in its margin. A row is drawn again only when what it shows has changed.

import { h, keepingFocus } from "../../../static/dom.js";
import { button, hint, note } from "../../../static/widgets.js";
import { newSentenceForm } from "./new_sentence.js";
import { paragraphText, weakJoin } from "./paragraph_text.js";
import { cardsOf, gapOf, proposalList } from "./proposals.js";
import { checker, draft, proposalsFor, work } from "./session.js";

const KINDS = { list: "List", table: "Table", code: "Code", quotation: "Quotation" };

export const sheet = h("article.sheet", { "aria-label": "Your draft" });
let rows = new Map(); // by paragraph or block: its node, and what that shows
let adding = null; // the open form for a new sentence

/** If the focused control goes, its row gets the focus, or else `elsewhere`. */
export function drawSheet(elsewhere) {
  const [focusedRow] = [...rows].find(([, { node }]) => node.contains(document.activeElement)) ?? [];
  keepingFocus(sheet, drawRows, () => rows.get(focusedRow)?.node ?? elsewhere);
}

/** After a change of the passages `ids`, or without any of the whole draft. */
export function forgetNewSentence(ids) {
  if (!ids || !draft.orders[adding?.id]) adding = null;
  else if (ids.includes(adding.id)) adding.forget();
}

export function scrollToPassage(id) {
  (sheet.querySelector(`[data-passage="${id}"]`) ?? rows.get(id)?.node)?.scrollIntoView({ block: "nearest" });
}

function drawRows() {
  const before = rows;
  rows = new Map();
  const keep = (key, facts, build) => {
    const shows = JSON.stringify(facts);
    rows.set(key, before.get(key)?.shows === shows ? before.get(key) : { shows, ...build(facts) });
  };
  const paragraphs = draft.paragraphs;
  const found = new Map(paragraphs.map((id) => [id, proposalsFor(id)]));
  for (const [index, block] of draft.view.blocks.entries()) {
    if (!block.runs) keep(`block ${index}`, block, fixedRow);
    for (const facts of (block.runs ?? []).flatMap((run) => factsOf(run, paragraphs, found)))
      keep(facts.id, facts, paragraphRow);
  }
  const nodes = [...rows.values()].map((row) => row.node);
  const kept = new Set(nodes);
  for (const child of [...sheet.children]) if (!kept.has(child)) child.remove();
  nodes.forEach(
    (node, index) => sheet.children[index] === node || sheet.insertBefore(node, sheet.children[index] ?? null),
  );
}

/** All that the rows of a run's paragraphs show. */
function factsOf(run, paragraphs, found) {
  const moves = cardsOf(proposalsFor(run));
  const wide = checker.answer(run);
  const sent = [...found.values()].flat().filter((proposal) => "home" in proposal);
  return draft.orders[run].map((id, position) => {
    const [check, proposals] = [checker.answer(id), found.get(id)];
    const cards = cardsOf(proposals.filter((proposal) => !proposal.isPending));
    return {
      id,
      number: paragraphs.indexOf(id) + 1,
      sentences: draft.sentences(id),
      isOneALine: draft.isOneALine(id),
      cards,
      pending: proposals.find((proposal) => proposal.isPending),
      arrivals: sent
        .filter(({ home }) => home === id)
        .map((one) => ({ to: one.to, from: paragraphs.indexOf(one.id) + 1 })),
      weakJoins: cards[0]?.kind === "move" ? check.weak_joins : [],
      state: stateOf(id, check, proposals),
      notes: check?.notes ?? [],
      isAdding: adding?.id === id,
      isBegun: Boolean(work.newSentences[id]) && adding?.id !== id,
      followsWeakly: moves.length > 0 && wide.weak_joins.includes(position - 1),
      runMoves: moves[0]?.item === position && moves,
      runProblem: !position && wide?.problem,
    };
  });
}

function fixedRow({ kind, text }) {
  const content = kind === "heading" ? h("h2", text) : h("p", text || "A picture, a formula or a page break");
  const label = KINDS[kind] && hint(`${KINDS[kind]}: stays where it is`);
  return { node: h("div", { class: `line fixed is-${kind}` }, h("div.body", content), h("div.margin", label)) };
}

function paragraphRow(facts) {
  const { number, cards, pending, isAdding, runMoves } = facts;
  const text = paragraphText({ ...facts, isCounted: cards.length > 0 || Boolean(pending) || isAdding });
  const show = (one) => text.mark({ ...one, gap: { move: gapOf(one), break: one.item }[one.kind] });
  if ((cards[0] ?? pending) && !isAdding) show(cards[0] ?? pending);
  const margin = h(
    "div.margin",
    runMoves && proposalList(runMoves),
    cards.length > 0 && proposalList(cards, show),
    h("div.state", hint(runMoves ? "" : facts.state), !isAdding && addButton(facts)),
    facts.notes.map(note),
    facts.runProblem && note(`The order of these paragraphs was not checked. ${facts.runProblem}`),
    isAdding && adding.node,
  );
  const join = facts.followsWeakly && h("div.between", weakJoin());
  const attributes = { class: "line", role: "group", "aria-label": `Paragraph ${number}`, tabindex: -1 };
  const body = h(
    "div.body",
    { class: runMoves && "moving" },
    h("span.number", { "aria-hidden": "true" }, number),
    text.node,
  );
  return { node: h("div", attributes, join, body, margin), mark: text.mark };
}

function stateOf(id, check, proposals) {
  const isWaiting = checker.isWaiting(id);
  if (proposals.some((one) => one.isPending)) return isWaiting ? "Looking for its place…" : "Not fully checked";
  if (proposals.length) return "";
  if (draft.orders[id].length < 2) return "One sentence";
  if (!check) return isWaiting ? "Checking…" : "Not checked";
  if (check.problem) return `Not checked. ${check.problem}`;
  if (draft.changes.flat().includes(id)) return "✓ Changed. Nothing more to move";
  return check.moves.length || draft.hasRefusal(id) ? "✓ Kept as you chose" : "✓ Nothing to move";
}

function addButton({ id, number, isBegun }) {
  const close = () => {
    adding = null;
    drawSheet();
    rows.get(id).node.querySelector(".add").focus();
  };
  const open = () => {
    adding = newSentenceForm(id, (gap) => rows.get(id).mark({ gap }), close);
    drawSheet();
    adding.box.focus();
  };
  const label = isBegun ? "Go on adding your sentence" : "Add a sentence";
  return button(label, open, { class: "add", "aria-label": `${label} to paragraph ${number}` });
}
