// Grading a class, as the answers are typed or pasted.

import { fill, h } from "../../../static/dom.js";
import { field } from "../../../static/fields.js";
import { fileButton, onFileDrop } from "../../../static/files.js";
import { joined, plural, sum } from "../../../static/format.js";
import { offerUndo } from "../../../static/undo.js";
import { whenCalm } from "../../../static/when_calm.js";
import { actions, card, empty, fold, hint, problem } from "../../../static/widgets.js";
import { redraw, showWork } from "./changes.js";
import { drawGrades } from "./marks.js";
import { readSet, replaceWork } from "./opening.js";
import { scoringField } from "./settings.js";
import { route, saveAs, tickedCards, upload, work, worksheet } from "./work.js";

const KEY_SHOWN = 12; // lines

export function gradingPanel() {
  const box = (name, attributes) => {
    const oninput = () => ((work[name] = node.value), regrade());
    const node = h("textarea", { ...attributes, spellcheck: "false", oninput }, work[name]);
    return node;
  };
  const answers = box("answers", { rows: 12, placeholder: "Ana: BDAC\nBen: b, d, c, a\nChloé: 1. B 2. D 3. A 4. C" });
  const key = box("key", { rows: 2 });
  const keyInUse = h("div");
  const fileState = h("div");
  const results = h("div.stack");
  const usesWorksheet = () => !work.key.trim() && tickedCards().length > 0;
  const request = () => ({
    answers: work.answers,
    key: usesWorksheet() ? worksheet() : work.key,
    scoring: work.settings.scoring,
  });
  const save = (format) => saveAs(`marks.${format}`, `grade?format=${format}`, request());

  const regrade = whenCalm(results, async (isStale) => {
    const shuffled = usesWorksheet() && (await route("shuffle", worksheet()));
    if (isStale()) return;
    fill(keyInUse, shuffled && drawKey(shuffled));
    key.placeholder = shuffled ? "For another worksheet, type its key" : "BDAC";
    const grades = work.answers.trim() && (await route("grade", request()));
    const help = "Each pupil gets a percentage, and you see which sentences the class failed to join.";
    const none = card(empty("The marks appear here", hint(help)));
    if (!isStale()) fill(results, grades ? drawGrades(grades, { mend, save }) : none);
  });

  function setAnswers(text) {
    answers.value = work.answers = text;
    regrade.now();
  }

  /** A set among the files becomes the present one. Hand-in codes are added to the box, and other answers replace it. */
  const open = whenCalm(fileState, async (_, files) => {
    const [read, faults] = [[], []];
    fill(fileState, hint({ role: "status" }, `Reading ${plural(files.length, "file")}…`));
    for (const file of files) {
      try {
        const set = await readSet(file);
        if (set) await replaceWork(set, file);
        else read.push({ name: file.name, ...(await upload("answers", file)) });
      } catch (error) {
        faults.push(error.message.includes(file.name) ? error.message : `${file.name}: ${error.message}`);
        if (!error.status) break;
      }
    }
    fill(fileState, faults.map(problem));
    if (!read.length) return;
    const adds = read.every((one) => one.has_codes);
    const texts = read.map(({ text }) => text.trimEnd());
    const fresh = adds ? [...new Set(texts)].filter((text) => !work.answers.includes(text)) : texts;
    const what = read.length > 1 ? plural(read.length, "file") : read[0].name;
    const added = fresh.length
      ? `Added the codes of ${plural(fresh.length, "file")}.`
      : "These codes are here already.";
    if (work.answers.trim())
      offerUndo(adds ? added : `${what} replaced the class's answers.`, () => work.answers, setAnswers);
    setAnswers(joined([adds && work.answers.trimEnd(), ...fresh], "\n"));
  });

  function drawKey({ set, versions }) {
    const lines = versions.flatMap((puzzles, version) =>
      puzzles.map(({ answers }, index) => {
        const which = [versions.length > 1 && `Version ${version + 1}`, puzzles.length > 1 && `Exercise ${index + 1}`];
        const lead = joined(which, ", ");
        const orders = answers.map((order, rank) => [rank > 0 && " or ", h("strong", order)]);
        return h("li", lead && `${lead}: `, orders);
      }),
    );
    const name = set.title ? `the set “${set.title}”` : "the set under Make an exercise";
    const keys = h("ul.printed-key", lines);
    return [
      hint(`Using ${name}. Check that its key is the one you printed:`),
      lines.length > KEY_SHOWN ? fold({}, "Its key", keys) : keys,
    ];
  }

  /** Puts the cursor on a line of the answers. */
  function mend(number) {
    const lines = answers.value.split("\n");
    const start = sum(lines.slice(0, number - 1).map((line) => line.length + 1));
    answers.setSelectionRange(start, start + (lines[number - 1] ?? "").length);
    answers.focus();
  }

  const keyHelp = "Paste it as printed, or type a version a line, as in (A)DBC; CAB|CBA.";
  const answersHelp =
    "Hand-in codes, a pupil a line, or cells from a spreadsheet. With several versions, add v1 or v2 to an order.";
  const inputs = [
    card(field("Answer key", key, keyHelp), keyInUse, actions(fileButton("Open a set", (file) => open.now([file])))),
    card(
      field("The class's answers", answers, answersHelp),
      actions(fileButton("Open files", open.now, { multiple: true })),
      fileState,
      scoringField("Percentages by", regrade.now),
    ),
  ];
  const panel = h("div.halves", h("div.stack", inputs), results);
  onFileDrop(panel, (files) => open.now([...files]));
  showWork.listen(() => (key.value = work.key));
  redraw.listen(() => panel.hidden || regrade());
  return Object.assign(panel, { onShow: regrade.now });
}
