// An answer is marked against the nearest right order. Sentences are compared by their text, so equal ones may swap.

import { isGiven, makeMovable, say, sections } from "./screen.js";

const solved = new Set();

function setUp(section) {
  const list = section.querySelector("ol");
  const verdict = section.querySelector(".verdict");
  const reveal = section.querySelector(".reveal");
  const rows = () => [...list.children];
  const start = rows();
  const answer = rows().sort((one, other) => one.dataset.place - other.dataset.place);
  const free = answer.filter((row) => !isGiven(row));
  const texts = new Map(start.map((row) => [row, row.querySelector(".text").textContent]));
  const orders = JSON.parse(verdict.dataset.orders).map((order) => order.map((place) => answer[place]));
  const notes = JSON.parse(verdict.dataset.notes);
  const isSame = (row, other) => texts.get(row) === texts.get(other);
  let hasSeenAnswer = false;

  function mark(row, state) {
    row.className = state;
    const sign = row.querySelector(".mark");
    sign.textContent = { right: "✓", wrong: "✗" }[state] ?? "";
    sign.setAttribute("role", state ? "img" : "none");
    sign.setAttribute("aria-label", state && say(state));
  }

  function tell(message) {
    free.forEach((row) => mark(row, ""));
    list.querySelectorAll(".note").forEach((note) => note.remove());
    verdict.textContent = message;
  }

  /** A note says how a sentence follows the one above it, so it shows only where the two stand together. */
  function explain() {
    for (const row of rows().slice(1)) {
      const isItsJoin = (_, join) => isSame(answer[join], row.previousElementSibling) && isSame(answer[join + 1], row);
      const textContent = notes.filter(isItsJoin).find(Boolean);
      const note = Object.assign(document.createElement("span"), { className: "note", dir: "auto", textContent });
      if (textContent) row.querySelector(".text").append(note);
    }
  }

  function check() {
    const placedBy = (order) => free.filter((row) => isSame(row, order[rows().indexOf(row)]));
    const right = orders.map(placedBy).reduce((most, placed) => (placed.length > most.length ? placed : most));
    const isRight = right.length === free.length;
    tell(
      say(isRight ? (hasSeenAnswer ? "seen" : "well_done") : "partly", { number: right.length, count: free.length }),
    );
    free.forEach((row) => mark(row, right.includes(row) ? "right" : "wrong"));
    explain();
    if (reveal) reveal.hidden = isRight;
    if (isRight && !hasSeenAnswer) solved.add(section);
    if (sections.length > 1)
      document.getElementById("solved").textContent = say("solved", { number: solved.size, count: sections.length });
  }

  function showAnswer() {
    hasSeenAnswer = true;
    list.append(...answer);
    tell(say("revealed"));
    explain();
  }

  makeMovable(list, () => tell(""));
  section.querySelector(".check").onclick = check;
  section.querySelector(".again").onclick = () => (list.append(...start), tell(""));
  if (reveal) reveal.onclick = showAnswer;
}

sections.forEach(setUp);
