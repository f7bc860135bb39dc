// Grading a class, as the answers are typed or pasted.

const JOINS_SHOWN = 5;

function gradingPanel() {
  const box = (name, attributes) => {
    const oninput = () => ((work[name] = node.value), regrade());
    const node = h("textarea", { ...attributes, spellcheck: "false", oninput }, work[name]);
    return node;
  };
  const answers = box("answers", { rows: 12, placeholder: "Ana: BDAC\nBen: b, d, c, a\nChloé: 2-4-1-3" });
  const key = box("key", { rows: 2 });
  const keyInUse = h("div");
  const fileProblem = h("div");
  const results = h("div", { class: "stack" });
  const usesWorksheet = () => !work.key.trim() && work.exercises.length > 0;
  const request = () => ({ answers: work.answers, key: usesWorksheet() ? worksheet() : work.key });

  const regrade = whenCalm(async (isStale) => {
    try {
      const shuffled = usesWorksheet() && (await route("shuffle", worksheet()));
      if (isStale()) return;
      fill(keyInUse, shuffled && drawKey(shuffled.versions));
      key.placeholder = shuffled ? "For another worksheet, type its key" : "BDAC";
      const grades = work.answers.trim() && (await route("grade", request()));
      const help = "Each pupil gets three scores, and you see which sentences the class failed to join.";
      const empty = card(null, h("div", { class: "empty" }, h("h2", {}, "The marks appear here"), hint(help)));
      if (!isStale()) fill(results, grades ? drawGrades(grades) : empty);
    } catch (error) {
      if (!isStale()) fill(results, problem(error.message));
    }
  });

  async function open(file) {
    try {
      answers.value = work.answers = (await upload("answers", file)).text;
      fill(fileProblem);
      regrade.now();
    } catch (error) {
      fill(fileProblem, problem(error.message));
    }
  }

  function drawKey(versions) {
    const line = (puzzles, index) =>
      h("span", {}, versions.length > 1 && `Version ${index + 1}: `, h("strong", {}, puzzles.map(({ answer }) => answer).join("; ")));
    return [hint("Using the worksheet that you made here. Check that its key is the one you printed:"), h("p", { class: "answers" }, versions.map(line))];
  }

  /** Puts the cursor on a line of the answers. */
  function mend(number) {
    const lines = answers.value.split("\n");
    const start = lines.slice(0, number - 1).reduce((sum, line) => sum + line.length + 1, 0);
    answers.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
    answers.focus();
  }

  function drawGrades({ pupils, total, missed_joins: joins, problems, notes }) {
    const faulty = pupils.flatMap((pupil) => pupil.marks.filter((mark) => mark.problem).map(() => pupil.line));
    const fault = (message, index) => h("li", {}, h("span", {}, message), button("Mend", () => mend(faulty[index])));
    const hasSeveral = pupils.some(({ marks }) => marks.length > 1);
    const save = (format, label) => button(label, () => download(`grade?format=${format}`, request(), `marks.${format}`));
    const figure = (right, possible, label) =>
      h("div", { class: "figure" }, h("strong", {}, possible ? percent(right / possible) : "–"), hint(label));

    function row({ name, line, marks, total: own }) {
      const isPartial = own.answers > 0 && own.answers < marks.length;
      const who = h("span", {}, name || `Line ${line}`, isPartial && hint(`${marks.length - own.answers} not graded`));
      if (!own.answers) return [who, "not graded", "–", "–"];
      const exact = hasSeveral ? `${own.exact} of ${own.answers}` : own.exact ? "✓ yes" : "✗ no";
      return [who, exact, `${own.right_positions} of ${own.positions}`, `${own.right_neighbours} of ${own.neighbours}`];
    }

    const join = ({ exercise, sentences, labels, missed, answers }) =>
      h(
        "li",
        {},
        h("strong", {}, `${missed} of ${answers} missed `, labels.length === 1 ? labels[0] : "this", hasSeveral && ` in exercise ${exercise}`),
        h("p", { dir: "auto" }, sentences[0], h("strong", {}, " → "), sentences[1]),
      );

    return [
      problems.length > 0 &&
        h(
          "section",
          { class: "card unread" },
          h("h2", {}, `⚠ ${counted(problems.length, "answer")} could not be read`),
          hint("These count as neither right nor wrong."),
          h("ul", { class: "lines" }, problems.map(fault)),
        ),
      card(
        null,
        h("div", { class: "heading" }, h("h2", {}, counted(pupils.length, "pupil")), save("xlsx", "Save for Excel"), save("csv", "CSV")),
        h(
          "div",
          { class: "figures" },
          figure(total.exact, total.answers, "exactly right"),
          figure(total.right_positions, total.positions, "in the right position"),
          figure(total.right_neighbours, total.neighbours, "with the right neighbour"),
        ),
        notes.map((line) => note(line)),
        table("Marks", ["Pupil", "Exact", "Position", "Neighbour"], pupils.map(row)),
        hint("Neighbour counts each sentence that is followed by the right one, wherever the two stand."),
      ),
      joins.length > 0 && card("Joins missed most", h("ol", { class: "joins" }, joins.slice(0, JOINS_SHOWN).map(join))),
    ];
  }

  const inputs = [
    card(null, field("Answer key", key, "A version a line. Put semicolons between exercises, and what was given in brackets."), keyInUse),
    card(
      null,
      field("The class's answers", answers, "A pupil a line, or cells pasted from a spreadsheet. With several versions, add v1 or v2."),
      actions(...fileButton("Open a file", answers, open)),
      fileProblem,
    ),
  ];
  return Object.assign(h("div", { class: "halves" }, h("div", { class: "stack" }, inputs), results), { onShow: regrade.now });
}
