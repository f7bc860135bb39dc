// Beside the task: the collection, one's own progress, the guidelines and the keys.

const KEYS = [
  ["Enter", "Accept or save"],
  ["1–9", "Select by number"],
  ["J K", "Select the next, the previous"],
  ["↑ ↓", "Move the selected sentence"],
  ["Home End", "Move it to an end"],
  ["C", "Comment; Esc leaves it"],
];

/** `onChoose(id)` follows the choice of a collection; null is all of them. */
function makeSidebar(chosen, onChoose) {
  const picker = h("select", {
    "aria-label": "Collection",
    onchange: () => onChoose((chosen = Number(picker.value) || null)),
  });
  const title = h("h2");
  const bar = h("progress", { "aria-label": "Your progress" });
  const tally = h("p", { class: "hint tally" });
  const text = h("p", { class: "guidelines", dir: "auto" });
  const guidelines = h(
    "details",
    { open: true },
    h("summary", { "aria-keyshortcuts": "G" }, "Guidelines", h("kbd", { "aria-hidden": "true" }, "G")),
    text,
  );
  const keys = h(
    "details",
    { class: "keys", open: true },
    h("summary", {}, "Keys"),
    h(
      "dl",
      {},
      KEYS.flatMap(([key, use]) => [
        h(
          "dt",
          {},
          key.split(" ").map((each) => h("kbd", {}, each)),
        ),
        h("dd", {}, use),
      ]),
    ),
  );
  const element = h("aside", { hidden: true }, picker, h("div", {}, title, bar, tally), guidelines, keys);

  /** `collections` is from the progress route, and `currentId` is the task's collection, if there is a task. */
  function show(collections, currentId) {
    const options = [{ id: "", name: "All collections" }, ...collections];
    if (picker.textContent !== options.map(({ name }) => name).join(""))
      picker.replaceChildren(
        ...options.map(({ id, name }) => h("option", { value: id, selected: id === chosen }, name)),
      );
    const current = collections.find(({ id }) => id === (currentId ?? chosen));
    const sum = (name) => (current ? [current] : collections).reduce((total, each) => total + each[name], 0);
    const [done, skipped, left] = ["done", "skipped", "left"].map(sum);
    element.hidden = !collections.length;
    picker.hidden = collections.length < 2;
    title.textContent = current?.name ?? "Your progress";
    Object.assign(bar, { max: done + left || 1, value: done });
    tally.textContent = [
      `${done.toLocaleString()} done`,
      skipped && `${skipped.toLocaleString()} skipped`,
      `${left.toLocaleString()} left`,
      current?.seconds && `${Math.max(1, Math.round(current.seconds))} s a task`,
    ]
      .filter(Boolean)
      .join(" · ");
    guidelines.hidden = !current?.guidelines;
    if (text.textContent !== current?.guidelines) text.textContent = current?.guidelines ?? "";
  }

  return { element, show };
}
