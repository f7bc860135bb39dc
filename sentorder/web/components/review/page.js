// The frame: which collection, which tab. The address holds the place, so that reloading and Back work.

const TABS = {
  progress: ["Progress", progressPanel],
  tasks: ["Tasks", tasksPanel],
  import: ["Import", importPanel],
  export: ["Export", exportPanel],
  settings: ["Settings", settingsPanel],
};
const TOP_OF_TAB = { task: null, view: null, search: null, page: null };

const header = h("header", {}, h("h1", {}, "Review"));
const tabs = h("nav", { "aria-label": "Sections" });
const notice = h("p", { class: "notice", role: "status" });
const announcer = h("p", { class: "unseen", role: "status" });
const panel = h("div", { class: "panel", tabindex: -1 });
const root = mount("review", () => {});
const announce = (message) => (announcer.textContent = message);
const currentPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
let listing; // the collections, and what the server says of itself
let drawings = 0;

function go(changes, message) {
  const target = address({ ...currentPlace(), ...changes });
  if (target !== location.href) history.pushState(null, "", target);
  return draw(message);
}

async function draw(message = "") {
  const turn = ++drawings;
  const place = currentPlace();
  panel.ariaBusy = "true";
  try {
    listing = await call("GET", "collections");
    const { collections } = listing;
    const chosen =
      collections.find(({ id }) => id === Number(place.collection)) ??
      collections.findLast((c) => !c.paused) ??
      collections[0];
    const brief = ["tasks", "import", "export"].includes(place.tab);
    const report = chosen && place.tab !== "new" && (await call("GET", `collections/${chosen.id}?brief=${brief}`));
    const tab = report ? (place.tab in TABS ? place.tab : "progress") : place.tab === "new" ? "settings" : "import";
    const content = await (async () => TABS[tab][1]({ report: report || null, place }))().catch((error) =>
      problem(error.message),
    );
    if (turn !== drawings) return;
    if (report) history.replaceState(null, "", address({ ...place, collection: chosen.id }));
    keepingFocus(() => {
      drawHeader(report?.collection);
      fill(tabs, report && Object.entries(TABS).map(([name, [label]]) => tabLink(name, label, tab, report)));
      fill(panel, content);
    });
  } catch (error) {
    if (turn !== drawings) return;
    fill(panel, problem(error.message), actions(button("Try again", () => draw())));
  }
  panel.ariaBusy = "false";
  notice.textContent = message;
  if (notice.getBoundingClientRect().top < 0) root.scrollIntoView();
}

/** A control with an id gets the focus back. After any other, the panel's top does. */
function keepingFocus(redraw) {
  const focused = root.contains(document.activeElement) && document.activeElement;
  redraw();
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? panel).focus({ preventScroll: true });
}

function drawHeader(current) {
  const options = listing.collections.map(({ id, name, tasks }) => [id, `${name} (${counted(tasks, "task")})`]);
  const chooser = select(current ? options : [["", "Choose a collection"], ...options], current?.id, () =>
    go({ collection: chooser.value, ...TOP_OF_TAB, ...(!current && { tab: null }) }),
  );
  Object.assign(chooser, { id: "collection", ariaLabel: "Collection" });
  const add = button("New collection", () => go({ tab: "new", ...TOP_OF_TAB }));
  fill(header, header.firstChild, options.length > 0 && chooser, add);
}

function tabLink(name, label, current, { collection, disputed }) {
  const href = address({ collection: collection.id, tab: name });
  const badge =
    name === "tasks" && disputed > 0 && h("span", { class: "tag disputed" }, `${number(disputed)} disputed`);
  return h("a", { href, id: `tab-${name}`, "aria-current": name === current && "page" }, label, badge);
}

root.append(header, tabs, notice, panel, announcer);
addEventListener("popstate", () => draw());
draw();
