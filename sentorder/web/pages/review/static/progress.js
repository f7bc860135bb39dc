// How far the collection has come, who did what, and how well they agree.

import { h } from "../../../static/dom.js";
import { decimal, duration, percent, plural, whole } from "../../../static/format.js";
import { actionButton, statistic } from "../../../static/panels.js";
import { table, tableRow } from "../../../static/tables.js";
import { actions, card, hint, note } from "../../../static/widgets.js";
import { majorityControls } from "./majority.js";
import { go, openNextDispute } from "./place.js";

export function progressPanel({ report }) {
  return [overallProgress(report), annotatorTable(report), agreementCard(report)];
}

function overallProgress(report) {
  const { collection, done, open, begun, gold, disputed } = report;
  const total = done + open;
  const share = (count) => `width: ${total ? (100 * count) / total : 0}%`;
  const people = collection.overlap === 1 ? "one person has" : `${collection.overlap} people have`;
  return card(
    `${whole(done)} of ${plural(total, "task")} done`,
    h("div.bar", { "aria-hidden": "true" }, h("span", { style: share(done) }), h("span", { style: share(begun) })),
    h(
      "div.figures",
      statistic(whole(done), "done"),
      collection.overlap > 1 && statistic(whole(begun), "need more answers"),
      statistic(whole(open - begun), "not begun"),
      statistic(whole(disputed), "to adjudicate"),
      statistic(whole(gold), "gold, counted apart"),
    ),
    hint(`A task is done when ${people} answered it, or it is adjudicated.`),
    collection.annotators.length > 0 && hint(`Assigned to ${collection.annotators.join(", ")}.`),
    collection.paused && note("This collection is paused: annotators get none of its tasks."),
    actions(
      actionButton("Refresh", () => go({})),
      !total && !gold && actionButton("Import tasks", () => go({ tab: "import" }), "primary"),
      disputed > 0 && actionButton("Adjudicate", () => openNextDispute(collection.id), "primary"),
    ),
    majorityControls(report),
  );
}

function annotatorTable({ annotators }) {
  if (!annotators.length)
    return card(
      "Annotators",
      hint("No one has begun. Annotators work on the ", h("a", { href: "/annotate" }, "Annotate page"), "."),
    );
  const columns = {
    Name: (person) => person.name,
    Answered: (person) => whole(person.answered),
    Accepted: (person) => whole(person.accepted),
    Corrected: (person) => whole(person.corrected),
    "Several orders": (person) => whole(person.several_orders),
    "No single order": (person) => whole(person.no_single_order),
    Skipped: (person) => whole(person.skipped),
    "Median time": (person) => duration(person.median_seconds, 1),
    "Total time": (person) => duration(person.seconds, 1),
    "Gold right": ({ gold_right: right, gold_answered: all }) =>
      all ? `${right} of ${all} (${percent(right / all)})` : "–",
    "Gold τ": (person) => decimal(person.gold_tau),
  };
  const rows = annotators.map((person) => tableRow(Object.values(columns).map((cell) => cell(person))));
  return card(
    "Annotators",
    table(Object.keys(columns), rows, "Work by annotator"),
    hint("Accepted: the answer includes the suggestion. Gold right: it includes one of the gold orders."),
  );
}

function agreementCard({ agreement, collection }) {
  if (!agreement) {
    const advice = collection.overlap > 1 ? "" : " Under Settings, give each task to two people or more.";
    return card("Agreement", hint(`No task has been put in order by two people yet.${advice}`));
  }
  const rows = agreement.pairs.map((pair) =>
    tableRow([pair.annotators.join(" and "), whole(pair.tasks), decimal(pair.tau), percent(pair.same)]),
  );
  return card(
    `Agreement on ${plural(agreement.tasks, "task")}`,
    h(
      "div.figures",
      statistic(decimal(agreement.tau), "Kendall’s τ (by chance 0)"),
      statistic(decimal(agreement.w), `Kendall’s W (by chance ${decimal(agreement.chance_w)})`),
      statistic(percent(agreement.same), "all gave the same order"),
    ),
    table(["Pair", "Shared tasks", "τ", "Same order"], rows, "Agreement by pair"),
    hint(
      "Each is a mean over tasks, and 1 is full agreement. Where someone gave several orders, the nearest counts.",
      !collection.blind &&
        " Annotators start from the same suggestion, which can raise agreement; blind mode hides it.",
    ),
  );
}
