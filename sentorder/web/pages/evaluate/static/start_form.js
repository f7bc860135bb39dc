// The form that starts a run.

import { h, showMessage } from "../../../static/dom.js";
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
  const skipped = h("p.note", { role: "status", hidden: true });
  const start = h("button.primary", { type: "submit" }, "Start run");
  const picker = input("file", { onchange: chooseUpload });
  const ownPicker = input("file");
  const systems = { models: "The app’s models", predictions: "My own predictions" };
  const sources = {
    examples: `Examples (${whole(choices.examples)})`,
    corrections: `Corrections (${whole(choices.corrections)})`,
    upload: "A file of mine",
  };
  const hints = {
    examples: "Short model-written passages, for trying the page. They are too few to judge a method by.",
    corrections: "The orders that people have saved in this app, less those that the model was retrained on.",
    upload:
      "JSON Lines, text with blank lines between documents, Word, PDF, Excel, CSV, TSV, <eos> lines or " +
      "SIND’s JSON, compressed or not, with sentences in their true order. You can also drop it here.",
    predictions:
      'A row of predictions is {"id", "sentences"} in the predicted order, or {"id", "order"} with indices into ' +
      "the corpus’s sentences. If the corpus has a field “prediction”, it needs no second file. No model runs.",
  };
  const about = hint();
  const upload = field("Corpus file", picker);
  const number = (label, name, attributes) => field(label, input("number", { name, max: limits[name], ...attributes }));
  const menu = (label, name, options, chosen) => field(label, select(options, chosen, { name }));
  const efforts = choices.efforts.map((name) => [name, capitalised(name)]);
  const sweep = `Also try beams of ${choices.beam_sizes.join(", ")} (several times slower)`;
  const check = (name, label) => h("label.check", input("checkbox", { name }), label);
  const ignore = check("ignore_predictions", "Ignore the file’s predictions, and score the models");
  const source = menu("Corpus", "source", sources);
  const forModels = [
    number("Documents, at most", "limit", { min: 1, value: 100, required: true }),
    number("Seed", "seed", { min: 0, value: 0, required: true }),
    fields(
      menu("Method", "method", Object.entries(choices.methods)),
      menu("Verifier", "verifier", [...Object.entries(choices.verifiers), ["", "None"]]),
      menu("Effort", "effort", efforts, "balanced"),
      number("Beam size", "beam_size", { min: 1, placeholder: "By effort" }),
    ),
    check("beam_sweep", sweep),
  ];
  const forPredictions = [
    field("Predictions file", ownPicker),
    check("skip_unusable", "Leave out missing and mismatched rows"),
  ];
  const [[limit, seed, search, beams], [ownUpload, skip]] = [forModels, forPredictions];
  const where = field("Only where", input("text", { name: "where", placeholder: "field=value" }));
  const form = h(
    "form.card.start",
    { onsubmit: submit, onchange: update },
    h("h2", "New run"),
    fields(menu("System", "system", systems), source, upload, ownUpload, limit, seed, where),
    about,
    search,
    actions(start, beams, ignore, skip),
    failure,
    skipped,
  );
  const inputs = form.elements;
  let holdsPredictions = false; // as the app found, of the chosen corpus
  onFileDrop(form, (files) => ((picker.files = files), chooseUpload()));
  keepInTab(
    "evaluate.form",
    () => entriesOf(form),
    (entries) => enter(form, entries),
  );
  update();

  function update() {
    const isOwn = inputs.system.value === "predictions";
    for (const node of [source, ...forModels]) node.hidden = isOwn;
    for (const node of forPredictions) node.hidden = !isOwn;
    for (const name of ["limit", "seed", "beam_size"]) inputs[name].disabled = isOwn; // or they could block the form
    about.textContent = hints[isOwn ? "predictions" : inputs.source.value];
    upload.hidden = !isOwn && inputs.source.value !== "upload";
    ignore.hidden = isOwn || upload.hidden || !holdsPredictions;
  }

  function chooseUpload() {
    inputs.source.value = "upload";
    holdsPredictions = inputs.ignore_predictions.checked = false;
    update();
  }

  async function fileOf(chooser) {
    const [file] = chooser.files;
    if (!file && chooser === picker) throw new Error("Choose a corpus file first.");
    if (!file) return null;
    await checkFile(file, limits.bytes, "Gzip it.").catch((error) => {
      chooser.value = "";
      throw error;
    });
    return file;
  }

  async function sendPredictions(where) {
    const [corpus, own] = [await fileOf(picker), await fileOf(ownPicker)];
    const settings = JSON.stringify({ where, skip_unusable: inputs.skip_unusable.checked });
    const about = { name: corpus.name, predictions: own?.name, corpus_bytes: own && String(corpus.size), settings };
    const answer = await answerOf(`predictions?${query(about)}`, new Blob(own ? [corpus, own] : [corpus]));
    showMessage(skipped, answer.skipped && `Run ${answer.number} leaves out:\n${answer.skipped}`);
    return answer;
  }

  async function send() {
    const where = inputs.where.value.trim() ? [inputs.where.value] : [];
    showMessage(skipped, "");
    if (inputs.system.value === "predictions") return sendPredictions(where);
    const settings = {
      method: inputs.method.value,
      verify: inputs.verifier.value !== "",
      verifier: inputs.verifier.value || null,
      effort: inputs.effort.value,
      beam_sweep: inputs.beam_sweep.checked,
      where,
    };
    for (const name of ["limit", "seed", "beam_size"])
      settings[name] = inputs[name].value ? inputs[name].valueAsNumber : null;
    if (inputs.source.value !== "upload") return answerOf("runs", { source: inputs.source.value, ...settings });
    const file = await fileOf(picker);
    settings.ignore_predictions = inputs.ignore_predictions.checked;
    return answerOf(`uploads?${query({ name: file.name, settings: JSON.stringify(settings) })}`, file).catch(
      (error) => {
        holdsPredictions ||= error.status === 409;
        update();
        throw error;
      },
    );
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
