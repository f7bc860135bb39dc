// The frame. The address holds the tab, so that reloading and Back work.

import { h } from "../../../static/dom.js";
import { address } from "../../../static/panels.js";
import { showWork } from "./changes.js";
import { gradingPanel } from "./grading.js";
import { makingPanel } from "./making.js";

const panels = { make: ["Make an exercise", makingPanel()], grade: ["Grade a class", gradingPanel()] };
const links = Object.entries(panels).map(([tab, [label]]) =>
  h("a", { href: address({ tab }), "data-tab": tab }, label),
);

function showTab() {
  const current = location.hash === "#tab=grade" ? "grade" : "make";
  for (const link of links) {
    const [, panel] = panels[link.dataset.tab];
    panel.hidden = link.dataset.tab !== current;
    link.ariaCurrent = panel.hidden ? null : "page";
    if (!panel.hidden) panel.onShow?.();
  }
}

export default function mount(root) {
  root.classList.add("panels");
  root.append(
    h("header", h("h1", "Exercises")),
    h("nav", { "aria-label": "Sections" }, links),
    ...Object.values(panels).map(([, panel]) => panel),
  );
  addEventListener("popstate", showTab);
  showWork();
  showTab();
}
