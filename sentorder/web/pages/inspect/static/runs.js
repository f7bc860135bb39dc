// A run, as the server sends it, made ready for the views. It may be unfinished, with only its first steps.

import { sum } from "../../../static/format.js";
import { leadsTo } from "../../../static/sentences.js";

const MISREAD = "The text may have been misread, so no confidence is shown."; // as in inspection/run.py

export const keyOf = (prefix) => prefix.join(" ");
export const totalOf = (scored) => sum(Object.values(scored.terms));

/** A user's own proposer or verifier is named "module:name". */
export const isOwn = (name) => name.includes(":");
export const hasCover = ({ options }) => options.verify && !isOwn(options.verifier);
export const verifierName = ({ options }) => (isOwn(options.verifier) ? options.verifier : "CoVer");
export const moverOf = (run, node) => verifierName(run) + ("reread" in node.terms ? " and rereading" : "");

const preparedSteps = new WeakMap(); // an unfinished run is prepared again as each step arrives

/** A step's candidates, each with its `shift`: how many places the later terms moved it up from the proposer's ranking. */
function nodesOf(step) {
  if (!preparedSteps.has(step)) {
    const nodes = step.candidates.map((candidate) => ({ ...nodeOf(candidate), shift: 0 }));
    const read = nodes.filter((node) => node.verified);
    const proposed = ({ terms }) => (terms.proposer ?? 0) + (terms.precedence ?? 0);
    const lead = (one, other) => proposed(one) - proposed(other);
    read.forEach((node, rank) => {
      const overtaken = read.slice(rank + 1).filter((other) => lead(other, node) > 0);
      const overtakers = read.slice(0, rank).filter((other) => lead(other, node) < 0);
      node.shift = overtaken.length - overtakers.length;
    });
    preparedSteps.set(step, nodes);
  }
  return preparedSteps.get(step);
}

const nodeOf = (candidate) => ({ ...candidate, key: keyOf(candidate.prefix), total: totalOf(candidate) });

export function prepared(saved) {
  const steps = saved.trace.steps.map(nodesOf);
  // Where the search never scored the true order, the diagnosis did so afterwards, unless it was ruled out.
  const { truth = [], path } = saved.diagnosis ?? {};
  truth.forEach((_, index) => {
    const late = nodeOf(path[index] ?? { prefix: truth.slice(0, index + 1), terms: {}, isRuledOut: true });
    const place = steps[index].findIndex((node) => node.key === late.key);
    if (place < 0) steps[index] = [...steps[index], { ...late, kept: false, afterwards: true, unreached: true }];
    else if (late.verified && !steps[index][place].verified)
      steps[index] = steps[index].with(place, { ...late, kept: false, afterwards: true });
  });
  const isFinished = "confidence" in saved;
  return {
    ...saved,
    saved,
    steps,
    isFinished,
    doubts: saved.notes?.filter((note) => note === MISREAD),
    winner: isFinished ? steps.at(-1)[0] : null,
    truth: saved.diagnosis?.truth ?? saved.truth,
    terms: Object.keys(steps.at(-1)?.[0].terms ?? {}),
  };
}

export const isWinner = (run, node) => leadsTo(node.prefix, run.winner?.prefix);
export const isTrue = (run, node) => leadsTo(node.prefix, run.truth);

/** Whether it has every term that its step's leader has, so that its total can be compared. */
export const isScored = (run, node) =>
  Object.keys(run.steps[node.prefix.length - 1][0].terms).every((term) => term in node.terms);

export function fateOf(run, node) {
  if (node.isRuledOut) return "ruled out";
  if (node.unreached) return node.proposed === false ? "not offered" : "not reached";
  if (node.kept) return "kept";
  return (node.verified || !run.options.verify) && !node.afterwards ? "pruned" : "not verified";
}
