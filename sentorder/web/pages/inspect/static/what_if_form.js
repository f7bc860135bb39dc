// The form that runs the search again with other options or sentences.

import { h } from "../../../static/dom.js";
import { enter, entriesOf, field, fields, input } from "../../../static/fields.js";
import { capitalised } from "../../../static/format.js";
import { nameOf, namesOf } from "../../../static/sentences.js";
import { offerUndo } from "../../../static/undo.js";
import { actions, button, fold } from "../../../static/widgets.js";
import { form, optionFields, wideField } from "./forms.js";

export function whatIfForm(choices, run) {
  const verifiers = choices.verifiers.filter((name) => name !== choices.defaults.verifier); // a run says what that was
  const options = optionFields({ ...choices, verifiers, defaults: { ...choices.defaults, verifier: verifiers[0] } });
  const prefix = input("text", { placeholder: "none", autocomplete: "off" });
  const weights = choices.terms.map((term) => [term, input("number", { min: 0, step: "any", required: true })]);
  const editors = h("div.editors");
  const start = h("button.primary", "Run what-if");
  const force = (items) => ((prefix.value = namesOf(view.run, items)), noteEdits());
  const forceTruth = button("Force the true order", () => force(view.run.truth));
  const forceSelected = button("Force the selected prefix", () => force(view.selected.prefix));
  const reset = button("Reset", () => {
    if (edits) offerUndo("The what-if was reset.", () => edits, restore);
    edits = null;
    load(view.runs[0]);
    showWeights();
  });
  let [view, filledFor] = [null, null];
  let edits = null; // what was entered, and for which items. They return whenever those items do

  const noteEdits = () => ((edits = { items: filledFor, entries: entriesOf(root) }), showWeights());
  const showWeights = () => weights.forEach(([term, box]) => (box.disabled = box.parentNode.hidden = !applies(term)));
  const hasEditsFor = (items) => JSON.stringify(edits?.items) === JSON.stringify(items);

  function applies(term) {
    const { method, verify, verifier, effort } = options.read();
    const terms = choices.terms_of[`${method}${verify ? `+${verifier}` : ""}@${effort}`];
    return (terms ?? ["proposer"]).includes(term); // a trace may name a plug-in that is not here
  }

  function restore(kept) {
    [edits, filledFor] = [kept, null];
    if (view?.runs.length) update(view);
  }

  function load(source) {
    options.write(source.options);
    prefix.value = namesOf(source, source.options.prefix ?? []);
    for (const [term, box] of weights) box.value = source.options.weights?.[term] ?? 1;
    const editor = (item, index) => {
      const name = nameOf(source, index);
      return h("div", h("span.name", name), h("textarea", { rows: 1, "aria-label": `Sentence ${name}` }, item));
    };
    editors.replaceChildren(...source.items.map(editor));
  }

  function submit() {
    const [original] = view.runs;
    const changed = weights
      .filter(([term]) => applies(term))
      .map(([term, box]) => [term, Number(box.value)])
      .filter(([, weight]) => weight !== 1);
    run({
      items: [...editors.querySelectorAll("textarea")].map((editor) => editor.value),
      labels: original.labels,
      doubts: original.doubts,
      truth: original.truth,
      options: {
        ...original.options,
        ...options.read(),
        prefix: prefix.value,
        weights: changed.length ? Object.fromEntries(changed) : null,
      },
    });
  }

  function update(current) {
    view = current;
    const [original, other] = view.runs;
    if (filledFor !== original.items) {
      load(other ?? original);
      if (hasEditsFor(original.items)) enter(root, edits.entries);
    }
    filledFor = original.items;
    showWeights();
    forceTruth.hidden = !view.run.truth;
    start.disabled = !original.isFinished;
  }

  const weightFields = weights.map(([term, box]) => field(`${capitalised(term)} ×`, box));
  const root = form(
    "what-if",
    submit,
    fields(options.nodes),
    fields(weightFields),
    fields(wideField("Forced prefix", prefix), forceSelected, forceTruth),
    fold({}, "Edit the sentences", editors),
    actions(start, reset),
  );
  root.addEventListener("input", noteEdits);
  return { root, update, hasEditsFor, restore, snapshot: () => edits };
}
