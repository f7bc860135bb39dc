// How far the collection has come, who did what, and how well they agree.

function progressPanel({ report }) {
  return [overallProgress(report), annotatorTable(report), agreementCard(report)];
}

const figure = (value, label) =>
  h("div", { class: "figure" }, h("strong", {}, value), h("span", { class: "hint" }, label));

function overallProgress({ collection, done, open, begun, gold, disputed }) {
  const total = done + open;
  const share = (count) => `width: ${total ? (100 * count) / total : 0}%`;
  const people = collection.overlap === 1 ? "one person has" : `${collection.overlap} people have`;
  return card(
    `${number(done)} of ${counted(total, "task")} done`,
    h(
      "div",
      { class: "bar", "aria-hidden": "true" },
      h("span", { style: share(done) }),
      h("span", { style: share(begun) }),
    ),
    h(
      "div",
      { class: "figures" },
      figure(number(done), "done"),
      collection.overlap > 1 && figure(number(begun), "need more answers"),
      figure(number(open - begun), "not begun"),
      figure(number(disputed), "to adjudicate"),
      figure(number(gold), "gold, counted apart"),
    ),
    hint(`A task is done when ${people} answered it, or it is adjudicated.`),
    collection.paused && h("p", { class: "note" }, "This collection is paused: annotators get none of its tasks."),
    actions(
      button("Refresh", () => go({})),
      !total && !gold && button("Import tasks", () => go({ tab: "import" }), "primary"),
      disputed > 0 && button("Adjudicate", () => openNextDispute(collection.id), "primary"),
    ),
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
    Answered: (person) => number(person.answered),
    Accepted: (person) => number(person.accepted),
    Corrected: (person) => number(person.corrected),
    "No single order": (person) => number(person.no_single_order),
    Skipped: (person) => number(person.skipped),
    "Median time": (person) => duration(person.median_seconds),
    "Total time": (person) => duration(person.seconds),
    "Gold right": ({ gold_right: right, gold_answered: all }) =>
      all ? `${right} of ${all} (${percent(right / all)})` : "–",
    "Gold τ": (person) => (person.gold_tau === null ? "–" : decimal(person.gold_tau)),
  };
  const rows = annotators.map((person) => Object.values(columns).map((cell) => cell(person)));
  return card(
    "Annotators",
    table("Work by annotator", Object.keys(columns), rows),
    hint("Accepted: the order is the model’s suggestion. Gold right: it is exactly the gold order."),
  );
}

function agreementCard({ agreement, collection }) {
  if (!agreement) {
    const advice = collection.overlap > 1 ? "" : " Under Settings, give each task to two people or more.";
    return card("Agreement", hint(`No task has been put in order by two people yet.${advice}`));
  }
  const rows = agreement.pairs.map((pair) => [
    pair.annotators.join(" and "),
    number(pair.tasks),
    decimal(pair.tau),
    percent(pair.same),
  ]);
  return card(
    `Agreement on ${counted(agreement.tasks, "task")}`,
    h(
      "div",
      { class: "figures" },
      figure(decimal(agreement.tau), "Kendall’s τ (by chance 0)"),
      figure(decimal(agreement.w), `Kendall’s W (by chance ${decimal(agreement.chance_w)})`),
      figure(percent(agreement.same), "all gave the same order"),
    ),
    table("Agreement by pair", ["Pair", "Shared tasks", "τ", "Same order"], rows),
    hint(
      "Each is a mean over tasks, and 1 is full agreement.",
      !collection.blind &&
        " Annotators start from the same suggestion, which can raise agreement; blind mode hides it.",
    ),
  );
}
