// The views of a run, and the one selection that they share. The page and the report both use it.

import { h } from "../../../static/dom.js";
import { leadsTo, namesOf } from "../../../static/sentences.js";
import { announce, announcer, button } from "../../../static/widgets.js";
import { comparisonView, RUN_TITLES } from "./comparison.js";
import { coverView } from "./cover_graph.js";
import { player } from "./player.js";
import { arrangement, preferencesView } from "./preferences.js";
import { fateOf, isOwn, isTrue, isWinner, keyOf, prepared } from "./runs.js";
import { selectionCard } from "./selection.js";
import { leadingNodes, RUNNERS_UP, stepsView } from "./steps.js";
import { tooltip } from "./tooltip.js";
import { treeView } from "./tree.js";
import { verdictCard } from "./verdict.js";

const GRAPH = "CoVer’s graph";

/** A slot whose `draw(view)` runs again only when something in `dependencies(view)` has changed. */
function slot(draw, dependencies) {
  const root = h("div");
  let drawnFor = [];
  function update(view) {
    const current = dependencies(view);
    if (current.some((value, index) => value !== drawnFor[index])) root.replaceChildren(draw(view) || "");
    drawnFor = current;
  }
  return { root, update };
}

/** Scrolls the box around `shape`, so that it can be seen. The page stays where it is. */
function reveal(shape) {
  const box = shape?.closest(".scroll");
  if (!box) return;
  const [inner, outer] = [shape, box].map((node) => node.getBoundingClientRect());
  if (inner.left < outer.left || inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 2;
  if (inner.top < outer.top || inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 2;
}

/** `whatIf`, where there is a server to run it, is {root, update(view)}. */
export function viewer(whatIf) {
  const runs = [];
  let [shown, step, tab] = [0, 0, "Steps"];
  let anchor = null; // the prefix that the user chose. Stepping follows its line
  let hasMoved = false; // until then, the newest step is shown

  const isBelowTheCut = ({ run, step, selected }) => !leadingNodes(run, run.steps[step], RUNNERS_UP).includes(selected);
  const panels = {
    Steps: [
      slot(stepsView, (view) => [
        view.run.steps[view.step],
        view.run.isFinished,
        isBelowTheCut(view) && !rowOf(view.selected) && {},
      ]),
    ],
    "Search tree": [slot(treeView, ({ run }) => [run])],
    [GRAPH]: [slot(coverView, ({ run, selected }) => [run, selected])],
    Preferences: [slot(preferencesView, (view) => [view.run, keyOf(arrangement(view))])],
    "What if": [whatIf, slot(comparisonView, ({ runs, step }) => [runs[0], runs[1], step])].filter(Boolean),
  };
  const verdict = slot(
    ({ run }) => run.isFinished && verdictCard(run),
    ({ run }) => [run],
  );
  const selection = slot(selectionCard, ({ run, selected }) => [run, selected]);
  const controls = player((to) => ((hasMoved = true), (step = to), draw()));
  const tabs = Object.keys(panels).map((title) => h("button", { role: "tab", onclick: () => open(title) }, title));
  const switches = RUN_TITLES.map((title, place) =>
    button(title, () => ((shown = place), draw()), { "aria-label": `Show run: ${title}` }),
  );
  const switcher = h("div.switcher", h("span.hint", "The views show"), switches);
  const panel = h("div", { role: "tabpanel" });
  const tabList = h("div", { role: "tablist", "aria-label": "Views" }, tabs);
  const root = h(
    "div.viewer",
    { hidden: true },
    switcher,
    verdict.root,
    h("div.workbench", h("div.card", controls.root, tabList, panel), selection.root),
    announcer,
  );
  root.append(tooltip(root));

  const rowOf = (node) => panel.querySelector(`tr[data-prefix="${node.key}"]`);

  function selectedIn(run) {
    const nodes = run.steps[step];
    const line = anchor ?? run.winner?.prefix;
    if (!line) return nodes[0];
    if (line.length > step) return nodes.find((node) => leadsTo(node.prefix, line)) ?? nodes[0];
    const onward = nodes.filter((node) => leadsTo(line, node.prefix));
    return (
      onward.find((node) => isWinner(run, node)) ?? onward.find((node) => isTrue(run, node)) ?? onward[0] ?? nodes[0]
    );
  }

  function draw() {
    const run = runs[shown];
    root.hidden = !run?.steps.length;
    if (root.hidden) return;
    step = Math.min(step, run.steps.length - 1);
    const hasNoGraph = run.options.verify && isOwn(run.options.verifier);
    if (hasNoGraph && tab === GRAPH) tab = "Steps";
    const view = { runs, run, step, selected: selectedIn(run) };
    const hadFocus = panel.contains(document.activeElement);
    for (const part of [verdict, selection, ...panels[tab]]) part.update(view);
    if (panel.firstChild !== panels[tab][0].root) panel.replaceChildren(...panels[tab].map((part) => part.root));
    controls.update(run, step);
    panel.ariaLabel = root.dataset.tab = tab;
    for (const each of tabs) {
      const isOpen = each.textContent === tab;
      Object.assign(each, { ariaSelected: isOpen, tabIndex: isOpen ? 0 : -1 });
    }
    tabs.find((each) => each.textContent === GRAPH).hidden = hasNoGraph;
    tabs.at(-1).hidden = !whatIf && runs.length < 2;
    switcher.hidden = !runs[1]?.steps.length;
    switches.forEach((each, place) => (each.ariaPressed = place === shown));
    mark(view);
    if (hadFocus && !panel.contains(document.activeElement))
      rowOf(view.selected)?.querySelector("button").focus({ preventScroll: true });
  }

  function mark({ run, selected }) {
    for (const shape of root.querySelectorAll("[data-prefix]"))
      shape.classList.toggle("selected", shape.dataset.prefix === selected.key);
    for (const shape of panel.querySelectorAll("[data-path]"))
      shape.classList.toggle("selected", `${selected.key} `.startsWith(`${shape.dataset.path} `));
    reveal(panel.querySelector(".node.selected"));
    reveal(selection.root.querySelector(".newest"));
    if (hasMoved) announce(`Step ${step + 1}: ${namesOf(run, selected.prefix)}, ${fateOf(run, selected)}`);
  }

  function open(title) {
    tab = title;
    draw();
  }

  function select(key) {
    controls.stop();
    anchor = key.split(" ").map(Number);
    [step, hasMoved] = [anchor.length - 1, true];
    draw();
  }

  /** Selects the candidate above or below, as the open view draws them. */
  function selectNeighbour(by) {
    const shapes = [...panel.querySelectorAll("[data-prefix]")].filter(
      (shape) => shape.dataset.prefix.split(" ").length === step + 1,
    );
    const next = shapes[shapes.findIndex((shape) => shape.matches(".selected")) + by];
    if (next) select(next.dataset.prefix);
    next?.querySelector("button")?.focus();
  }

  root.addEventListener("click", ({ target }) => {
    const chosen = target.closest("[data-prefix]");
    if (chosen) select(chosen.dataset.prefix);
  });
  root.addEventListener("pointerover", ({ target }) => {
    const item = target.closest("svg [data-item]")?.dataset.item;
    for (const line of selection.root.querySelectorAll("li"))
      line.classList.toggle("pointed", line.dataset.item === item);
  });
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const isTaken = event.altKey || event.ctrlKey || event.metaKey || target.matches("input, textarea, select");
    if (root.hidden || isTaken) return;
    const [sideways, down] = [{ ArrowLeft: -1, ArrowRight: 1 }[key], { ArrowUp: -1, ArrowDown: 1 }[key]];
    if (sideways && tabList.contains(target)) {
      const offered = tabs.filter((each) => !each.hidden);
      const next = offered.at((offered.indexOf(target) + sideways) % offered.length);
      open(next.textContent);
      next.focus();
    } else if (sideways) controls.move(sideways);
    else if (down && panel.contains(target) && panel.querySelector("[data-prefix]")) selectNeighbour(down);
    else return;
    event.preventDefault();
  });

  /** Shows a run, finished or not, as the original (0) or the what-if (1). */
  function show(place, saved) {
    const run = (runs[place] = prepared(saved));
    if (!runs[shown].steps.length) shown = 0;
    if (place === shown && !hasMoved) {
      const lostAt = run.diagnosis?.step;
      [step, anchor] = lostAt ? [lostAt - 1, run.truth] : [Math.max(0, run.steps.length - 1), null];
    }
    draw();
  }

  /** Forgets the runs from `place` on. */
  function clear(place = 0) {
    controls.stop();
    runs.length = place;
    shown = 0;
    if (place === 0) [hasMoved, tab] = [false, "Steps"];
    draw();
  }

  return { root, runs, show, clear };
}
