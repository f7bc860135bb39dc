// The runs: progress and Cancel while they last, then their metrics.

const isActive = (run) => ["waiting", "running", "cancelling"].includes(run.state);

function progressText({ state, done, sample_size: size, seconds_left: left }) {
  if (state !== "running") return state === "waiting" ? "Waiting for the run before it" : "Cancelling…";
  const minutes = Math.round(left / 60);
  const time = left < 90 ? `${Math.ceil(left)} s` : minutes < 120 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`;
  return `${whole(done)} of ${whole(size)}, ${left == null ? "estimating the time" : `about ${time} left`}`;
}

function runList({ onShow, onCancel, onDelete }) {
  const body = h("tbody");
  const titles = ["Run", "System", numberHead("Documents"), ...Object.values(METRIC_NAMES).map(numberHead)];
  const table = scrollingTable("Runs", [...titles, h("th", { scope: "col", "aria-label": "Actions" })], body);
  const empty = h("p", { class: "hint" }, "No runs yet. Start one, and its figures appear here.");
  const rows = new Map(); // a row is drawn again only when its state changes, so that it keeps the focus

  function deleteButton(number) {
    const button = h("button", { class: "small", onblur: () => label("Delete") });
    const label = (text) => Object.assign(button, { textContent: text, ariaLabel: `${text} run ${number}` });
    button.onclick = () => (button.textContent === "Delete" ? label("Really delete") : onDelete(number));
    return label("Delete");
  }

  function outcomeCells(run) {
    if (isActive(run)) {
      const bar = h("progress", { max: run.sample_size, "aria-label": `Progress of run ${run.number}` });
      const cancel = h(
        "button",
        { class: "small", "aria-label": `Cancel run ${run.number}`, onclick: () => onCancel(run.number) },
        "Cancel",
      );
      return [h("td", { colspan: 4 }, bar, h("span", { class: "hint status" })), h("td", { class: "number" }, cancel)];
    }
    const early =
      run.state !== "finished" &&
      h("span", { class: "hint" }, `${run.state}${run.sample_size ? `, of ${whole(run.sample_size)}` : ""}`);
    const metrics = Object.keys(METRIC_NAMES).map((name) =>
      run.metrics ? estimateCell(name, run.metrics[name]) : h("td", { class: "number" }, "–"),
    );
    return [
      h("td", { class: "number", "data-label": "Documents" }, whole(run.done), early),
      ...metrics,
      h("td", { class: "number" }, deleteButton(run.number)),
    ];
  }

  function drawRow(run) {
    const name = `Run ${run.number}`;
    const when =
      run.started && new Date(run.started).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    return h(
      "tr",
      { "data-run": run.number, "data-state": run.state },
      h(
        "th",
        { scope: "row" },
        run.metrics ? h("button", { class: "small show", onclick: () => onShow(run.number) }, name) : name,
      ),
      h(
        "td",
        { class: "wide" },
        run.options && systemName(run.options),
        run.options &&
          h("span", { class: "hint" }, `${run.corpus} · seed ${run.seed} · ${run.models} models · ${when}`),
        run.problem && h("p", { class: "note" }, run.problem),
      ),
      outcomeCells(run),
    );
  }

  function update(runs, shown) {
    const keyOf = (run) => `${run.number} ${run.started} ${isActive(run) || run.state}`;
    const keys = new Set(runs.map(keyOf));
    for (const [key, row] of rows) if (!keys.has(key)) rows.delete(key) && row.remove();
    runs.forEach((run, place) => {
      if (!rows.has(keyOf(run))) rows.set(keyOf(run), body.insertBefore(drawRow(run), body.children[place] ?? null));
      const row = rows.get(keyOf(run));
      row.dataset.state = run.state;
      row.querySelector(".show")?.setAttribute("aria-pressed", run.number === shown);
      if (isActive(run))
        [row.querySelector("progress").value, row.querySelector(".status").textContent] = [run.done, progressText(run)];
    });
    [table.hidden, empty.hidden] = [!runs.length, runs.length > 0];
  }

  update([], null);
  return { node: h("section", { class: "card runs" }, h("h2", {}, "Runs"), empty, table), update };
}
