// The frame: the start form, the bar with progress, Undo and Save, and the history of decisions.

let draft = null;
let savedOrders = null;
let openings = 0;
const past = []; // earlier drafts, each with the passage that was then changed

const checker = new Checker(() => draft, draw);
const start = startForm(openDraft);
const sections = h("input", { type: "checkbox", onchange: () => draft && checkAll() });
const problem = h("p", { class: "problem", role: "alert", hidden: true });
const notes = h("div");
const announcer = h("p", { class: "unseen", role: "status" });
const title = h("strong", { class: "title" });
const summary = h("span", { class: "summary" });
const progress = h("progress", { "aria-label": "Checked so far" });
const pause = button("Cancel", () => (checker.isBusy ? (checker.cancel(), draw()) : checkAll()));
const next = button("Next proposal", goToNext, { class: "small next" });
const undo = button("Undo", stepBack);
const copy = button("Copy", reporting(copyText));
const save = button("Save a copy", reporting(download), { class: "primary" });
const another = button("Edit text", reporting(showStart));
const bar = h(
  "div",
  { class: "bar", tabindex: -1 },
  h("div", { class: "status" }, title, summary, progress, pause, next),
  h("div", { class: "actions" }, undo, another, copy, save),
);
const workspace = h("section", { hidden: true }, bar, problem, notes, sheet);
const root = mount("draft", () => {});

const announce = (message) => (announcer.textContent = message);
const checksSections = () => sections.checked || draft.view.needs_paragraph_order;
const isUnsaved = () => draft && draft.orders !== draft.original && draft.orders !== savedOrders;
const isCheckable = (id) => draft.orders[id].length > 1 && (checksSections() || !draft.isSection(id));
const checkable = () => [...draft.orders.keys()].filter(isCheckable);

function complain(message) {
  Object.assign(problem, { textContent: message, hidden: !message });
  (start.node.hidden ? bar : start.node).after(problem);
  if (message) problem.scrollIntoView({ block: "center" });
}

function reporting(action) {
  return async (...values) => {
    complain("");
    await action(...values).catch((error) => complain(error.message));
  };
}

function openDraft(file, name) {
  const turn = ++openings;
  return reporting(async () => {
    if (file.size > MAX_FILE_MB * 1e6) throw new Error(`${name} is larger than the limit of ${MAX_FILE_MB} MB.`);
    start.node.ariaBusy = "true";
    const opened = await Draft.open(file, name).finally(() => (start.node.ariaBusy = "false"));
    if (turn !== openings) return;
    if (draft) past.push({ draft });
    switchTo(opened);
    bar.focus();
  })();
}

function switchTo(other) {
  [draft, adding] = [other, null];
  start.node.hidden = true;
  workspace.hidden = false;
  fill(notes, draft.view.notes.map((note) => h("p", { class: "note" }, note)));
  checkAll();
}

function checkAll() {
  complain("");
  checker.cancel();
  checker.check(checkable());
  draw();
}

/** Take up a changed draft, and check again the passage that changed. */
function change(changed, id, message) {
  draft = changed;
  if (adding?.id === id) adding.forget();
  const section = draft.sectionOf(id);
  checker.check([id, ...(section < 0 ? [] : [section])].filter(isCheckable));
  draw();
  announce(message);
}

function decide(changed, id, message) {
  past.push({ draft, id, message });
  change(changed, id, message);
}

function stepBack() {
  const last = past.pop();
  if (!last) return;
  if (last.id === undefined) return switchTo(last.draft);
  change(last.draft, last.id, `Undone. ${last.message}`);
  const row = sheet.querySelector(`[data-passage="${last.id}"]`) ?? rows.get(last.id)?.node;
  row?.scrollIntoView({ block: "nearest" });
}

function draw() {
  const focused = sheet.contains(document.activeElement) && document.activeElement;
  const [focusedRow] = [...rows].find(([, { node }]) => focused && node.contains(focused)) ?? [];
  drawSheet();
  drawBar();
  if (focused && document.activeElement !== focused) {
    (focused.isConnected ? focused : (rows.get(focusedRow)?.node ?? bar)).focus({ preventScroll: true });
  }
}

function drawBar() {
  const ids = checkable();
  const done = ids.filter((id) => checker.answer(id));
  const doubtful = done.filter((id) => draft.openMoves(id, checker.answer(id)).length).length;
  const failed = done.filter((id) => checker.answer(id).problem).length;
  const isFinished = done.length === ids.length;
  const facts = [
    !isFinished && `${checker.isBusy ? "Checked" : "Stopped after"} ${done.length} of ${ids.length}`,
    doubtful ? `${plural(doubtful, "place")} to look at` : isFinished && failed < ids.length && "Nothing to move",
    failed && `${failed} not checked`,
    draft.changes.length && `${plural(draft.changes.length, "change")}${isUnsaved() ? ", not saved" : " saved"}`,
  ];
  title.textContent = draft.name || "Your text";
  summary.textContent = facts.filter(Boolean).join(" · ");
  if (!checker.isBusy && !progress.hidden) announce(summary.textContent);
  Object.assign(progress, { max: ids.length || 1, value: done.length, hidden: !checker.isBusy });
  Object.assign(pause, { textContent: checker.isBusy ? "Cancel" : "Continue", hidden: isFinished });
  another.textContent = draft.name ? "Open another" : "Edit text";
  next.ariaDisabled = !doubtful;
  undo.ariaDisabled = !past.length;
  if (checker.failure && problem.textContent !== checker.failure) complain(checker.failure);
}

let lastVisited = null;

function goToNext() {
  const all = [...sheet.querySelectorAll(".proposals")];
  const isAhead = (node) => lastVisited.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
  lastVisited = (lastVisited?.isConnected && all.find(isAhead)) || all[0];
  lastVisited?.querySelector("button").focus({ preventScroll: true });
  lastVisited?.closest(".line").scrollIntoView({ block: "center" });
}

async function showStart() {
  if (!draft.name) start.box.value = await (await draft.saved(true)).text();
  start.node.hidden = false;
  start.box.focus();
}

async function copyText() {
  const { orders } = draft;
  const text = await (await draft.saved(true)).text();
  if (!navigator.clipboard) throw new Error("This browser lets only a secure page copy. Use Save a copy.");
  await navigator.clipboard.writeText(text);
  if (!draft.name) savedOrders = orders;
  drawBar();
  announce((copy.textContent = "Copied"));
  setTimeout(() => (copy.textContent = "Copy"), 1500);
}

async function download() {
  const { name, view, orders } = draft;
  const href = URL.createObjectURL(await (await draft.saved()).blob());
  const [, stem, ending = `.${view.format}`] = (name || "draft").match(/^(.+?)(\.\w+)?$/s);
  h("a", { href, download: `${stem} (checked)${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  savedOrders = orders;
  drawBar();
}

addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey;
  if (isUndo && !event.target.matches("textarea")) stepBack();
});
root.append(
  h(
    "header",
    {},
    h("h1", {}, "Check my draft"),
    h("p", {}, "Finds sentences that seem out of place. Nothing moves unless you accept it."),
    h("label", { class: "option" }, sections, "Check the order of the paragraphs too"),
  ),
  start.node,
  workspace,
  announcer,
);
