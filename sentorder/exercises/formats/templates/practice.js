// Sentences are compared by their text, so equal ones may swap.

import { makeSortable } from "../../../web/static/sortable.js";

const sections = [...document.querySelectorAll("section")];
const solved = new Set();
const textOf = (row) => row.querySelector(".text").textContent;
const isGiven = (row) => row.classList.contains("given");

function setUp(section) {
  const list = section.querySelector("ol");
  const verdict = section.querySelector(".verdict");
  const reveal = section.querySelector(".reveal");
  const rows = () => [...list.children];
  const start = rows();
  const answer = rows().sort((one, other) => one.dataset.place - other.dataset.place);
  const given = answer.filter(isGiven);
  const free = answer.filter((row) => !isGiven(row));

  function mark(row, state) {
    row.className = state;
    const sign = row.querySelector(".mark");
    sign.textContent = { right: "✓", wrong: "✗" }[state] ?? "";
    sign.setAttribute("role", state ? "img" : "none");
    sign.setAttribute("aria-label", state && `In the ${state} place`);
  }

  function say(message) {
    free.forEach((row) => mark(row, ""));
    verdict.textContent = message;
  }

  const shift = makeSortable(list, (row) => {
    given.forEach((fixed) => fixed.remove());
    given.forEach((fixed) => list.insertBefore(fixed, list.children[fixed.dataset.place] ?? null));
    say("");
    document.getElementById("moved").textContent = `Now number ${rows().indexOf(row) + 1} of ${start.length}`;
  });

  /** To the next place that is not given. */
  function step(row, direction) {
    const from = rows().indexOf(row);
    let to = from + direction;
    while (list.children[to] && isGiven(list.children[to])) to += direction;
    if (list.children[to]) shift(row, to - from);
  }

  function check() {
    const isRight = (row) => textOf(row) === textOf(answer[rows().indexOf(row)]);
    const right = free.filter(isRight).length;
    const isSolved = right === free.length;
    say(isSolved ? "Well done! That is the right order." : `${right} of ${free.length} in the right place. Try again.`);
    free.forEach((row) => mark(row, isRight(row) ? "right" : "wrong"));
    if (reveal) reveal.hidden = isSolved;
    if (isSolved) solved.add(section);
    if (sections.length > 1)
      document.getElementById("solved").textContent = `Solved: ${solved.size} of ${sections.length}`;
  }

  given.forEach((row) => row.addEventListener("pointerdown", (event) => event.stopPropagation()));
  for (const row of free) {
    row.querySelectorAll("button").forEach((arrow) => (arrow.onclick = () => step(row, Number(arrow.value))));
    row.addEventListener("keydown", (event) => {
      const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      event.stopPropagation();
      step(row, direction);
    });
  }
  section.querySelector(".check").onclick = check;
  section.querySelector(".again").onclick = () => (list.append(...start), say(""));
  if (reveal) reveal.onclick = () => (list.append(...answer), say("This is the right order."));
}

sections.forEach(setUp);
