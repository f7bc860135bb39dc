// The page: it follows the runs, and shows the chosen one.

import { fill, h, showMessage } from "../../../static/dom.js";
import { field, select } from "../../../static/fields.js";
import { capitalised } from "../../../static/format.js";
import { ask } from "../../../static/requests.js";
import { isSameOrder } from "../../../static/sentences.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { actions, announce, announcer, heading, hint, note } from "../../../static/widgets.js";
import { charts } from "./charts.js";
import { API, answerOf } from "./client.js";
import { failures } from "./failures.js";
import { methodTitles, systemName } from "./figures.js";
import { isActive, runList } from "./run_list.js";
import { scores } from "./scores.js";
import { startForm } from "./start_form.js";

const POLL_MS = 1000;

const state = { runs: [], models: null, awaited: null, shown: null, baseline: null, ...readTab("evaluate") };
const failure = h("p.note", { role: "alert", hidden: true });

const results = h("div.results");
const list = runList({
  onShow: (number) => attempt(() => show(number, null).then(() => results.scrollIntoView({ block: "start" }))),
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
    [state.shown, state.baseline, state.awaited] = [state.awaited, null, null];
  }
  await (numbers.includes(state.shown)
    ? show(state.shown, numbers.includes(state.baseline) ? state.baseline : null)
    : show(numbers[0] ?? null, null));
}

async function show(number, baseline) {
  const turn = ++latestShow;
  Object.assign(state, { shown: number, baseline });
  writeTab("evaluate", { shown: number, baseline });
  list.update(state.runs, number);
  results.ariaBusy = "true";
  const versus = baseline ? `?baseline=${baseline}` : "";
  const [figures, rows, other] = await Promise.all([
    number && answerOf(`runs/${number}/figures.json${versus}`),
    number && answerOf(`runs/${number}/documents.json`),
    baseline && answerOf(`runs/${baseline}/figures.json`),
  ]);
  if (turn !== latestShow) return;
  const hadFocus = document.activeElement?.name === "baseline";
  drawn?.discard();
  drawn = number && charts(number, figures, other);
  fill(
    results,
    number && [overview(number, figures, other, versus), drawn.node, failures(number, figures, rows.documents)],
  );
  if (hadFocus) results.querySelector("[name=baseline]")?.focus();
  await drawn?.draw();
  if (turn === latestShow) results.ariaBusy = "false";
}

function overview(number, figures, other, versus) {
  const others = withFigures().filter((run) => run.number !== number);
  const onchange = (event) => attempt(() => show(number, Number(event.target.value) || null));
  const titles = others.map((run) => [run.number, `Run ${run.number}: ${systemName(run.options)}, ${run.corpus}`]);
  const options = [["", figures.options.verify ? "The same without CoVer" : "Nothing"], ...titles];
  const compare = field("Compare with", select(options, state.baseline, { name: "baseline", onchange }));
  const downloads = ["figures.csv", "figures.json", "documents.csv", "documents.json"].map((file) => {
    const [what, format] = file.split(".");
    const href = `${API}/runs/${number}/${file}${what === "figures" ? versus : ""}`;
    return h("a.small", { href, download: `run-${number}-${file}` }, `${capitalised(what)} as ${format.toUpperCase()}`);
  });
  return h(
    "section.card.overview",
    heading(`Run ${number}: ${figures.corpus}`, compare),
    scores(number, figures, other),
    figures.models !== state.models &&
      note(
        `This run used the ${figures.models} models. Inspect uses the ${state.models} ones, so it may find other orders.`,
      ),
    actions(h("span.hint", "Download"), downloads),
  );
}

export default function mount(root) {
  const lead = hint("Shuffle a corpus, order it, and see where and why the orders go wrong.");
  root.append(h("header", h("h1", "Evaluate"), lead), failure, list.node, results, announcer);
  const followTheme = new MutationObserver(() => drawn && attempt(drawn.draw));
  followTheme.observe(document.body, { attributeFilter: ["class"] });
  const onStarted = (number) => ((state.awaited = number), refresh());
  attempt(async () => {
    const choices = await answerOf("choices");
    Object.assign(methodTitles, choices.methods);
    failure.before(startForm(choices, onStarted));
    await refresh();
  });
}
