// /models. It polls the server, so it also shows a run or a promotion that began elsewhere.

const BUDGETS = { 1: "Standard: about 10 minutes", 4: "4 times the text and time", 16: "16 times, for a GPU" };
const ENDINGS = {
  cancelled: "The last retraining was cancelled. Nothing changed.",
  interrupted: "The last retraining was interrupted. The active model is whole.",
  failed: "The last retraining failed. The active model is whole.",
};

const isRunning = (run) => ["running", "cancelling"].includes(run?.state);

const problem = h("p", { class: "problem", role: "alert" });
const upgrade = h("p", { class: "note upgrade", role: "status", hidden: true });
const inUse = h("div", { class: "in-use" });
const supply = h("p", { class: "supply" }, "Counting the corrections…");
const budget = h(
  "select",
  { "aria-label": "Most text to learn from" },
  Object.entries(BUDGETS).map(([value, title]) => h("option", { value }, title)),
);
const startButton = h("button", { class: "primary", id: "retrain", disabled: true, onclick: start }, "Retrain");
const cancelButton = h("button", { class: "small", id: "cancel", onclick: () => act("cancel") }, "Cancel");
const controls = h("div", { class: "controls" }, startButton, budget);
const stage = h("p", { class: "stage", role: "status" });
const detail = h("span", { class: "hint" });
const bar = h("progress", { max: 1, "aria-label": "Retraining" });
const progress = h("div", { class: "controls", hidden: true }, bar, detail, cancelButton);
const curves = h("div");
const versionList = h("ol", { class: "versions" });

const root = mount("models", () => {});
root.append(
  h("h1", {}, "Models"),
  h(
    "p",
    { class: "lead" },
    "Teach the model from saved corrections. The new model is used only if it beats the active one on passages " +
      "that it has not seen.",
  ),
  problem,
  h("section", { class: "card" }, h("h2", {}, "Retrain"), upgrade, supply, controls, stage, progress, curves),
  h("div", { class: "heading" }, h("h2", {}, "Versions"), inUse),
  versionList,
);

const call = async (route, body) => (await ask(`models${route}`, body)).json();

let changes = 0; // an answer that was asked for before the latest change is stale
let isActing = false;

async function act(route, body = {}) {
  if (isActing) return;
  isActing = true;
  problem.textContent = "";
  try {
    draw(await call(`/${route}`, body));
  } catch (error) {
    problem.textContent = error.message;
    problem.scrollIntoView({ block: "nearest" });
  }
  changes++;
  isActing = false;
}

async function start() {
  startButton.textContent = "Starting…";
  await act("retrain", { budget: Number(budget.value) });
  startButton.textContent = "Retrain";
  if (!progress.hidden) cancelButton.focus();
}

const drawn = new Map();

/** Refill `node` only when `value` has changed, and leave the keyboard's focus where it was. */
function refill(node, value, children) {
  if (drawn.get(node) === JSON.stringify(value)) return;
  drawn.set(node, JSON.stringify(value));
  const focused = node.contains(document.activeElement) && document.activeElement;
  node.replaceChildren(...children().filter(Boolean));
  if (focused) (document.getElementById(focused.id) ?? document.getElementById("rollback") ?? startButton).focus();
}

function headline({ run, versions }) {
  if (!run) return "";
  if (run.state === "cancelling") return "Cancelling…";
  if (run.state === "running") return run.stage;
  if (run.state !== "finished") return `${ENDINGS[run.state]} ${run.problem ?? ""}`;
  const made = versions.find((version) => version.name === run.version);
  if (!made) return "";
  return `The last retraining made ${made.name}, which ${made.active ? "is now active" : "is not in use"}.`;
}

function drawRun(state) {
  const { run } = state;
  const wasCancelFocused = document.activeElement === cancelButton;
  controls.hidden = isRunning(run);
  progress.hidden = !isRunning(run);
  if (wasCancelFocused && progress.hidden) startButton.focus();
  refill(stage, headline(state), () => [headline(state)]);
  refill(curves, isRunning(run) && run.losses, () => [isRunning(run) && lossCurves(run)]);
  if (!isRunning(run)) return;
  bar.value = run.share;
  detail.textContent = `${run.total > 1 ? `${run.done} of ${run.total} · ` : ""}${duration(run.seconds)} so far`;
}

function draw(state) {
  const { versions, previous, note } = state;
  drawRun(state);
  upgrade.hidden = !state.upgrade;
  refill(upgrade, state.upgrade, () => [state.upgrade]);
  // The second click of a double click would roll back twice.
  const rollBack = (event) => event.detail > 1 || act("rollback");
  refill(inUse, previous, () => [
    previous && h("button", { class: "small", id: "rollback", onclick: rollBack }, `Roll back to ${versionTitle(previous)}`),
  ]);
  const isOpen = ({ name }, place) => document.getElementById(`gate-${name}`)?.open ?? place === 0;
  refill(versionList, [versions, note], () => [
    note && h("li", { class: "note" }, note),
    ...versions.map((version, place) => versionCard(version, isOpen(version, place), act)),
  ]);
}

async function countCorrections() {
  const { passages, held_out, unlearned, problem: tooFew } = await call("/corrections");
  startButton.disabled = budget.disabled = Boolean(tooFew);
  supply.textContent =
    tooFew ??
    `There are ${passages.toLocaleString()} corrected or accepted passages. ${held_out.toLocaleString()} are held out ` +
      `for the comparison. Of the rest, ${unlearned ? unlearned.toLocaleString() : "none"} ` +
      `${unlearned === 1 ? "is" : "are"} new to the active model.`;
}

let countedFor = null; // counting reads the whole store, so it waits for another active version or a return to the tab
let pollProblem = null;
window.addEventListener("focus", () => (countedFor = null));

async function poll() {
  try {
    const asked = changes;
    const state = await call("");
    if (asked === changes && !isActing) draw(state);
    if (countedFor !== state.active) await countCorrections();
    countedFor = state.active;
    if (problem.textContent === pollProblem) problem.textContent = "";
  } catch (error) {
    if (problem.textContent !== error.message) problem.textContent = pollProblem = error.message;
  }
  if (root.isConnected) setTimeout(poll, progress.hidden ? 2000 : 1000);
}

poll();
