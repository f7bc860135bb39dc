// What a decision starts from.

import { hasOrder, markedIn } from "../../../static/right_orders.js";

export const ordersOf = ({ order, also }) => (order ? [order, ...also] : []);

/** The order, and where it comes from. */
export function proposal(task) {
  const { adjudication, gold, consensus, suggestion, items, annotations } = task;
  const orders = annotations.filter((answer) => answer.current && answer.order).length;
  const fallback = consensus?.order ?? task.also[0] ?? suggestion ?? [...items.keys()];
  if (adjudication) {
    const ruling = `${adjudication.adjudicator} decided on ${new Date(adjudication.created_at).toLocaleDateString()}`;
    return [adjudication.order ?? fallback, adjudication.order ? `${ruling}.` : `${ruling}: no single right order.`];
  }
  if (gold) return [gold, "This is the gold order."];
  if (task.most_say_no_single_order) return [fallback, "Most say that there is no single right order."];
  if (!consensus && (task.also.length || !suggestion)) return [fallback, "The order in which it was imported."];
  if (!consensus) return [fallback, `The ${task.is_imported ? "imported" : "model’s"} suggestion.`];
  if (consensus.is_tied) return [fallback, "Proposed consensus. It is a tie: another order is as near to the answers."];
  return [fallback, orders > 1 ? "Proposed consensus: the order nearest to all the answers." : "The only order given."];
}

/** The orders that start out marked as right: those of the file, and of the annotators who accept `order`. */
export function proposedMarks({ adjudication, gold, also, annotations }, order) {
  if (adjudication) return markedIn(adjudication);
  const answers = gold ? [] : annotations.filter((answer) => answer.current).map(ordersOf);
  const marked = markedIn({ order, also: [...also, ...answers.filter((orders) => hasOrder(orders, order)).flat()] });
  return marked.length > 1 ? marked : [];
}
