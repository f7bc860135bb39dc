// Where a draft is pasted, chosen or dropped.

import { h, isCtrl } from "../../../static/dom.js";
import { filePicker, onFileDrop } from "../../../static/files.js";
import { actions, button, hint } from "../../../static/widgets.js";

const EXAMPLE = `# A garden on the roof

Last spring our school decided to turn its flat roof into a garden. First an engineer came to check that the roof could bear the weight. Once she had agreed, the older pupils carried forty sacks of soil up the stairs. By the end of May, every class had planted a bed of its own.

In the end, we solved the problem with a tank that collects the rain. Our biggest problem was water. There is no tap on the roof, so at first we carried it up in buckets. That soon became too tiring, and the beans began to wilt.

The first harvest came in September. We picked twelve kilos of tomatoes and gave them to the school kitchen. The cook turned them into a soup, which was gone in ten minutes.`;

export function startForm({ openFile, openText, checkText }) {
  const box = h("textarea", {
    rows: 11,
    "aria-label": "Your draft",
    placeholder: "Paste a paragraph or a whole text.",
  });
  const picker = filePicker(openFile, ".txt,.md,.markdown,.docx");
  box.addEventListener("keydown", (event) => isCtrl(event, "Enter") && checkText());
  const example = button("Try an example", () => openText(EXAMPLE));
  const node = h(
    "section.start",
    { "aria-label": "Choose a draft" },
    box,
    actions(
      button("Check my draft", checkText, { class: "primary" }),
      button("Open a file…", () => picker.click()),
      example,
      picker,
    ),
    hint("Word (.docx), Markdown or plain text, up to 20,000 words. You can drop a file here. It is never changed."),
  );
  onFileDrop(window, ([file]) => openFile(file));
  return { node, box };
}
