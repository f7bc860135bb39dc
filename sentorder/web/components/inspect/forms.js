// The passage's form and the what-if's. `choices` is what the server offers.

const NO_VERIFIER = "none";

const field = (title, input, className = "") =>
  h("label", { class: `field ${className}` }, h("span", { class: "hint" }, title), input);

/** A form whose `submit` also runs on Ctrl+Enter. */
function form(className, submit, ...children) {
  const onsubmit = (event) => (event.preventDefault(), submit());
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && (event.preventDefault(), root.requestSubmit());
  const root = h("form", { class: className, onsubmit, onkeydown }, ...children);
  return root;
}

function optionFields(choices) {
  const menu = (title, values) =>
    h(
      "select",
      { "aria-label": title },
      values.map((value) => h("option", {}, value)),
    );
  const method = menu("Method", choices.methods);
  const verifier = menu("Verifier", [...choices.verifiers, NO_VERIFIER]);
  const effort = menu("Effort", choices.efforts);
  const beam = h("input", { type: "number", min: 1, max: choices.max_beam_size, placeholder: "auto" });

  function write(options) {
    const full = { ...choices.defaults, ...options };
    method.value = full.method;
    verifier.value = full.verify ? full.verifier : NO_VERIFIER;
    effort.value = full.effort;
    beam.value = full.beam_size ?? "";
  }

  function read() {
    const verify = verifier.value !== NO_VERIFIER;
    const beam_size = beam.value ? Number(beam.value) : null;
    return {
      method: method.value,
      verify,
      verifier: verify ? verifier.value : choices.defaults.verifier,
      effort: effort.value,
      beam_size,
    };
  }

  write({});
  return {
    nodes: [field("Method", method), field("Verifier", verifier), field("Effort", effort), field("Beam size", beam)],
    read,
    write,
  };
}

/** `run(request)` starts a search. `load` fills the form from a passage that is already split. */
function passageForm(choices, run) {
  const text = h("textarea", { rows: 6, placeholder: "Paste a paragraph, one sentence a line, or an exam question." });
  const truth = h("input", { type: "text", placeholder: "such as 2 5 4 1 3, or QPSR", autocomplete: "off" });
  const isInOrder = h("input", { type: "checkbox", onchange: () => (truth.disabled = isInOrder.checked) });
  const options = optionFields(choices);
  let loaded = null; // while its text is unchanged, it is not split again

  function submit() {
    const passage = loaded?.text === text.value ? loaded.passage : { text: text.value };
    run({
      ...passage,
      truth: isInOrder.checked || truth.value.trim() || null,
      options: { ...passage.options, ...options.read() },
    });
  }

  function load({ items, labels, truth: order, options: given = {} }) {
    const passage = { items, labels, options: given };
    text.value = items.map((item, index) => (labels ? `${labels[index]}. ${item}` : item)).join("\n");
    truth.value = order ? namesOf(passage, order) : "";
    isInOrder.checked = truth.disabled = false;
    options.write(given);
    loaded = { text: text.value, passage };
  }

  const root = form(
    "passage",
    submit,
    field("Passage", text),
    h(
      "div",
      { class: "fields" },
      field("True order, if you know it", truth, "wide"),
      h("label", { class: "choice" }, isInOrder, "It is pasted in the true order"),
      options.nodes,
    ),
    h(
      "div",
      { class: "actions" },
      h("button", { class: "primary" }, "Inspect"),
      smallButton("Try an example", () => (load(choices.example), submit())),
    ),
  );
  return { root, load };
}

function whatIfForm(choices, run) {
  const options = optionFields(choices);
  const prefix = h("input", { type: "text", placeholder: "none", autocomplete: "off" });
  const weights = choices.terms.map((term) => [
    term,
    h("input", { type: "number", min: 0, step: "any", required: true }),
  ]);
  const editors = h("div", { class: "editors" });
  const start = h("button", { class: "primary" }, "Run what-if");
  const forceTruth = smallButton("Force the true order", () => (prefix.value = namesOf(view.run, view.run.truth)));
  let [view, filledFor] = [null, null];

  function fill(source) {
    options.write(source.options);
    prefix.value = namesOf(source, source.options.prefix ?? []);
    for (const [term, input] of weights) input.value = source.options.weights?.[term] ?? 1;
    const editor = (item, index) => {
      const name = nameOf(source, index);
      return h(
        "div",
        {},
        h("span", { class: "name" }, name),
        h("textarea", { rows: 1, "aria-label": `Sentence ${name}` }, item),
      );
    };
    editors.replaceChildren(...source.items.map(editor));
  }

  function submit() {
    const [original] = view.runs;
    const changed = weights.map(([term, input]) => [term, Number(input.value)]).filter(([, weight]) => weight !== 1);
    run({
      items: [...editors.querySelectorAll("textarea")].map((editor) => editor.value),
      labels: original.labels,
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
    if (filledFor !== original.items) fill(other ?? original);
    filledFor = original.items;
    forceTruth.hidden = !view.run.truth;
    start.disabled = !original.isFinished;
  }

  const root = form(
    "what-if",
    submit,
    h("div", { class: "fields" }, options.nodes),
    h(
      "div",
      { class: "fields" },
      weights.map(([term, input]) => field(`${capitalised(term)} ×`, input)),
    ),
    h(
      "div",
      { class: "fields" },
      field("Forced prefix", prefix, "wide"),
      smallButton("Force the selected prefix", () => (prefix.value = namesOf(view.run, view.selected.prefix))),
      forceTruth,
    ),
    h("details", {}, h("summary", {}, "Edit the sentences"), editors),
    h(
      "div",
      { class: "actions" },
      start,
      smallButton("Reset", () => fill(view.runs[0])),
    ),
  );
  return { root, update };
}
