// The tab's history keeps the work through a reload. Until it is finished, the browser's storage keeps it too, in case
// the tab is closed. After that it leaves no trace for the next pupil at the same computer.

import { handInCode } from "./hand_in_code.js";
import { makeMovable, say, sections } from "./screen.js";

const form = document.querySelector("form");
const handIn = document.getElementById("hand-in");
const code = handIn.querySelector("textarea");
const test = JSON.parse(form.dataset.test);
const lists = sections.map((section) => section.querySelector("ol"));
const shownAs = (row) => Number(row.dataset.shown);
const sizes = lists.map((list) => list.children.length);
const key = `sentorder.test.${test.id}.${[...document.querySelectorAll(".given")].map(shownAs)}`;

/** Some phones deny storage to a page that was opened from a message. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const work = history.state?.[key] ??
  withStorage((storage) => JSON.parse(storage.getItem(key))) ?? { name: "", orders: lists.map(() => null) };

function keep(changes) {
  Object.assign(work, changes);
  withStorage((storage) => (work.isFinished ? storage.removeItem(key) : storage.setItem(key, JSON.stringify(work))));
  history.replaceState({ [key]: work }, "");
}

function show() {
  [document.getElementById("work").hidden, handIn.hidden] = [Boolean(work.isFinished), !work.isFinished];
  const skipped = sections.filter((_, index) => !work.orders[index]).map((one) => one.getAttribute("aria-label"));
  document.getElementById("unanswered").textContent = skipped.length
    ? say("unanswered", { list: skipped.join("; ") })
    : "";
  handIn.querySelector("[role=status]").textContent = "";
  code.value = `${work.name.trim()}: ${handInCode(test, work.orders, sizes)}`;
  code.rows = Math.ceil(code.value.length / 20);
}

lists.forEach((list, index) => {
  const rows = [...list.children];
  list.append(...(work.orders[index] ?? []).map((shown) => rows.find((row) => shownAs(row) === shown)));
  makeMovable(list, () => ((work.orders[index] = [...list.children].map(shownAs)), keep()));
});
form.pupil.value = work.name;
form.pupil.oninput = () => keep({ name: form.pupil.value });
form.onsubmit = (event) => {
  event.preventDefault();
  keep({ isFinished: true });
  show();
  scrollTo(0, 0);
  document.getElementById("copy").focus();
};
document.getElementById("change").onclick = () => (keep({ isFinished: false }), show());
document.getElementById("copy").onclick = () => {
  code.select();
  // navigator.clipboard is missing where a phone opens the file from a message.
  if (document.execCommand("copy")) handIn.querySelector("[role=status]").textContent = say("copied");
};
document.getElementById("save").onclick = () => {
  const href = URL.createObjectURL(new Blob([`${code.value}\n`], { type: "text/plain;charset=utf-8" }));
  const download = `${work.name.trim()} - ${document.title.slice(0, 60)}.txt`;
  Object.assign(document.createElement("a"), { href, download }).click();
};
show();
