// The list of a collection's tasks.

import { accountName } from "../../../static/annotator.js";
import { h } from "../../../static/dom.js";
import { input } from "../../../static/fields.js";
import { plural, whole } from "../../../static/format.js";
import { actionButton, address } from "../../../static/panels.js";
import { query } from "../../../static/requests.js";
import { actions, button, card, hint } from "../../../static/widgets.js";
import { adjudicationPanel } from "./adjudication.js";
import { call } from "./client.js";
import { metadataFilters } from "./filters.js";
import { majorityControls } from "./majority.js";
import { go } from "./place.js";

const VIEWS = {
  disputed: ["Disputed", "No task is disputed. One appears here when two people answer it differently."],
  flagged: ["Flagged", "No task waits with a comment, a skip or “no single right order”."],
  several: ["Several orders", "No task has several right orders."],
  decided: ["Adjudicated", "No task has been adjudicated."],
  gold: ["Gold", "There are no gold tasks. Import some, or open a task and make it one."],
  all: ["All", "There are no tasks yet."],
};
const STATES = { open: "Open", done: "Done", disputed: "Disputed", decided: "Adjudicated", gold: "Gold" };

export async function tasksPanel({ report, place }) {
  if (place.task) return adjudicationPanel(await call("GET", `tasks/${Number(place.task)}`), place, await accountName);
  const view = place.view in VIEWS ? place.view : report.disputed ? "disputed" : "all";
  const asked = query({ view, search: place.search, page: place.page, where: place.where });
  const { tasks, total, page, pages } = await call("GET", `collections/${report.collection.id}/tasks?${asked}`);
  const isNarrowed = Boolean(place.search) || place.where.length > 0;

  const views = Object.entries(VIEWS).map(([name, [label]]) => {
    const onclick = () => go({ view: name, page: null });
    return button(label, onclick, { id: `view-${name}`, "aria-pressed": String(name === view) });
  });
  const search = input("search", {
    id: "task-search",
    "aria-label": "Search",
    placeholder: "Words or an id",
    value: place.search,
  });
  function onsubmit(event) {
    event.preventDefault();
    go({ view, search: search.value, page: null });
  }
  const row = (task) => h("li", link(task));
  const link = (task) =>
    h(
      "a",
      { href: address({ ...place, view, task: task.id }) },
      h("span.id", task.source_id ?? `Task ${task.id}`),
      h("span.text", { dir: "auto" }, task.text),
      h("span.hint", plural(task.answers, "answer")),
      h("span", { class: `tag ${task.state}` }, STATES[task.state]),
    );
  return card(
    h(
      "div.filters",
      actions({ role: "group", "aria-label": "Which tasks" }, views),
      h("form", { role: "search", onsubmit }, search, h("button.small", "Search")),
    ),
    metadataFilters(report, place, view),
    majorityControls(report, view === "disputed" && !isNarrowed),
    h("ul.tasks", tasks.map(row)),
    !total &&
      h(
        "p.hint.empty",
        isNarrowed ? `No task in this view matches the ${place.search ? "search" : "filters"}.` : VIEWS[view][1],
      ),
    total > 0 &&
      actions(
        hint(plural(total, "task"), pages > 1 && `, page ${page} of ${whole(pages)}`),
        page > 1 && actionButton("Previous page", () => go({ view, page: page - 1 })),
        page < pages && actionButton("Next page", () => go({ view, page: page + 1 })),
      ),
  );
}
