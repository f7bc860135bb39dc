// What the practice page and the test page share: their phrases, and lists in which given sentences stay put.

import { makeSortable } from "../../../web/static/sortable.js";

const phrases = JSON.parse(document.body.dataset.say);

export const say = (name, values) => phrases[name].replace(/{(\w+)}/g, (_, blank) => values[blank]);
export const isGiven = (row) => row.classList.contains("given");
export const sections = [...document.querySelectorAll("section")];

export function makeMovable(list, onMove) {
  const start = [...list.children];
  const given = start.filter(isGiven);
  const placeOf = (row) => [...list.children].indexOf(row);

  const shift = makeSortable(list, (row) => {
    given.forEach((fixed) => fixed.remove());
    given.forEach((fixed) => list.insertBefore(fixed, list.children[start.indexOf(fixed)] ?? null));
    document.getElementById("moved").textContent = say("moved", { number: placeOf(row) + 1, count: start.length });
    onMove();
  });

  /** To the next place that is not given. */
  function step(row, direction) {
    const from = placeOf(row);
    let to = from + direction;
    while (list.children[to] && isGiven(list.children[to])) to += direction;
    if (list.children[to]) shift(row, to - from);
  }

  given.forEach((row) => row.addEventListener("pointerdown", (event) => event.stopPropagation()));
  for (const row of start.filter((one) => !isGiven(one))) {
    row.querySelectorAll("button").forEach((arrow) => (arrow.onclick = () => step(row, Number(arrow.value))));
    row.addEventListener("keydown", (event) => {
      const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      event.stopPropagation();
      step(row, direction);
    });
  }
}
