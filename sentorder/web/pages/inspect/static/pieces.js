// Small things that several views draw. Anything with `data-prefix` selects that prefix; `data-tip` is its tooltip.

import { h } from "../../../static/dom.js";
import { capitalised, chance, decimal, joined } from "../../../static/format.js";
import { nameOf, namesOf, sentence } from "../../../static/sentences.js";
import { hasCover, isOwn, isTrue, isWinner } from "./runs.js";

export const WINNER = "★";
export const TRUE = "◆";

export function figuresOf(run) {
  const { confidence, doubts, winner, options } = run;
  const isFitted = !isOwn(options.method) && (hasCover(run) || !options.verify);
  return joined([
    !doubts.length && `${chance(confidence)} ${isFitted ? "confident" : "by its own scores"}`,
    hasCover(run) && `CoVer score ${decimal(winner.coherence)}`,
  ]);
}

/** What each term is, in this run. */
export function termMeanings({ meanings = {} }) {
  const line = ([term, meaning]) => h("li", h("b", capitalised(term)), `: ${meaning}.`);
  return h("ul.meanings.hint", Object.entries(meanings).map(line));
}

export const sentenceOf = (run, item) => `${nameOf(run, item)}: ${run.items[item]}`;
export const marksOf = (run, node) => (isWinner(run, node) ? WINNER : "") + (isTrue(run, node) ? TRUE : "");

export function optionsInWords(run) {
  const { method, verify, verifier, effort, beam_size, first, last, prefix, weights, pins, together } = run.options;
  const words = [
    method,
    hasCover(run) ? `CoVer (${verifier})` : verify ? verifier : "no verifier",
    ((verify && !beam_size) || effort !== "balanced") && `${effort} effort`,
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
