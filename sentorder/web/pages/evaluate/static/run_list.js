// The runs: progress and Cancel while they last, then their metrics.

import { isConfirmed } from "../../../static/confirm.js";
import { h, singleClick } from "../../../static/dom.js";
import { dateAndTime, duration, joined, whole } from "../../../static/format.js";
import { table, tableRow } from "../../../static/tables.js";
import { button, hint, note } from "../../../static/widgets.js";
import { estimateCell, METRIC_NAMES, numberCell, numberHead } from "./figures.js";

export const isActive = (run) => ["waiting", "running", "cancelling"].includes(run.state);

function progressText({ state, done, sample_size: size, seconds_left: left }) {
  if (state !== "running") return state === "waiting" ? "Waiting for the run before it" : "Cancelling…";
  return `${whole(done)} of ${whole(size)}, ${left == null ? "estimating the time" : `about ${duration(Math.ceil(left))} left`}`;
}

export function runList({ onShow, onCancel, onDelete }) {
  const body = h("tbody");
  const titles = ["Run", "System", numberHead("Documents"), ...Object.values(METRIC_NAMES).map(numberHead)];
  const list = table([...titles, h("th", { scope: "col", "aria-label": "Actions" })], body, "Runs");
  const none = hint("No runs yet. Start one, and its figures appear here.");
  const rows = new Map(); // a row is drawn again only when its state changes, so that it keeps the focus

  function deleteButton(number) {
    const press = async () => (await isConfirmed(`Delete run ${number}?`)) && onDelete(number);
    return button("Delete", singleClick(press), { "aria-label": `Delete run ${number}` });
  }

  function outcomeCells(run) {
    if (isActive(run)) {
      const bar = h("progress", { max: run.sample_size, "aria-label": `Progress of run ${run.number}` });
      const cancel = button(
        "Cancel",
        singleClick(() => onCancel(run.number)),
        { "aria-label": `Cancel run ${run.number}` },
      );
      return [h("td", { colspan: 4 }, bar, h("span.hint.status")), numberCell(cancel)];
    }
    const early =
      run.state !== "finished" &&
      h("span.hint", `${run.state}${run.sample_size ? `, of ${whole(run.sample_size)}` : ""}`);
    const metrics = Object.keys(METRIC_NAMES).map((name) =>
      run.metrics ? estimateCell(name, run.metrics[name]) : numberCell("–"),
    );
    const documents = h("td.number", { "data-label": "Documents" }, whole(run.done), early);
    return [documents, ...metrics, numberCell(deleteButton(run.number))];
  }

  function drawRow(run) {
    const name = `Run ${run.number}`;
    const when = run.started && dateAndTime(run.started);
    const title = run.metrics ? button(name, () => onShow(run.number), { class: "small show" }) : name;
    const origin = run.predictions ? "predictions" : `seed ${run.seed} · ${run.models} models`;
    const several = run.several_right && `nearest of several right orders for ${whole(run.several_right)}`;
    const details = joined([run.corpus, ...(run.where ?? []), origin, several, when]);
    const system = run.system && [run.system, h("span.hint", details)];
    const cells = [title, h("td.wide", system, run.problem && note(run.problem)), ...outcomeCells(run)];
    return tableRow(cells, { "data-run": run.number });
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
    [list.hidden, none.hidden] = [!runs.length, runs.length > 0];
  }

  list.hidden = none.hidden = true; // until the app has answered
  return { node: h("section.card.runs", h("h2", "Runs"), none, list), update };
}
