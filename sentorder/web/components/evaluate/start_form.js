// The form that starts a run.

function startForm(choices, onStarted) {
  const { limits } = choices;
  const problem = h("p", { class: "note", role: "alert", hidden: true });
  const start = h("button", { class: "primary", type: "submit" }, "Start run");
  const picker = h("input", { type: "file", "aria-label": "Corpus file", onchange: () => chooseUpload() });
  const sources = [
    ["examples", `Examples (${whole(choices.examples)})`],
    ["corrections", `Corrections (${whole(choices.corrections)})`],
    ["upload", "A file of mine"],
  ];
  const hints = {
    examples: "Short model-written passages, for trying the page. They are too few to judge a method by.",
    corrections: "The orders that people have saved in this app. A retrained model has seen some of them.",
    upload:
      "JSON Lines, text with blank lines between documents, Word, Excel, CSV, TSV, <eos> lines or SIND’s " +
      "JSON, compressed or not, with sentences in their true order. You can also drop it here.",
  };
  const hint = h("p", { class: "hint" });
  const upload = field("Corpus file", picker);
  const number = (label, name, attributes) =>
    field(label, h("input", { type: "number", name, max: limits[name], ...attributes }));
  const form = h(
    "form",
    {
      class: "card start",
      onsubmit: submit,
      onchange: update,
      ondragover: (event) => event.preventDefault(),
      ondrop: drop,
    },
    h("h2", {}, "New run"),
    h(
      "div",
      { class: "fields" },
      choice("Corpus", { name: "source" }, sources),
      upload,
      number("Documents, at most", "limit", { min: 1, value: 100, required: true }),
      number("Seed", "seed", { min: 0, value: 0, required: true }),
    ),
    hint,
    h(
      "div",
      { class: "fields" },
      choice(
        "Method",
        { name: "method" },
        choices.methods.map((name) => [name, METHOD_NAMES[name] ?? name]),
      ),
      choice("Verifier", { name: "verifier" }, [
        ...choices.verifiers.map((name) => [name, VERIFIER_NAMES[name] ?? name]),
        ["", "None"],
      ]),
      choice(
        "Effort",
        { name: "effort" },
        choices.efforts.map((name) => [name, capitalised(name)]),
      ),
      number("Beam size", "beam_size", { min: 1, placeholder: "By effort" }),
    ),
    h(
      "div",
      { class: "actions" },
      start,
      h(
        "label",
        { class: "check" },
        h("input", { type: "checkbox", name: "beam_sweep" }),
        `Also try beams of ${choices.beam_sizes.join(", ")} (several times slower)`,
      ),
    ),
    problem,
  );
  const inputs = form.elements;
  inputs.effort.value = "balanced";
  update();

  function update() {
    hint.textContent = hints[inputs.source.value];
    upload.hidden = inputs.source.value !== "upload";
  }

  function chooseUpload() {
    inputs.source.value = "upload";
    update();
  }

  function drop(event) {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    picker.files = event.dataTransfer.files;
    chooseUpload();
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
    if (file.size > limits.bytes)
      throw new Error(`${file.name} is over the limit of ${limits.bytes / 1e6} MB. Gzip it.`);
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        picker.value = "";
        throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
      });
    const query = new URLSearchParams({ name: file.name, settings: JSON.stringify(settings) });
    return answerOf(`uploads?${query}`, file, { headers: { "Content-Type": "application/octet-stream" } });
  }

  async function submit(event) {
    event.preventDefault();
    if (start.ariaDisabled === "true") return;
    [start.ariaDisabled, start.textContent, problem.hidden] = ["true", "Starting…", true];
    try {
      await onStarted((await send()).number);
    } catch (error) {
      [problem.textContent, problem.hidden] = [error.message, false];
    }
    [start.ariaDisabled, start.textContent] = ["false", "Start run"];
  }

  return form;
}
