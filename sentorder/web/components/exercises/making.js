// From passages to files.

const DOWNLOADS = [
  ["docx", "Word", ".docx"],
  ["html", "Web page", ".html"],
  ["practice", "Practice page", " practice.html"],
  ["moodle", "Moodle", " Moodle.xml"],
  ["qti", "QTI 2.1", " QTI.zip"],
];

function makingPanel() {
  const text = h("textarea", { rows: 11, dir: "auto", oninput: () => ((work.text = text.value), read()) }, work.text);
  const notes = h("div");
  const cards = h("div", { class: "stack" });
  const progress = h("p", { class: "hint", role: "status" });
  const paper = h("iframe", { title: "The worksheet", class: "paper", hidden: true });
  let drawn = [];

  const read = whenCalm(async (isStale, file) => {
    try {
      const hasText = file || work.text.trim();
      const found = hasText ? await upload("passages", file ?? new Blob([work.text])) : { exercises: [], notes: [] };
      if (isStale()) return;
      if (file) text.value = work.text = found.exercises.map(asText).join("\n\n");
      const earlier = work.exercises;
      work.exercises = found.exercises.map((exercise) => {
        const source = asText(exercise);
        const same = earlier.findIndex((one) => one.source === source); // it keeps its edits and what was given
        return same < 0 ? { ...exercise, source, given: firstGiven(exercise) } : earlier.splice(same, 1)[0];
      });
      fill(notes, (work.notes = found.notes).map((line) => note(line)));
    } catch (error) {
      if (isStale()) return;
      fill(notes, problem(error.message));
      if (!file) work.exercises = [];
    }
    await draw.now();
  });

  const draw = whenCalm(async (isStale) => {
    try {
      const shuffled = work.exercises.length > 0 && (await route("shuffle", worksheet()));
      if (!isStale()) show(shuffled);
    } catch (error) {
      if (isStale()) return;
      files.hidden = paper.hidden = true;
      fill(cards, problem(error.message));
      cards.hidden = false;
    }
  });

  const asText = ({ title, sentences }) => [title, ...sentences].filter(Boolean).join("\n");
  const firstGiven = ({ sentences }) => (work.giveFirst && new Set(sentences.slice(1)).size > 1 ? [0] : []);
  const page = async () => (await ask("exercises/export?format=html", worksheet())).text();

  function show(shuffled) {
    drawn = work.exercises.map((exercise, index) => {
      const shuffles = shuffled.versions.map((version) => version[index]);
      return exerciseCard(exercise, index + 1, shuffles, { change: (changes) => change(index, changes), retry });
    });
    const help = "Paste a paragraph in its true order. Its sentences are shuffled for you, and you get the answer key.";
    const empty = card(null, h("div", { class: "empty" }, h("h2", {}, "Your exercises appear here"), hint(help)));
    refill(cards, shuffled ? [...shuffled.notes.map((line) => note(line)), ...drawn.map(({ node }) => node)] : empty);
    files.hidden = !shuffled;
    count.textContent = counted(drawn.length, "exercise");
    showPaper(Boolean(shuffled) && preview.ariaPressed === "true");
    showAdvice();
    askForAdvice(showAdvice);
  }

  async function change(index, changes) {
    const exercises = worksheet().exercises.map((one, at) => (at === index ? { ...one, ...changes } : one));
    const shuffled = await route("shuffle", { ...work.settings, exercises });
    Object.assign(work.exercises[index], changes);
    show(shuffled);
  }

  function showAdvice() {
    drawn.forEach((one) => one.showAdvice());
    progress.textContent = drawn.length > 1 ? adviceSummary() : "";
  }

  function retry() {
    for (const [asked, found] of advice) if (found.problem) advice.delete(asked);
    return draw.now();
  }

  async function showPaper(isShown) {
    Object.assign(preview, { ariaPressed: String(isShown) });
    [cards.hidden, paper.hidden] = [isShown, !isShown];
    if (isShown) paper.srcdoc = await page();
  }

  async function print() {
    await read.settled();
    root.querySelector(".printer")?.remove();
    const frame = h("iframe", { class: "printer unseen", tabindex: -1, "aria-hidden": "true", srcdoc: await page() });
    frame.onload = () => frame.contentWindow.print();
    root.append(frame);
  }

  const offer = (...formats) =>
    DOWNLOADS.filter(([format]) => formats.includes(format)).map(([format, label, ending]) =>
      button(label, async () => {
        await read.settled();
        await download(`export?format=${format}`, worksheet(), (work.settings.title.trim() || "Sentence order") + ending);
      }),
    );

  /** A control for one of the worksheet's settings. */
  function setting(name, control) {
    const property = { checkbox: "checked", number: "valueAsNumber" }[control.type] ?? "value";
    control[property] = work.settings[name] ?? NaN;
    control.addEventListener("input", () => ((work.settings[name] = control[property]), draw()));
    return control;
  }

  const seed = setting("seed", h("input", { type: "number", min: 0 }));
  const reshuffle = () => ((work.settings.seed = seed.valueAsNumber = (work.settings.seed || 0) + 1), draw.now());
  const giveFirst = checkbox(work.giveFirst, () => {
    work.giveFirst = giveFirst.checked;
    for (const exercise of work.exercises) {
      const given = [...firstGiven(exercise), ...exercise.given.filter((place) => place > 0)];
      if (new Set(exercise.sentences.filter((_, place) => !given.includes(place))).size > 1) exercise.given = given;
    }
    draw.now();
  });
  const example = button("Try an example", async () => {
    const { text: passages } = await route("example");
    text.value = work.text = [work.text.trim(), passages].filter(Boolean).join("\n\n");
    await read.now();
  });
  const count = h("h2");
  const preview = button("Preview", () => showPaper(preview.ariaPressed !== "true"));
  const group = (label, ...buttons) => h("div", {}, hint(label), actions(...buttons));
  const files = h(
    "section",
    { class: "card", "aria-label": "Files", hidden: true },
    h("div", { class: "heading" }, count, button("Shuffle again", reshuffle), preview),
    h(
      "div",
      { class: "groups" },
      group("On paper", button("Print", print, "primary"), ...offer("docx", "html")),
      group("On screen, offline", ...offer("practice")),
      group("For your quiz platform", ...offer("moodle", "qti")),
    ),
    hint("Below is the true order. Press Give to tell the pupils where a sentence belongs."),
    progress,
  );
  const passages = card(
    null,
    field("Your passages, in their true order", text, "Leave an empty line between passages. A short line above one is its title."),
    actions(...fileButton("Open a file", text, (file) => read.now(file)), example),
    notes,
  );
  const options = card(
    null,
    h(
      "div",
      { class: "pair wide" },
      field("Title", setting("title", h("input", { placeholder: "Sentence order", maxlength: 200 }))),
      field("Versions", setting("versions", h("input", { type: "number", min: 1, max: 10 }))),
    ),
    field("Give the first sentence", giveFirst),
    field("Include the answer key", setting("answer_key", checkbox(true))),
    h(
      "details",
      {},
      h("summary", {}, "More options"),
      field("Instruction", setting("instruction", h("input", { placeholder: "Put the sentences in the right order.", maxlength: 1000 }))),
      h(
        "div",
        { class: "pair" },
        field("Labels", setting("labels", select([["letters", "A, B, C"], ["numbers", "1, 2, 3"]]))),
        field("Paper", setting("paper", select([["a4", "A4"], ["letter", "US Letter"]]))),
      ),
      field("Shuffle number", seed, "The same text and number give the same worksheet. It is printed on the answer key."),
    ),
  );

  fill(notes, work.notes.map((line) => note(line)));
  if (work.exercises.length) draw.now();
  else read.now();
  return h("div", { class: "halves" }, h("div", { class: "stack" }, passages, options), h("div", { class: "stack" }, files, cards, paper));
}
