// Grading a class, as the answers are typed or pasted.

import { fill, h } from "../../../static/dom.js";
import { field } from "../../../static/fields.js";
import { sum } from "../../../static/format.js";
import { offerUndo } from "../../../static/undo.js";
import { whenCalm } from "../../../static/when_calm.js";
import { card, empty, hint, problem } from "../../../static/widgets.js";
import { drawGrades } from "./marks.js";
import { fileActions, route, saveAs, upload, work, worksheet } from "./work.js";

export function gradingPanel() {
  const box = (name, attributes) => {
    const oninput = () => ((work[name] = node.value), regrade());
    const node = h("textarea", { ...attributes, spellcheck: "false", oninput }, work[name]);
    return node;
  };
  const answers = box("answers", { rows: 12, placeholder: "Ana: BDAC\nBen: b, d, c, a\nChloé: 2-4-1-3" });
  const key = box("key", { rows: 2 });
  const keyInUse = h("div");
  const fileProblem = h("div");
  const results = h("div.stack");
  const usesWorksheet = () => !work.key.trim() && work.exercises.length > 0;
  const request = () => ({ answers: work.answers, key: usesWorksheet() ? worksheet() : work.key });
  const save = (format) => saveAs(`marks.${format}`, `grade?format=${format}`, request());

  const regrade = whenCalm(results, async (isStale) => {
    const shuffled = usesWorksheet() && (await route("shuffle", worksheet()));
    if (isStale()) return;
    fill(keyInUse, shuffled && drawKey(shuffled.versions));
    key.placeholder = shuffled ? "For another worksheet, type its key" : "BDAC";
    const grades = work.answers.trim() && (await route("grade", request()));
    const help = "Each pupil gets three scores, and you see which sentences the class failed to join.";
    const none = card(empty("The marks appear here", hint(help)));
    if (!isStale()) fill(results, grades ? drawGrades(grades, { mend, save }) : none);
  });

  function setAnswers(text) {
    answers.value = work.answers = text;
    fill(fileProblem);
    regrade.now();
  }

  async function open(file) {
    try {
      const { text } = await upload("answers", file);
      if (work.answers.trim()) offerUndo(`${file.name} replaced the class's answers.`, () => work.answers, setAnswers);
      setAnswers(text);
    } catch (error) {
      fill(fileProblem, problem(error.message));
    }
  }

  function drawKey(versions) {
    const keyOf = (puzzles) => h("strong", puzzles.map(({ answer }) => answer).join("; "));
    const line = (puzzles, index) => h("span", versions.length > 1 && `Version ${index + 1}: `, keyOf(puzzles));
    const help = "Using the worksheet that you made here. Check that its key is the one you printed:";
    return [hint(help), h("p.answers", versions.map(line))];
  }

  /** Puts the cursor on a line of the answers. */
  function mend(number) {
    const lines = answers.value.split("\n");
    const start = sum(lines.slice(0, number - 1).map((line) => line.length + 1));
    answers.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
    answers.focus();
  }

  const keyHelp = "A version a line. Put semicolons between exercises, and what was given in brackets.";
  const answersHelp = "A pupil a line, or cells pasted from a spreadsheet. With several versions, add v1 or v2.";
  const inputs = [
    card(field("Answer key", key, keyHelp), keyInUse),
    card(field("The class's answers", answers, answersHelp), fileActions(answers, open), fileProblem),
  ];
  return Object.assign(h("div.halves", h("div.stack", inputs), results), { onShow: regrade.now });
}
