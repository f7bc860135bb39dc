// One annotator's desk: the task in hand, the one fetched ahead, and saving.

import { callAs } from "../../../static/annotator.js";
import { h } from "../../../static/dom.js";
import { plural, sum } from "../../../static/format.js";
import { readTab, writeTab } from "../../../static/tab_state.js";
import { announce, announcer, empty, hint } from "../../../static/widgets.js";
import { makeDrafts } from "./drafts.js";
import { keyButton } from "./keys.js";
import { makeSidebar } from "./sidebar.js";
import { taskCard } from "./task_card.js";

const AHEAD_MS = 5 * 60_000; // after this, a task fetched ahead may soon lose its lease
const POLL_MS = 5000;

export function makeDesk(annotator) {
  const call = (path, body, options) => callAs(annotator, path, body, options);
  const drafts = makeDrafts(annotator, ({ tab }, message) => tab === card?.tab && card.showConflict(message));
  const stage = h("div.stage");
  const gone = h("p.note", { role: "alert" }); // for a task that was deleted while in hand
  let collection = readTab("annotate.collection");
  let collections = [];
  let task, card, ahead, poll;
  let isBusy = false;

  const sidebar = makeSidebar(collection, (chosen) => {
    writeTab("annotate.collection", (collection = chosen));
    ahead = null;
    resume();
  });

  /** One action at a time. If it fails, the task stays as it is. */
  async function attempt(action, explain = (message) => message) {
    if (isBusy || !stage.isConnected) return;
    stage.setAttribute("aria-busy", (isBusy = true));
    try {
      card?.showProblem("");
      await drafts.flush();
      await action();
    } catch (error) {
      if (card && error.status === 409) card.showConflict(error.message);
      else if (card) card.showProblem(explain(error.message));
      else showNoTask("The tasks are out of reach", `${error.message} This page keeps trying.`);
    }
    stage.setAttribute("aria-busy", (isBusy = false));
    clearTimeout(poll);
    if (!card) poll = setTimeout(resume, POLL_MS);
  }

  const fetchNext = (holding = []) => call("tasks/next", { collection, holding });
  const resume = () => attempt(async () => show(await fetchNext(task?.answer ? [task.id] : [])));

  const refresh = () => attempt(async () => show(await call(`tasks/${task.id}`)));

  const back = () =>
    attempt(async () => {
      const earlier = await call("tasks/previous", { before: task?.id });
      if (earlier) return show(earlier);
      card?.showProblem("There is no earlier task.");
    });

  function submit(answer) {
    async function saveAndGoOn() {
      gone.textContent = "";
      const request_id = crypto.getRandomValues(new Uint32Array(3)).join("-");
      const fetching = aheadAsItIsNow();
      await call(`tasks/${task.id}/annotations`, { ...answer, request_id }).catch((error) => {
        if (error.status !== 404) throw error;
        gone.textContent = `Not saved. ${error.message}`;
      });
      const news = gone.textContent ? "" : answer.status === "skipped" ? "Skipped. " : "Saved. ";
      const { id } = task;
      card = task = null; // whatever fails from here on, the answer is safe
      await show((await fetching) ?? (await fetchNext([id])), news);
    }
    attempt(saveAndGoOn, (message) => `Not saved. ${message} Your work is still here, so try again.`);
  }

  /** Resolves to the task with its suggestion, or to null if the model fails. */
  const withSuggestion = (wanted) => call(`tasks/${wanted.id}/suggestion`, {}, { signal: null }).catch(() => null);
  const lacksSuggestion = (wanted) => !wanted.suggestion && !wanted.blind;

  /** Leases the next task, and has the model order it. */
  function fetchAhead(after, modelIsFree) {
    const fetching = fetchNext([after]).catch(() => null);
    fetching.then((fetched) => fetched && lacksSuggestion(fetched) && modelIsFree.then(() => withSuggestion(fetched)));
    ahead = { at: Date.now(), fetching };
  }

  /** Meanwhile its collection may have gone blind, or another tab may have worked on it. */
  async function aheadAsItIsNow() {
    const held = ahead && Date.now() - ahead.at < AHEAD_MS && (await ahead.fetching);
    const fresh = held && (await call(`tasks/${held.id}`).catch(() => null));
    return fresh && !fresh.answer ? fresh : null;
  }

  async function show(next, news = "") {
    ahead = null;
    if (next?.id !== task?.id) card?.leave();
    if (!(task = next)) return showEnd(news);
    const on = { change: (work) => drafts.keep(next.id, work), submit, back, refresh, forward: resume };
    const nextCard = (card = taskCard(next, on));
    stage.replaceChildren(card.element);
    card.focus();
    if (stage.getBoundingClientRect().top < 0) stage.scrollIntoView();
    announce(`${news}Task ${next.id}, with ${plural(next.items.length, "sentence")}.`);
    const suggested = lacksSuggestion(next) ? withSuggestion(next).then(nextCard.receiveSuggestion) : Promise.resolve();
    if (!next.answer) fetchAhead(next.id, suggested);
    sidebar.show(collections, next.collection);
    refreshProgress().catch(() => {}); // the figures can wait for the next task
  }

  async function refreshProgress() {
    ({ collections } = await call("tasks/progress"));
    if (!collections.some(({ id }) => id === collection)) collection = null; // paused or deleted
    sidebar.show(collections, task?.collection);
  }

  async function showEnd(news) {
    card = null;
    await refreshProgress();
    const chosen = collections.filter(({ id }) => !collection || id === collection);
    const left = sum(chosen.map((each) => each.left));
    if (news) announce(`${news}No task is left for you.`);
    if (!chosen.length)
      return showNoTask(
        "There are no tasks for you yet",
        "Check how your name is spelt. An admin can import tasks, or assign you, on the Review page.",
      );
    const detail = left ? `Others have the last ${plural(left, "task")} in hand.` : "The queue is empty.";
    const canGoBack = chosen.some((each) => each.done + each.skipped);
    showNoTask("No task is left for you", `${detail} New tasks will appear here.`, canGoBack);
  }

  function showNoTask(title, detail, canGoBack = false) {
    const message = empty(title, hint(detail), canGoBack && keyButton("Back", "B", { onclick: back }));
    if (stage.textContent !== message.textContent) stage.replaceChildren(h("section.result", message));
  }

  const element = h("div.desk", h("div", gone, stage), sidebar.element, announcer);
  return { element, start: resume, card: () => card };
}
