// /models. It polls the server, so it also shows a run or a promotion that began elsewhere.

import { fill, h, keepingFocus, showMessage, singleClick } from "../../../static/dom.js";
import { checkbox, select } from "../../../static/fields.js";
import { duration, whole } from "../../../static/format.js";
import { askJson, query } from "../../../static/requests.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { button, card, heading, problem, reportIn } from "../../../static/widgets.js";
import { lossCurves } from "./charts.js";
import { versionCard, versionTitle } from "./versions.js";

const BUDGETS = { 1: "Standard: about 10 minutes", 4: "4 times the text and time", 16: "16 times, for a GPU" };
const ENDINGS = {
  cancelled: "The last retraining was cancelled. Nothing changed.",
  interrupted: "The last retraining was interrupted. The active model is whole.",
  failed: "The last retraining failed. The active model is whole.",
};

const isRunning = (run) => ["running", "cancelling"].includes(run?.state);

const failure = problem();
const upgrade = h("p.note.upgrade", { role: "status", hidden: true });
const inUse = h("div");
const supply = h("p.supply", "Counting the corrections…");
const choices = h("fieldset.controls", { hidden: true });
const budget = select(BUDGETS, null, { "aria-label": "Most text to learn from" });
const startButton = h("button.primary", { id: "retrain", disabled: true, onclick: start }, "Retrain");
const cancelButton = button("Cancel", () => act("cancel"), { id: "cancel" });
const controls = h("div.controls", startButton, budget);
const stage = h("p.stage", { role: "status" });
const detail = h("span.hint");
const bar = h("progress", { max: 1, "aria-label": "Retraining" });
const progress = h("div.controls", { hidden: true }, bar, detail, cancelButton);
const curves = h("div");
const versionList = h("ol.versions");

const call = (route, body) => askJson(`models${route}`, body);

let changes = 0; // an answer that was asked for before the latest change is stale
let isActing = false;
let leftOut = readTab("models.leftOut") ?? []; // the collections that are not ticked
let chosen = []; // the names of the others, or none if that is all of them

async function act(route, body = {}) {
  if (isActing) return;
  isActing = true;
  await reportIn(failure, async () => draw(await call(`/${route}`, body)));
  changes++;
  isActing = false;
}

async function start() {
  startButton.textContent = "Starting…";
  await act("retrain", { budget: Number(budget.value), collections: chosen });
  startButton.textContent = "Retrain";
  if (!progress.hidden) cancelButton.focus();
}

const drawn = new Map();

/** Refill `node` only when `value` has changed, and leave the keyboard's focus where it was. */
function refill(node, value, children) {
  if (drawn.get(node) === JSON.stringify(value)) return;
  drawn.set(node, JSON.stringify(value));
  const fallback = () => document.getElementById("rollback") ?? startButton;
  keepingFocus(node, () => fill(node, children()), fallback);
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
  refill(stage, headline(state), () => headline(state));
  refill(curves, isRunning(run) && run.losses, () => isRunning(run) && lossCurves(run));
  if (!isRunning(run)) return;
  bar.value = run.share;
  detail.textContent = `${run.total > 1 ? `${run.done} of ${run.total} · ` : ""}${duration(run.seconds)} so far`;
}

function draw(state) {
  const { versions, previous, note } = state;
  drawRun(state);
  upgrade.hidden = !state.upgrade;
  refill(upgrade, state.upgrade, () => state.upgrade);
  const rollBack = singleClick(() => act("rollback"));
  refill(inUse, previous, () => [
    previous && button(`Roll back to ${versionTitle(previous)}`, rollBack, { id: "rollback" }),
  ]);
  const isOpen = ({ name }, place) => document.getElementById(`gate-${name}`)?.open ?? place === 0;
  refill(versionList, [versions, note], () => [
    note && h("li.note", note),
    ...versions.map((version, place) => versionCard(version, isOpen(version, place), act)),
  ]);
}

function choice({ id, name }) {
  function onchange({ target }) {
    writeTab("models.leftOut", (leftOut = target.checked ? leftOut.filter((other) => other !== id) : [...leftOut, id]));
    startButton.disabled = true;
    countedFor = null;
    reportIn(failure, countCorrections);
  }
  return h("label", checkbox(!leftOut.includes(id), onchange), name);
}

async function countCorrections() {
  const asked = leftOut;
  const collections = (await askJson("review/collections")).collections.map(({ id, name }) => ({ id, name }));
  const ticked = collections.filter(({ id }) => collections.length < 2 || !asked.includes(id)).map(({ name }) => name);
  const names = ticked.length < collections.length ? ticked : [];
  const count =
    collections.length && !ticked.length
      ? { problem: "Choose a collection to learn from." }
      : await call(`/corrections?${query({ collection: names })}`);
  if (asked !== leftOut) return;
  const { passages, held_out, unlearned, disputed, problem: tooFew } = count;
  chosen = names;
  choices.hidden = collections.length < 2;
  refill(choices, collections, () => [h("legend", "Learn from"), ...collections.map(choice)]);
  startButton.disabled = budget.disabled = Boolean(tooFew);
  supply.textContent =
    tooFew ??
    `There are ${whole(passages)} corrected or accepted passages. ${whole(held_out)} are held out ` +
      `for the comparison. Of the rest, ${unlearned ? whole(unlearned) : "none"} ` +
      `${unlearned === 1 ? "is" : "are"} new to the active model.`;
  if (disputed) supply.append(` Passages left out because annotators are tied: ${whole(disputed)}.`);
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
    if (failure.textContent === pollProblem) showMessage(failure, "");
  } catch (error) {
    if (failure.textContent !== error.message) showMessage(failure, (pollProblem = error.message));
  }
  setTimeout(poll, progress.hidden ? 2000 : 1000);
}

export default function mount(root) {
  const lead =
    "Teach the model from saved corrections. The new model is used only if it beats the active one on passages " +
    "that it has not seen.";
  const retraining = card("Retrain", upgrade, choices, supply, controls, stage, progress, curves);
  root.append(h("h1", "Models"), h("p.lead", lead), failure, retraining, heading("Versions", inUse), versionList);
  poll();
}
