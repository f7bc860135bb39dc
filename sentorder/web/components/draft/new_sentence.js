// Asking where a new sentence fits in a paragraph.

const SHOWN_PLACES = 3;

/** `show(gap)` marks a place in the paragraph. */
function newSentenceForm(id, show, close) {
  const box = h("textarea", { rows: 2, id: "new-sentence" });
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
      close();
      decide(draft.insert(id, position, sentence), id, `Added the sentence ${title.toLowerCase()}.`);
    };
    const detail = rank ? "Also possible." : probability >= 0.6 ? "The best place." : "The best place, but it is close.";
    return choice(title, detail, () => show(position), button("Add it here", insert, { class: rank ? "small" : "primary" }));
  }

  async function find(event) {
    event.preventDefault();
    forget();
    const [own, { items, pins }] = [turn, draft.question(id)];
    const closed = pins.map(([end]) => (end ? items.length : 0));
    fill(answer, hint("Looking…"));
    try {
      const { sentence, placements } = await (await ask("place", { items, sentence: box.value })).json();
      if (own !== turn) return;
      const open = placements.filter(({ position }) => !closed.includes(position));
      const best = open.filter(({ probability }, rank) => !rank || probability >= 0.05).slice(0, SHOWN_PLACES);
      fill(answer, choices(best.map((place, rank) => offer(place, rank, sentence))));
      show(best[0].position);
    } catch (error) {
      if (own === turn) fill(answer, h("p", { class: "problem" }, error.message));
    }
  }

  const node = h(
    "form",
    { class: "new-sentence", onsubmit: find, onkeydown: (event) => event.key === "Escape" && close() },
    h("label", { for: box.id }, "New sentence"),
    box,
    h("div", { class: "actions" }, button("Where does it fit?", null, { type: "submit" }), button("Close", close)),
    answer,
  );
  box.required = true;
  box.addEventListener("input", forget);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    node.requestSubmit();
  });
  return { id, node, box, forget };
}
