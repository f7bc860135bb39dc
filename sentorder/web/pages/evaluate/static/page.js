// The page: it follows the runs, and shows the chosen one.

import { fill, h, showMessage, singleClick } from "../../../static/dom.js";
import { field, select } from "../../../static/fields.js";
import { download } from "../../../static/files.js";
import { whole } from "../../../static/format.js";
import { ask, query } from "../../../static/requests.js";
import { isSameOrder } from "../../../static/sentences.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { actions, announce, announcer, button, heading, hint, note, reportIn } from "../../../static/widgets.js";
import { charts } from "./charts.js";
import { answerOf } from "./client.js";
import { failures } from "./failures.js";
import { isActive, runList } from "./run_list.js";
import { scores } from "./scores.js";
import { startForm } from "./start_form.js";

const POLL_MS = 1000;
const DOWNLOADS = {
  "tables.tex": "Tables as LaTeX",
  "tables.md": "Tables as Markdown",
  "figures.csv": "Numbers as CSV",
  "figures.json": "Numbers as JSON",
  "documents.csv": "Documents as CSV",
  "documents.json": "Documents as JSON",
};

const state = {
  runs: [],
  offered: [],
  models: null,
  awaited: null,
  shown: null,
  baseline: null,
  where: null,
  ...readTab("evaluate"),
};
const failure = h("p.note", { role: "alert", hidden: true });

const results = h("div.results");
const list = runList({
  onShow: (number) => attempt(() => show(number).then(() => results.scrollIntoView({ block: "start" }))),
  onCancel: (number) => attempt(() => ask(`evaluate/runs/${number}/cancel`, {}).then(refresh)),
  onDelete: (number) => attempt(() => ask(`evaluate/runs/${number}`, undefined, { method: "DELETE" }).then(refresh)),
});
let [timer, drawn, latestRefresh, latestShow] = [null, null, 0, 0];

async function attempt(action) {
  try {
    await action();
    failure.hidden = true;
  } catch (error) {
    showMessage(failure, error.message);
  }
}

const withFigures = () => state.runs.filter((run) => run.metrics);

async function refresh() {
  const turn = ++latestRefresh;
  const poll = () => {
    clearTimeout(timer);
    if (state.runs.some(isActive)) timer = setTimeout(() => attempt(refresh), POLL_MS);
  };
  const answer = await answerOf("runs").catch((error) => (poll(), Promise.reject(error)));
  if (turn !== latestRefresh) return;
  const before = withFigures().map((run) => run.number);
  Object.assign(state, answer);
  poll();
  list.update(state.runs, state.shown);
  const numbers = withFigures().map((run) => run.number);
  if (isSameOrder(numbers, before)) return;
  if (numbers.includes(state.awaited)) {
    announce(`Run ${state.awaited} has ended. Its figures are below.`);
    Object.assign(state, { shown: state.awaited, baseline: null, where: null, awaited: null });
  }
  await (numbers.includes(state.shown)
    ? show(state.shown, numbers.includes(state.baseline) ? state.baseline : null, state.where)
    : show(numbers[0] ?? null));
}

/** `where` is a condition on the documents' metadata. */
async function show(number, baseline = null, where = null) {
  const turn = ++latestShow;
  Object.assign(state, { shown: number, baseline, where });
  writeTab("evaluate", { shown: number, baseline, where });
  list.update(state.runs, number);
  results.ariaBusy = "true";
  const route = (file) => `runs/${number}/${file}?${query({ baseline, where })}`;
  const [view, rows] = await Promise.all(
    ["view", "documents.json"].map((file) => number && answerOf(route(file))),
  ).catch(
    (error) => (where && error.status === 422 ? (show(number, baseline), []) : Promise.reject(error)), // they were deleted
  );
  if (turn !== latestShow) return;

  function saver(label, file, attributes) {
    const save = async () => download(`run-${number}-${file.split("/").pop()}`, await ask(`evaluate/${route(file)}`));
    return button(
      label,
      singleClick(() => reportIn(failure, save)),
      attributes,
    );
  }

  const focused = results.contains(document.activeElement) && document.activeElement.name;
  drawn?.discard();
  drawn = number && charts(view.charts, saver);
  fill(results, number && [overview(number, view, saver), drawn.node, failures(number, view.figures, rows.documents)]);
  if (focused) results.querySelector(`[name=${focused}]`)?.focus();
  await drawn?.draw();
  if (turn === latestShow) results.ariaBusy = "false";
}

function overview(number, { figures, notes, filters }, saver) {
  const menu = (title, name, options, onChoice) => {
    const onchange = (event) => attempt(() => onChoice(event.target.value));
    return field(title, select(options, state[name], { name, onchange }));
  };
  const others = withFigures().filter((run) => run.number !== number);
  const baselines = [
    ["", figures.series === "verified" ? `The same without ${figures.verifier}` : "Nothing"],
    ...others.map((run) => [run.number, `Run ${run.number}: ${run.system}, ${run.corpus}`]),
  ];
  const groups = Object.entries(filters).map(([where, count]) => [where, `${where} (${whole(count)})`]);
  const menus = [
    groups.length > 0 &&
      menu("Documents", "where", [["", "All"], ...groups], (where) => show(number, state.baseline, where)),
    menu("Compare with", "baseline", baselines, (other) => show(number, Number(other) || null, state.where)),
  ];
  const absent = [figures.options.method, figures.options.verifier].filter(
    (name) => name && !state.offered.includes(name),
  );
  const downloads = Object.entries(DOWNLOADS).map(([file, label]) => saver(label, file));
  return h(
    "section.card.overview",
    heading(`Run ${number}: ${figures.corpus}`, menus),
    scores(number, figures, notes),
    figures.models &&
      figures.models !== state.models &&
      note(
        `This run used the ${figures.models} models. Inspect uses the ${state.models} ones, so it may find other orders.`,
      ),
    absent.length > 0 &&
      note(
        `To inspect this run’s documents, start sentorder serve with ${absent.join(" and ")}, as --proposer or --verifier.`,
      ),
    actions(h("span.hint", "Download"), downloads),
  );
}

export default function mount(root) {
  const lead = hint(
    "Order a shuffled corpus, or bring your own system’s orders, and see where and why the orders go wrong.",
  );
  root.append(h("header", h("h1", "Evaluate"), lead), failure, list.node, results, announcer);
  const followTheme = new MutationObserver(() => drawn && attempt(drawn.draw));
  followTheme.observe(document.body, { attributeFilter: ["class"] });
  const onStarted = (number) => ((state.awaited = number), refresh());
  attempt(async () => {
    const choices = await answerOf("choices");
    state.offered = Object.keys({ ...choices.methods, ...choices.verifiers });
    failure.before(startForm(choices, onStarted));
    await refresh();
  });
}
