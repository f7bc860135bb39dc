// The frame: which collection, which tab.

import { fill, h, keepingFocus } from "../../../static/dom.js";
import { select } from "../../../static/fields.js";
import { plural, whole } from "../../../static/format.js";
import { actionButton, address } from "../../../static/panels.js";
import { actions, announcer, problem } from "../../../static/widgets.js";
import { call } from "./client.js";
import { exportPanel } from "./export.js";
import { importPanel } from "./import.js";
import { currentPlace, followPlace, go } from "./place.js";
import { progressPanel } from "./progress.js";
import { settingsPanel } from "./settings.js";
import { tasksPanel } from "./tasks.js";

const TABS = {
  progress: ["Progress", progressPanel],
  tasks: ["Tasks", tasksPanel],
  import: ["Import", importPanel],
  export: ["Export", exportPanel],
  settings: ["Settings", settingsPanel],
};
const TOP_OF_TAB = { task: null, view: null, search: null, where: null, page: null };

const header = h("header", h("h1", "Review"));
const tabs = h("nav", { "aria-label": "Sections" });
const notice = h("p.notice", { role: "status" });
const panel = h("div.panel", { tabindex: -1 });
let drawings = 0;

async function draw(message = "") {
  const turn = ++drawings;
  const place = currentPlace();
  panel.ariaBusy = "true";
  try {
    const listing = await call("GET", "collections");
    const { collections } = listing;
    const chosen =
      collections.find(({ id }) => id === Number(place.collection)) ??
      collections.findLast((c) => !c.paused) ??
      collections[0];
    const brief = ["tasks", "import", "export"].includes(place.tab);
    const report = chosen && place.tab !== "new" && (await call("GET", `collections/${chosen.id}?brief=${brief}`));
    const tab = report ? (place.tab in TABS ? place.tab : "progress") : place.tab === "new" ? "settings" : "import";
    const build = async () => TABS[tab][1]({ report: report || null, place, listing });
    const content = await build().catch((error) => problem(error.message));
    if (turn !== drawings) return;
    if (report) history.replaceState(null, "", address({ ...place, collection: chosen.id }));
    const redraw = () => {
      drawHeader(collections, report?.collection);
      fill(tabs, report && Object.entries(TABS).map(([name, [label]]) => tabLink(name, label, tab, report)));
      fill(panel, content);
    };
    keepingFocus(panel.parentNode, redraw, () => panel);
  } catch (error) {
    if (turn !== drawings) return;
    fill(panel, problem(error.message), actions(actionButton("Try again", () => draw())));
  }
  panel.ariaBusy = "false";
  notice.textContent = message;
  if (notice.getBoundingClientRect().top < 0) panel.parentNode.scrollIntoView();
}

function drawHeader(collections, current) {
  const options = collections.map(({ id, name, tasks }) => [id, `${name} (${plural(tasks, "task")})`]);
  const onchange = () => go({ collection: chooser.value, ...TOP_OF_TAB, ...(!current && { tab: null }) });
  if (!current && options.length) options.unshift(["", "Choose a collection"]);
  const chooser = select(options, current?.id, { id: "collection", "aria-label": "Collection", onchange });
  const add = actionButton("New collection", () => go({ tab: "new", ...TOP_OF_TAB }));
  fill(header, header.firstChild, options.length > 0 && chooser, add);
}

function tabLink(name, label, current, { collection, disputed }) {
  const href = address({ collection: collection.id, tab: name });
  const badge = name === "tasks" && disputed > 0 && h("span.tag.disputed", `${whole(disputed)} disputed`);
  return h("a", { href, id: `tab-${name}`, "aria-current": name === current && "page" }, label, badge);
}

export default function mount(root) {
  root.classList.add("panels");
  root.append(header, tabs, notice, panel, announcer);
  followPlace(draw);
}
