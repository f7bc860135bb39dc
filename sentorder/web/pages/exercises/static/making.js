// From passages to files.

import { fill, h, keepingFocus } from "../../../static/dom.js";
import { field } from "../../../static/fields.js";
import { joined, plural } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { ask } from "../../../static/requests.js";
import { offerUndo } from "../../../static/undo.js";
import { whenCalm } from "../../../static/when_calm.js";
import { actions, card, empty, hint, note, problem } from "../../../static/widgets.js";
import { advice, adviceSummary, askForAdvice } from "./advice.js";
import { exerciseCard } from "./cards.js";
import { withEdits } from "./edits.js";
import { settingsCard } from "./settings.js";
import { fileActions, route, saveAs, upload, work, worksheet } from "./work.js";

const DOWNLOADS = [
  ["docx", "Word", ".docx"],
  ["html", "Web page", ".html"],
  ["practice", "Practice page", " practice.html"],
  ["moodle", "Moodle", " Moodle.xml"],
  ["qti", "QTI 2.1", " QTI.zip"],
];

const PASSAGES = ["text", "readText", "notes", "exercises", "setAside"];

export function makingPanel() {
  const text = h("textarea", { rows: 11, dir: "auto", oninput: () => ((work.text = text.value), read()) });
  const notes = h("div");
  const cards = h("div.stack");
  const progress = hint({ role: "status" });
  const paper = h("iframe.paper", { title: "The worksheet", hidden: true });
  let drawn = [];

  const read = whenCalm(notes, async (isStale, file) => {
    const typed = work.text;
    try {
      const hasText = file || typed.trim();
      const found = hasText ? await upload("passages", file ?? new Blob([typed])) : { exercises: [], notes: [] };
      if (isStale() || (!file && typed !== work.text)) return;
      const carried = withEdits(found.exercises);
      if (file) {
        if (work.text.trim()) setAside(`${file.name} replaced your passages.`);
        text.value = work.text = found.exercises.map(asText).join("\n\n");
      } else if (carried.setAside.some((one) => work.exercises.includes(one))) {
        work.text = work.readText; // Undo takes back the typing too
        setAside("Your change in the box replaced an edited exercise.");
        work.text = typed;
      }
      Object.assign(work, carried, { readText: work.text, notes: found.notes });
      fill(notes, work.notes.map(note));
    } catch (error) {
      if (isStale()) return;
      fill(notes, problem(error.message));
      if (!file) Object.assign(work, withEdits([]), { readText: "", notes: [] });
    }
    await draw.now();
  });

  function setAside(message) {
    const current = () => Object.fromEntries(PASSAGES.map((name) => [name, work[name]]));
    offerUndo(message, current, (kept) => (Object.assign(work, kept), showWork()));
  }

  function showWork() {
    text.value = work.text;
    fill(notes, work.notes.map(note));
    (work.text === work.readText ? draw : read).now();
  }

  const draw = whenCalm(cards, async (isStale) => {
    try {
      const shuffled = work.exercises.length > 0 && (await route("shuffle", worksheet()));
      if (!isStale()) show(shuffled);
    } catch (error) {
      if (!isStale()) [files.hidden, paper.hidden, cards.hidden] = [true, true, false];
      throw error;
    }
  });

  const asText = ({ title, sentences }) => joined([title, ...sentences], "\n");
  const page = async () => (await ask("exercises/export?format=html", worksheet())).text();

  function show(shuffled) {
    drawn = work.exercises.map((exercise, index) => {
      const shuffles = shuffled.versions.map((version) => version[index]);
      return exerciseCard(exercise, index + 1, shuffles, {
        change: (changes) => change(exercise, changes),
        retry,
        setAside,
      });
    });
    const help = "Paste a paragraph in its true order. Its sentences are shuffled for you, and you get the answer key.";
    const none = card(empty("Your exercises appear here", hint(help)));
    const content = shuffled ? [...shuffled.notes.map(note), ...drawn.map(({ node }) => node)] : none;
    keepingFocus(cards, () => fill(cards, content));
    files.hidden = !shuffled;
    count.textContent = plural(drawn.length, "exercise");
    showPaper(Boolean(shuffled) && preview.ariaPressed === "true");
    showAdvice();
    askForAdvice(showAdvice);
  }

  async function change(exercise, changes) {
    await route("shuffle", worksheet(work.exercises.map((one) => (one === exercise ? { ...one, ...changes } : one))));
    Object.assign(exercise, changes);
    await draw.now();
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
    preview.ariaPressed = isShown;
    [cards.hidden, paper.hidden] = [isShown, !isShown];
    if (isShown) paper.srcdoc = await page();
  }

  async function print() {
    await read.settled();
    document.querySelector(".printer")?.remove();
    const frame = h("iframe.printer.unseen", { tabindex: -1, "aria-hidden": "true", srcdoc: await page() });
    frame.onload = () => frame.contentWindow.print();
    files.closest(".component").append(frame);
  }

  const offer = (...formats) =>
    DOWNLOADS.filter(([format]) => formats.includes(format)).map(([format, label, ending]) =>
      actionButton(label, async () => {
        await read.settled();
        await saveAs((work.settings.title.trim() || "Sentence order") + ending, `export?format=${format}`, worksheet());
      }),
    );

  const settings = settingsCard(draw);
  const example = actionButton("Try an example", async () => {
    const { text: passages } = await route("example");
    text.value = work.text = joined([work.text.trim(), passages], "\n\n");
    await read.now();
  });
  const count = h("h2");
  const preview = actionButton("Preview", () => showPaper(preview.ariaPressed !== "true"));
  const group = (label, ...offers) => h("div", hint(label), actions(offers));
  const files = h(
    "section.card",
    { "aria-label": "Files", hidden: true },
    h("div.heading", count, actionButton("Shuffle again", settings.reshuffle), preview),
    h(
      "div.groups",
      group("On paper", actionButton("Print", print, "primary"), offer("docx", "html")),
      group("On screen, offline", offer("practice")),
      group("For your quiz platform", offer("moodle", "qti")),
    ),
    hint("Below is the true order. Press Give to tell the pupils where a sentence belongs."),
    progress,
  );
  const about = "Leave an empty line between passages. A short line above one is its title.";
  const buttons = fileActions(text, read.now, example);
  const passages = card(field("Your passages, in their true order", text, about), buttons, notes);
  showWork();
  return h("div.halves", h("div.stack", passages, settings.node), h("div.stack", files, cards, paper));
}
