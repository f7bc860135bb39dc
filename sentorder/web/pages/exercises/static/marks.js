// A class's marks.

import { h } from "../../../static/dom.js";
import { percent, plural } from "../../../static/format.js";
import { actionButton, statistic } from "../../../static/panels.js";
import { table, tableRow } from "../../../static/tables.js";
import { card, heading, hint, note } from "../../../static/widgets.js";

const JOINS_SHOWN = 5;

/** `mend(line)` goes to a line of the answers, and `save(format)` downloads the marks. */
export function drawGrades({ pupils, total, missed_joins: joins, problems, notes }, { mend, save }) {
  const faulty = pupils.flatMap((pupil) => pupil.marks.filter((mark) => mark.problem).map(() => pupil.line));
  const mendButton = (index) => actionButton("Mend", () => mend(faulty[index]));
  const fault = (message, index) => h("li", h("span", message), mendButton(index));
  const hasSeveral = pupils.some(({ marks }) => marks.length > 1);
  const offer = (format, label) => actionButton(label, () => save(format));
  const figure = (right, possible, label) => statistic(possible ? percent(right / possible) : "–", label);

  function row({ name, line, marks, total: own }) {
    const isPartial = own.answers > 0 && own.answers < marks.length;
    const who = h("span", name || `Line ${line}`, isPartial && hint(`${marks.length - own.answers} not graded`));
    if (!own.answers) return tableRow([who, "not graded", "–", "–"]);
    const exact = hasSeveral ? `${own.exact} of ${own.answers}` : own.exact ? "✓ yes" : "✗ no";
    const positions = `${own.right_positions} of ${own.positions}`;
    return tableRow([who, exact, positions, `${own.right_neighbours} of ${own.neighbours}`]);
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
        hint("These count as neither right nor wrong."),
        h("ul.lines", problems.map(fault)),
      ),
    card(
      heading(plural(pupils.length, "pupil"), offer("xlsx", "Save for Excel"), offer("csv", "CSV")),
      h(
        "div.figures",
        figure(total.exact, total.answers, "exactly right"),
        figure(total.right_positions, total.positions, "in the right position"),
        figure(total.right_neighbours, total.neighbours, "with the right neighbour"),
      ),
      notes.map(note),
      table(["Pupil", "Exact", "Position", "Neighbour"], pupils.map(row), "Marks"),
      hint("Neighbour counts each sentence that is followed by the right one, wherever the two stand."),
    ),
    joins.length > 0 && card("Joins missed most", h("ol.joins", joins.slice(0, JOINS_SHOWN).map(join))),
  ];
}
