// The page: it follows the runs, and shows the chosen one.

const POLL_MS = 1000;

const state = {
  runs: [],
  models: null,
  shown: remembered.get("shown"),
  baseline: remembered.get("baseline"),
  awaited: null,
};
const problem = h("p", { class: "note", role: "alert", hidden: true });
const announcer = h("p", { class: "unseen", role: "status" });
const results = h("div", { class: "results" });
const list = runList({
  onShow: (number) => attempt(() => show(number, null).then(() => results.scrollIntoView({ block: "start" }))),
  onCancel: (number) => attempt(() => ask(`evaluate/runs/${number}/cancel`, {}).then(refresh)),
  onDelete: (number) => attempt(() => ask(`evaluate/runs/${number}`, undefined, { method: "DELETE" }).then(refresh)),
});
let [timer, drawn, latestRefresh, latestShow] = [null, null, 0, 0];

async function attempt(action) {
  try {
    await action();
    problem.hidden = true;
  } catch (error) {
    [problem.textContent, problem.hidden] = [error.message, false];
  }
}

const withFigures = () => state.runs.filter((run) => run.metrics);

async function refresh() {
  const turn = ++latestRefresh;
  const poll = () => {
    clearTimeout(timer);
    if (state.runs.some(isActive) && root.isConnected) timer = setTimeout(() => attempt(refresh), POLL_MS);
  };
  const answer = await answerOf("runs").catch((error) => (poll(), Promise.reject(error)));
  if (turn !== latestRefresh) return;
  const before = withFigures().map((run) => run.number);
  Object.assign(state, answer);
  poll();
  list.update(state.runs, state.shown);
  const numbers = withFigures().map((run) => run.number);
  if (String(numbers) === String(before)) return;
  if (numbers.includes(state.awaited)) {
    announcer.textContent = `Run ${state.awaited} has ended. Its figures are below.`;
    [state.shown, state.baseline, state.awaited] = [state.awaited, null, null];
  }
  await (numbers.includes(state.shown)
    ? show(state.shown, numbers.includes(state.baseline) ? state.baseline : null)
    : show(numbers[0] ?? null, null));
}

async function show(number, baseline) {
  const turn = ++latestShow;
  Object.assign(state, { shown: number, baseline });
  remembered.set("shown", number);
  remembered.set("baseline", baseline);
  list.update(state.runs, number);
  results.ariaBusy = "true";
  const query = baseline ? `?baseline=${baseline}` : "";
  const [figures, rows, other] = await Promise.all([
    number && answerOf(`runs/${number}/figures.json${query}`),
    number && answerOf(`runs/${number}/documents.json`),
    baseline && answerOf(`runs/${baseline}/figures.json`),
  ]);
  if (turn !== latestShow) return;
  const hadFocus = document.activeElement?.name === "baseline";
  drawn?.discard();
  drawn = number && charts(number, figures, other);
  results.replaceChildren(
    ...(number ? [overview(number, figures, other, query), drawn.node, failures(number, figures, rows.documents)] : []),
  );
  if (hadFocus) results.querySelector("[name=baseline]")?.focus();
  await drawn?.draw();
  if (turn === latestShow) results.ariaBusy = "false";
}

function overview(number, figures, other, query) {
  const others = withFigures().filter((run) => run.number !== number);
  const onchange = (event) => attempt(() => show(number, Number(event.target.value) || null));
  const compare = choice("Compare with", { name: "baseline", onchange }, [
    ["", figures.options.verify ? "The same without CoVer" : "Nothing"],
    ...others.map((run) => [run.number, `Run ${run.number}: ${systemName(run.options)}, ${run.corpus}`]),
  ]);
  compare.querySelector("select").value = state.baseline ?? "";
  const downloads = ["figures.csv", "figures.json", "documents.csv", "documents.json"].map((file) => {
    const [what, format] = file.split(".");
    const href = `${API}/runs/${number}/${file}${what === "figures" ? query : ""}`;
    return h(
      "a",
      { class: "small", href, download: `run-${number}-${file}` },
      `${capitalised(what)} as ${format.toUpperCase()}`,
    );
  });
  return h(
    "section",
    { class: "card overview" },
    h("div", { class: "heading" }, h("h2", {}, `Run ${number}: ${figures.corpus}`), compare),
    scores(number, figures, other),
    figures.models !== state.models &&
      h(
        "p",
        { class: "note" },
        `This run used the ${figures.models} models. Inspect uses the ${state.models} ones, so it may find other orders.`,
      ),
    h("div", { class: "actions" }, h("span", { class: "hint" }, "Download"), downloads),
  );
}

const root = mount("evaluator", () => {});
root.append(
  h(
    "header",
    {},
    h("h1", {}, "Evaluate"),
    h("p", { class: "hint" }, "Shuffle a corpus, order it, and see where and why the orders go wrong."),
  ),
  problem,
  list.node,
  results,
  announcer,
);
new MutationObserver(() => drawn && attempt(drawn.draw)).observe(document.body, { attributeFilter: ["class"] }); // the theme
attempt(async () => {
  const onStarted = (number) => {
    state.awaited = number;
    return refresh();
  };
  await Promise.all([refresh(), answerOf("choices").then((choices) => problem.before(startForm(choices, onStarted)))]);
});
