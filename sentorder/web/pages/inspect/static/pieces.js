// Small things that several views draw. Anything with `data-prefix` selects that prefix; `data-tip` is its tooltip.

import { h } from "../../../static/dom.js";
import { chance, decimal, joined } from "../../../static/format.js";
import { nameOf, namesOf, sentence } from "../../../static/sentences.js";
import { isTrue, isWinner } from "./runs.js";

export const WINNER = "★";
export const TRUE = "◆";

export const figuresOf = ({ confidence, doubts, winner }) =>
  joined([
    !doubts.length && `${chance(confidence)} confident`,
    winner.verified && `CoVer score ${decimal(winner.coherence)}`,
  ]);
export const sentenceOf = (run, item) => `${nameOf(run, item)}: ${run.items[item]}`;
export const marksOf = (run, node) => (isWinner(run, node) ? WINNER : "") + (isTrue(run, node) ? TRUE : "");

export function optionsInWords(run) {
  const { method, verify, verifier, effort, beam_size, first, last, prefix, weights, pins, together } = run.options;
  const words = [
    method,
    verify ? `CoVer (${verifier})` : "no verifier",
    verify && (!beam_size || effort !== "balanced") && `${effort} effort`,
    beam_size && `beam ${beam_size}`,
    first != null && `${nameOf(run, first)} pinned first`,
    last != null && `${nameOf(run, last)} pinned last`,
    prefix?.length && `${namesOf(run, prefix)} forced`,
    ...(pins ?? []).map(([item, position]) => `${nameOf(run, item)} pinned at place ${position + 1}`),
    ...(together ?? []).map((group) => `${namesOf(run, group)} kept together`),
    ...Object.entries(weights ?? {}).map(([term, weight]) => weight !== 1 && `${term} × ${weight}`),
  ];
  return joined(words);
}

/** `attributesOf(item)` and `remarkOn(item, place)` are optional. */
export function sentenceList(selector, run, items, attributesOf, remarkOn) {
  const row = (item, place) => {
    const remark = remarkOn?.(item, place);
    const content = [sentence(nameOf(run, item), run.items[item]), remark && h("span.remark", remark)];
    return h("li", { "data-item": item, ...attributesOf?.(item) }, content);
  };
  return h(selector, { class: "sentence-list" }, items.map(row));
}
