// The list of a collection's tasks.

const VIEWS = {
  disputed: ["Disputed", "No task is disputed. One appears here when two people answer it differently."],
  flagged: ["Flagged", "No task waits with a comment, a skip or “no single right order”."],
  decided: ["Adjudicated", "No task has been adjudicated."],
  gold: ["Gold", "There are no gold tasks. Import some, or open a task and make it one."],
  all: ["All", "There are no tasks yet."],
};
const STATES = { open: "Open", done: "Done", disputed: "Disputed", decided: "Adjudicated", gold: "Gold" };

async function tasksPanel({ report, place }) {
  if (place.task) return adjudicationPanel(await call("GET", `tasks/${Number(place.task)}`), place);
  const view = place.view in VIEWS ? place.view : report.disputed ? "disputed" : "all";
  const asked = query({ view, search: place.search, page: place.page });
  const { tasks, total, page, pages } = await call("GET", `collections/${report.collection.id}/tasks?${asked}`);

  const views = Object.entries(VIEWS).map(([name, [label]]) => {
    const onclick = () => go({ view: name, page: null });
    return h("button", { class: "small", id: `view-${name}`, "aria-pressed": String(name === view), onclick }, label);
  });
  const search = h("input", {
    type: "search",
    id: "task-search",
    "aria-label": "Search",
    placeholder: "Words or an id",
  });
  search.value = place.search ?? "";
  function onsubmit(event) {
    event.preventDefault();
    go({ view, search: search.value, page: null });
  }
  const row = (task) =>
    h(
      "a",
      { href: address({ ...place, view, task: task.id }) },
      h("span", { class: "id" }, task.source_id ?? `Task ${task.id}`),
      h("span", { class: "text", dir: "auto" }, task.text),
      h("span", { class: "hint" }, counted(task.answers, "answer")),
      h("span", { class: `tag ${task.state}` }, STATES[task.state]),
    );
  return card(
    null,
    h(
      "div",
      { class: "filters" },
      h("div", { class: "actions", role: "group", "aria-label": "Which tasks" }, views),
      h("form", { role: "search", onsubmit }, search, h("button", { class: "small" }, "Search")),
    ),
    h(
      "ul",
      { class: "tasks" },
      tasks.map((task) => h("li", {}, row(task))),
    ),
    !total &&
      h("p", { class: "hint empty" }, place.search ? "No task in this view matches the search." : VIEWS[view][1]),
    total > 0 &&
      actions(
        hint(counted(total, "task"), pages > 1 && `, page ${page} of ${number(pages)}`),
        page > 1 && button("Previous page", () => go({ view, page: page - 1 })),
        page < pages && button("Next page", () => go({ view, page: page + 1 })),
      ),
  );
}

/** The first disputed task after the task `after`, or else the first of all, or else the empty list. */
async function openNextDispute(collection, after = 0, message = "") {
  const first = async (after) =>
    (await call("GET", `collections/${collection}/tasks?${query({ view: "disputed", after })}`)).tasks[0];
  const task = (await first(after)) ?? (after ? await first(0) : null);
  await go({ tab: "tasks", view: "disputed", task: task?.id, search: null, page: null }, message);
}
