// The page: it asks the server for runs, and hands them to the viewer.

import { h, showMessage } from "../../../static/dom.js";
import { download, filePicker } from "../../../static/files.js";
import { takeHandOver } from "../../../static/hand_over.js";
import { ask, askJson, jsonLines } from "../../../static/requests.js";
import { keepInTab } from "../../../static/tab_state.js";
import { offerUndo } from "../../../static/undo.js";
import { actions, button, fold, problem } from "../../../static/widgets.js";
import { passageForm } from "./passage_form.js";
import { prepared } from "./runs.js";
import { viewer } from "./viewer.js";
import { whatIfForm } from "./what_if_form.js";

const MAX_KEPT_RUNS = 1e6; // in characters. Larger ones would crowd out what was typed, and can be run again

function inspector(root, choices) {
  let search = null; // the AbortController of the search that is running
  let finished = []; // the latest runs that came to an end, as they are saved
  const whatIf = whatIfForm(choices, (request) => run(1, request));
  const views = viewer(whatIf);
  const passage = passageForm(
    choices,
    (request) => run(0, request),
    () => load(choices.example),
  );
  const setup = fold({ class: "card setup", open: true }, "Passage and options", passage.root);
  const progress = h("span", { role: "status" });
  const failure = problem();
  const activity = h(
    "div.activity",
    { hidden: true },
    progress,
    button("Stop", () => stop()),
  );
  const picker = filePicker((file) => attempt(() => openTrace(file)), ".json,application/json");
  const exports = [
    button("Save trace", () => download("sentorder-trace.json", JSON.stringify(trace()), "application/json")),
    button("Export report", () => attempt(exportReport)),
  ];

  const trace = () => ({ format: choices.format, runs: finished });
  const exportReport = async () => download("sentorder-report.html", await ask("inspect/report", trace()));

  function setState(state = finished.length ? "done" : "empty") {
    root.dataset.state = state;
    activity.hidden = state !== "running";
    for (const control of exports) control.disabled = !finished.length;
  }

  /** A run that did not finish gives way to the one before it. */
  function stop(state) {
    search?.abort();
    const place = views.runs.findIndex((run) => !run.isFinished);
    if (finished[place]) showFinished(place);
    if (finished[place] && !place) setup.open = true;
    setState(state);
  }

  function showFinished(from = 0) {
    views.clear(from);
    finished.forEach((saved, place) => place >= from && views.show(place, saved));
  }

  function snapshot() {
    const isOpen = setup.open || root.dataset.state === "running";
    return { form: passage.snapshot(), edits: whatIf.snapshot(), runs: finished, isOpen };
  }

  function restore({ form, edits, runs, isOpen }) {
    search?.abort();
    finished = runs;
    passage.restore(form);
    showFinished();
    whatIf.restore(edits);
    setup.open = isOpen || !runs.length;
    setState();
  }

  function load(given) {
    if (passage.isTyped() || whatIf.snapshot()) offerUndo("What you had entered was replaced.", snapshot, restore);
    whatIf.restore(null);
    passage.load(given);
  }

  /** Runs `action`, and shows what goes wrong just below `near`. */
  async function attempt(action, near = setup) {
    failure.hidden = true;
    try {
      await action();
    } catch (error) {
      near.after(showMessage(failure, error.message));
      failure.scrollIntoView({ block: "nearest" });
    }
  }

  async function follow(place, request, signal) {
    let saved;
    for await (const event of jsonLines(await ask("inspect/run", request, { signal }))) {
      if (signal.aborted || event.done) return;
      if (event.problem) throw new Error(event.problem);
      if (event.progress) {
        progress.textContent = event.progress;
        continue;
      }
      if (event.started) {
        saved = { ...event.started, trace: { steps: [] } };
        if (!place && whatIf.snapshot() && !whatIf.hasEditsFor(saved.items)) {
          offerUndo("The new passage replaced your what-if.", snapshot, restore);
          whatIf.restore(null);
        }
        views.clear(place);
        setup.open = false;
      }
      if (event.step) {
        const before = event.step.candidates[0].prefix.length - 1; // a search starts again if the GPU fails
        saved = { ...saved, trace: { steps: [...saved.trace.steps.slice(0, before), event.step] } };
      }
      if (event.finished) saved = { ...event.finished, items: saved.items, trace: saved.trace };
      if (event.finished) finished = [...finished.slice(0, place), saved];
      views.show(place, saved);
      setState("running");
    }
    throw new Error("The search broke off. Check that the app is still running, and try again.");
  }

  function run(place, request) {
    stop();
    const { signal } = (search = new AbortController());
    progress.textContent = "Starting";
    setState("running");
    const finish = () => signal.aborted || setState();
    const fail = (error) => {
      if (signal.aborted) return;
      stop("failed");
      throw error;
    };
    attempt(() => follow(place, request, signal).then(finish, fail), place ? whatIf.root : setup);
  }

  async function openTrace(file) {
    const { runs } = await askJson("inspect/trace", file, { headers: { "Content-Type": "application/json" } });
    load(prepared(runs[0]));
    restore({ ...snapshot(), runs, isOpen: false });
  }

  function runHandedOver() {
    const given = takeHandOver("inspect");
    if (!given) return;
    const { items, labels, doubts, truth, options } = given;
    load({ items, labels, doubts, truth, options: options ?? {} });
    run(0, { items, labels, doubts, truth, options });
  }

  const title = h("div", h("h1", "Inspect a search"), h("p", "Watch the beam, and see why an order went wrong."));
  const openButton = button("Open trace…", () => picker.click());
  root.append(h("header", title, actions(openButton, exports, picker)), setup, failure, views.root, activity);
  setState();
  const kept = () => ({ ...snapshot(), runs: JSON.stringify(finished).length < MAX_KEPT_RUNS ? finished : [] });
  keepInTab("inspect", kept, restore);
  attempt(runHandedOver);
}

export default function mount(root) {
  const fail = (error) => root.append(problem(error.message));
  return askJson("inspect/choices").then((choices) => inspector(root, choices), fail);
}
