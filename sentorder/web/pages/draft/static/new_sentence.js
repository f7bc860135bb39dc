// Asking where a new sentence fits in a paragraph.

import { fill, h } from "../../../static/dom.js";
import { askJson } from "../../../static/requests.js";
import { actions, button, hint, problem } from "../../../static/widgets.js";
import { choice, choices } from "./proposals.js";
import { decide, draft, work } from "./session.js";

const SHOWN_PLACES = 3;

/** `show(gap)` marks a place in the paragraph. */
export function newSentenceForm(id, show, close) {
  const oninput = () => ((work.newSentences[id] = box.value), forget());
  const box = h("textarea", { rows: 2, id: "new-sentence", required: true, oninput }, work.newSentences[id]);
  const answer = h("div", { "aria-live": "polite" });
  let turn = 0;

  function forget() {
    turn++;
    fill(answer);
    show(null);
  }

  function offer({ position, probability }, rank, sentence) {
    const size = draft.orders[id].length;
    const title = !position ? "At the start" : position === size ? "At the end" : `After sentence ${position}`;
    const insert = () => {
      delete work.newSentences[id];
      close();
      decide(draft.insert(id, position, sentence), id, `Added the sentence ${title.toLowerCase()}.`);
    };
    const best = probability >= 0.6 ? "The best place." : "The best place, but it is close.";
    const add = button("Add it here", insert, { class: rank ? "small" : "primary" });
    return choice({ title, detail: rank ? "Also possible." : best, show: () => show(position) }, add);
  }

  async function find(event) {
    event.preventDefault();
    forget();
    const [own, items] = [turn, draft.items(id)];
    const closed = [0, items.length].filter((_, end) => draft.keptEnds(id)[end]);
    fill(answer, hint("Looking…"));
    try {
      const { sentence, placements } = await askJson("place", { items, sentence: box.value });
      if (own !== turn) return;
      const open = placements.filter(({ position }) => !closed.includes(position));
      const best = open.filter(({ probability }, rank) => !rank || probability >= 0.05).slice(0, SHOWN_PLACES);
      fill(answer, choices(best.map((place, rank) => offer(place, rank, sentence))));
      show(best[0].position);
    } catch (error) {
      if (own === turn) fill(answer, problem(error.message));
    }
  }

  const node = h(
    "form.new-sentence",
    { onsubmit: find, onkeydown: (event) => event.key === "Escape" && close() },
    h("label", { for: box.id }, "New sentence"),
    box,
    actions(button("Where does it fit?", null, { type: "submit" }), button("Close", close)),
    answer,
  );
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    node.requestSubmit();
  });
  return { id, node, box, forget };
}
