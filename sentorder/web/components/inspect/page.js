// The page: it asks the server for runs, and hands them to the viewer.

const HAND_OVER = "sentorder.inspect"; // other pages leave a passage here, since users' text never goes in a URL

function inspector(root, choices) {
  let search = null; // the AbortController of the search that is running
  const whatIf = whatIfForm(choices, (request) => run(1, request));
  const views = viewer(whatIf);
  const passage = passageForm(choices, (request) => run(0, request));
  const setup = h(
    "details",
    { class: "card setup", open: true },
    h("summary", {}, "Passage and options"),
    passage.root,
  );
  const progress = h("span", { role: "status" });
  const problem = h("p", { class: "problem", role: "alert", hidden: true });
  const activity = h(
    "div",
    { class: "activity", hidden: true },
    progress,
    smallButton("Stop", () => stop()),
  );
  const picker = h("input", {
    type: "file",
    accept: ".json,application/json",
    hidden: true,
    onchange: () => attempt(openTrace),
  });
  const exports = [
    smallButton("Save trace", () => download("sentorder-trace.json", traceFile(), "application/json")),
    smallButton("Export report", () => attempt(exportReport)),
  ];

  const finished = () => views.runs.filter((run) => run.isFinished);
  const traceFile = () => JSON.stringify({ format: choices.format, runs: finished().map((run) => run.saved) });

  function setState(state = finished().length ? "done" : "empty") {
    root.dataset.state = state;
    activity.hidden = state !== "running";
    for (const button of exports) button.disabled = !finished().length;
  }

  function stop() {
    search?.abort();
    setState();
  }

  /** Runs `action`, and shows what goes wrong just below `near`. */
  async function attempt(action, near = setup) {
    problem.hidden = true;
    try {
      await action();
    } catch (error) {
      problem.textContent = error.message;
      problem.hidden = false;
      near.after(problem);
      problem.scrollIntoView({ block: "nearest" });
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
      if (event.step) saved = { ...saved, trace: { steps: [...saved.trace.steps, event.step] } };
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

  async function openTrace() {
    const [file] = picker.files;
    picker.value = "";
    const { runs } = await (await ask("inspect/trace", file)).json();
    stop();
    views.clear();
    runs.forEach((saved, place) => views.show(place, saved));
    passage.load(views.runs[0]);
    setup.open = false;
    setState();
  }

  async function exportReport() {
    download("sentorder-report.html", await (await ask("inspect/report", traceFile())).blob(), "text/html");
  }

  function takeHandOver() {
    const left = sessionStorage.getItem(HAND_OVER);
    if (!left) return;
    sessionStorage.removeItem(HAND_OVER);
    const { items, labels, truth, options } = JSON.parse(left);
    passage.load({ items, labels, truth, options: options ?? {} });
    run(0, { items, labels, truth, options });
  }

  const title = h(
    "div",
    {},
    h("h1", {}, "Inspect a search"),
    h("p", {}, "Watch the beam, and see why an order went wrong."),
  );
  const tools = h(
    "div",
    { class: "actions" },
    smallButton("Open trace…", () => picker.click()),
    exports,
    picker,
  );
  root.append(h("header", {}, title, tools), setup, problem, views.root, activity);
  setState();
  attempt(takeHandOver);
}

const page = mount("inspector", () => {});
ask("inspect/choices")
  .then(async (response) => inspector(page, await response.json()))
  .catch((error) => page.append(h("p", { class: "problem", role: "alert" }, error.message)));
