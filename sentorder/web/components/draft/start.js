// Where a draft is pasted, chosen or dropped.

const EXAMPLE = `# A garden on the roof

Last spring our school decided to turn its flat roof into a garden. First an engineer came to check that the roof could bear the weight. Once she had agreed, the older pupils carried forty sacks of soil up the stairs. By the end of May, every class had planted a bed of its own.

In the end, we solved the problem with a tank that collects the rain. Our biggest problem was water. There is no tap on the roof, so at first we carried it up in buckets. That soon became too tiring, and the beans began to wilt.

The first harvest came in September. We picked twelve kilos of tomatoes and gave them to the school kitchen. The cook turned them into a soup, which was gone in ten minutes.`;

const MAX_FILE_MB = 50;

const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", class: "small", onclick, ...attributes }, label);
const hint = (...text) => h("p", { class: "hint" }, ...text);
const fill = (node, ...children) => node.replaceChildren(...children.flat().filter(Boolean));

/** `open(file, name)` gets pasted text as a file without a name. */
function startForm(open) {
  const box = h("textarea", { rows: 11, "aria-label": "Your draft", placeholder: "Paste a paragraph or a whole text." });
  const picker = h("input", { type: "file", accept: ".txt,.md,.markdown,.docx", hidden: true });
  const checkText = () => open(new Blob([box.value]), "");
  picker.addEventListener("change", async () => {
    const [file] = picker.files;
    if (file) await open(file, file.name);
    picker.value = "";
  });
  box.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && checkText());
  const example = button("Try an example", () => open(new Blob([EXAMPLE]), ""));
  const node = h(
    "section",
    { class: "start", "aria-label": "Choose a draft" },
    box,
    h(
      "div",
      { class: "actions" },
      button("Check my draft", checkText, { class: "primary" }),
      button("Open a file…", () => picker.click()),
      example,
      picker,
    ),
    hint("Word (.docx), Markdown or plain text, up to 20,000 words. You can drop a file here. It is never changed."),
  );
  const carriesFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => carriesFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    open(file, file.name);
  });
  return { node, box };
}
