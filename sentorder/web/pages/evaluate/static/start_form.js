// The form that starts a run.

import { h } from "../../../static/dom.js";
import { enter, entriesOf, field, fields, input, select } from "../../../static/fields.js";
import { checkFile, onFileDrop } from "../../../static/files.js";
import { capitalised, whole } from "../../../static/format.js";
import { query } from "../../../static/requests.js";
import { keepInTab } from "../../../static/tab_state.js";
import { actions, hint, reportIn } from "../../../static/widgets.js";
import { answerOf } from "./client.js";

export function startForm(choices, onStarted) {
  const { limits } = choices;
  const failure = h("p.note", { role: "alert", hidden: true });
  const start = h("button.primary", { type: "submit" }, "Start run");
  const picker = input("file", { onchange: chooseUpload });
  const sources = {
    examples: `Examples (${whole(choices.examples)})`,
    corrections: `Corrections (${whole(choices.corrections)})`,
    upload: "A file of mine",
  };
  const hints = {
    examples: "Short model-written passages, for trying the page. They are too few to judge a method by.",
    corrections: "The orders that people have saved in this app, less those that the model was retrained on.",
    upload:
      "JSON Lines, text with blank lines between documents, Word, Excel, CSV, TSV, <eos> lines or SIND’s " +
      "JSON, compressed or not, with sentences in their true order. You can also drop it here.",
  };
  const about = hint();
  const upload = field("Corpus file", picker);
  const number = (label, name, attributes) => field(label, input("number", { name, max: limits[name], ...attributes }));
  const menu = (label, name, options, chosen) => field(label, select(options, chosen, { name }));
  const efforts = choices.efforts.map((name) => [name, capitalised(name)]);
  const sweep = `Also try beams of ${choices.beam_sizes.join(", ")} (several times slower)`;
  const form = h(
    "form.card.start",
    { onsubmit: submit, onchange: update },
    h("h2", "New run"),
    fields(
      menu("Corpus", "source", sources),
      upload,
      number("Documents, at most", "limit", { min: 1, value: 100, required: true }),
      number("Seed", "seed", { min: 0, value: 0, required: true }),
    ),
    about,
    fields(
      menu("Method", "method", Object.entries(choices.methods)),
      menu("Verifier", "verifier", [...Object.entries(choices.verifiers), ["", "None"]]),
      menu("Effort", "effort", efforts, "balanced"),
      number("Beam size", "beam_size", { min: 1, placeholder: "By effort" }),
    ),
    actions(start, h("label.check", input("checkbox", { name: "beam_sweep" }), sweep)),
    failure,
  );
  const inputs = form.elements;
  onFileDrop(form, (files) => ((picker.files = files), chooseUpload()));
  keepInTab(
    "evaluate.form",
    () => entriesOf(form),
    (entries) => enter(form, entries),
  );
  update();

  function update() {
    about.textContent = hints[inputs.source.value];
    upload.hidden = inputs.source.value !== "upload";
  }

  function chooseUpload() {
    inputs.source.value = "upload";
    update();
  }

  async function send() {
    const settings = {
      method: inputs.method.value,
      verify: inputs.verifier.value !== "",
      verifier: inputs.verifier.value || null,
      effort: inputs.effort.value,
      beam_sweep: inputs.beam_sweep.checked,
    };
    for (const name of ["limit", "seed", "beam_size"])
      settings[name] = inputs[name].value ? inputs[name].valueAsNumber : null;
    const [source, file] = [inputs.source.value, picker.files[0]];
    if (source !== "upload") return answerOf("runs", { source, ...settings });
    if (!file) throw new Error("Choose a corpus file first.");
    await checkFile(file, limits.bytes, "Gzip it.").catch((error) => {
      picker.value = "";
      throw error;
    });
    return answerOf(`uploads?${query({ name: file.name, settings: JSON.stringify(settings) })}`, file);
  }

  async function submit(event) {
    event.preventDefault();
    if (start.ariaDisabled === "true") return;
    [start.ariaDisabled, start.textContent] = ["true", "Starting…"];
    await reportIn(failure, async () => onStarted((await send()).number));
    [start.ariaDisabled, start.textContent] = ["false", "Start run"];
  }

  return form;
}
