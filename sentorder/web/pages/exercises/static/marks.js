// A class's marks.

import { h } from "../../../static/dom.js";
import { plural } from "../../../static/format.js";
import { actionButton, statistic } from "../../../static/panels.js";
import { table, tableRow } from "../../../static/tables.js";
import { card, heading, hint, note } from "../../../static/widgets.js";

const JOINS_SHOWN = 5;

/** As the spreadsheets have it. */
const mark = (percentage) => (percentage === null ? "–" : `${percentage}%`);

/** `mend(line)` goes to a line of the answers, and `save(format)` downloads the marks. */
export function drawGrades(grades, { mend, save }) {
  const { pupils, missed_joins: joins, problems, notes } = grades;
  const faulty = pupils.flatMap((pupil) => pupil.marks.filter((one) => one.problem).map(() => pupil.line));
  const mendButton = (index) => actionButton("Mend", () => mend(faulty[index]));
  const fault = (message, index) => h("li", h("span", message), mendButton(index));
  const hasSeveral = pupils.some(({ marks }) => marks.length > 1);
  const offer = (format, label) => actionButton(label, () => save(format));

  function row({ name, line, marks, total: own, percent: percentage }) {
    const isPartial = own.answers > 0 && own.answers < marks.length;
    const who = h("span", name || `Line ${line}`, isPartial && hint(`${marks.length - own.answers} not graded`));
    if (!own.answers) return tableRow([who, "not graded", "–", "–", "–"]);
    const exact = hasSeveral ? `${own.exact} of ${own.answers}` : own.exact ? "✓ yes" : "✗ no";
    const positions = `${own.right_positions} of ${own.positions}`;
    return tableRow([
      who,
      h("strong", mark(percentage)),
      exact,
      positions,
      `${own.right_neighbours} of ${own.neighbours}`,
    ]);
  }

  function join({ exercise, sentences, labels, missed, answers }) {
    const what = [labels.length === 1 ? labels[0] : "this", hasSeveral && ` in exercise ${exercise}`];
    const pair = h("p", { dir: "auto" }, sentences[0], h("strong", " → "), sentences[1]);
    return h("li", h("strong", `${missed} of ${answers} missed `, what), pair);
  }

  return [
    problems.length > 0 &&
      h(
        "section.card.unread",
        h("h2", `⚠ ${plural(problems.length, "answer")} could not be read`),
        hint("These pupils get no percentage until you mend them. Type ? for an empty box, or - for a zero."),
        h("ul.lines", problems.map(fault)),
      ),
    card(
      heading(plural(pupils.length, "pupil"), offer("xlsx", "Save for Excel"), offer("csv", "CSV")),
      statistic(mark(grades.percent), `for the class, by ${grades.scoring}`),
      notes.map(note),
      table(["Pupil", "Percent", "Exact", "Position", "Neighbour"], pupils.map(row), "Marks"),
      hint("Neighbour counts each sentence that is followed by the right one, wherever the two stand."),
    ),
    joins.length > 0 && card("Joins missed most", h("ol.joins", joins.slice(0, JOINS_SHOWN).map(join))),
  ];
}
