// The page: it asks the server for runs, and hands them to the viewer.

import { h, showMessage } from "../../../static/dom.js";
import { download, filePicker } from "../../../static/files.js";
import { takeHandOver } from "../../../static/hand_over.js";
import { ask, askJson, jsonLines } from "../../../static/requests.js";
import { actions, button, fold, problem } from "../../../static/widgets.js";
import { passageForm } from "./passage_form.js";
import { viewer } from "./viewer.js";
import { whatIfForm } from "./what_if_form.js";

function inspector(root, choices) {
  let search = null; // the AbortController of the search that is running
  const whatIf = whatIfForm(choices, (request) => run(1, request));
  const views = viewer(whatIf);
  const passage = passageForm(choices, (request) => run(0, request));
  const setup = fold({ class: "card setup", open: true }, "Passage and options", passage.root);
  const progress = h("span", { role: "status" });
  const failure = problem();
  const activity = h("div.activity", { hidden: true }, progress, button("Stop", stop));
  const picker = filePicker((file) => attempt(() => openTrace(file)), ".json,application/json");
  const exports = [
    button("Save trace", () => download("sentorder-trace.json", JSON.stringify(trace()), "application/json")),
    button("Export report", () => attempt(exportReport)),
  ];

  const finished = () => views.runs.filter((run) => run.isFinished);
  const trace = () => ({ format: choices.format, runs: finished().map((run) => run.saved) });
  const exportReport = async () => download("sentorder-report.html", await ask("inspect/report", trace()));

  function setState(state = finished().length ? "done" : "empty") {
    root.dataset.state = state;
    activity.hidden = state !== "running";
    for (const control of exports) control.disabled = !finished().length;
  }

  function stop() {
    search?.abort();
    setState();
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
        views.clear(place);
        setup.open = false;
      }
      if (event.step) {
        const before = event.step.candidates[0].prefix.length - 1; // a search starts again if the GPU fails
        saved = { ...saved, trace: { steps: [...saved.trace.steps.slice(0, before), event.step] } };
      }
      if (event.finished) saved = { ...event.finished, items: saved.items, trace: saved.trace };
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
    const finish = (state) => signal.aborted || setState(state);
    const fail = (error) => {
      finish("failed");
      if (!signal.aborted) throw error;
    };
    attempt(() => follow(place, request, signal).then(() => finish(), fail), place ? whatIf.root : setup);
  }

  async function openTrace(file) {
    const { runs } = await askJson("inspect/trace", file, { headers: { "Content-Type": "application/json" } });
    stop();
    views.clear();
    runs.forEach((saved, place) => views.show(place, saved));
    passage.load(views.runs[0]);
    setup.open = false;
    setState();
  }

  function runHandedOver() {
    const given = takeHandOver("inspect");
    if (!given) return;
    const { items, labels, truth, options } = given;
    passage.load({ items, labels, truth, options: options ?? {} });
    run(0, { items, labels, truth, options });
  }

  const title = h("div", h("h1", "Inspect a search"), h("p", "Watch the beam, and see why an order went wrong."));
  const openButton = button("Open trace…", () => picker.click());
  root.append(h("header", title, actions(openButton, exports, picker)), setup, failure, views.root, activity);
  setState();
  attempt(runHandedOver);
}

export default function mount(root) {
  const fail = (error) => root.append(problem(error.message));
  return askJson("inspect/choices").then((choices) => inspector(root, choices), fail);
}
