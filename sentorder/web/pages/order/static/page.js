// The first page: paste, order, adjust, copy.

import { h } from "../../../static/dom.js";
import { askJson } from "../../../static/requests.js";
import { keepInTab } from "../../../static/tab_state.js";
import { resultPanel } from "./ordering.js";
import { pasteForm } from "./paste_form.js";
import { splitEditor } from "./split_editor.js";
import { update, work } from "./work.js";

export default async function mount(root) {
  const setup = await askJson("first-page/setup");
  const privacy = setup.is_local
    ? "Your text stays on this computer."
    : `Your text is sent to ${location.hostname}, which stores it only if you press Save correction.`;
  const result = resultPanel(); // the first to hear of an update, since it may release a pin of the split
  root.append(
    h(
      "header",
      h("h1", "sent", h("span", "order")),
      h("p", `Paste shuffled sentences and get them back in order. ${privacy}`),
    ),
    h("div.halves", h("div.given", pasteForm(setup), splitEditor()), result),
  );
  update({ ...work, options: setup.defaults });
  keepInTab("order", () => work, update);
}
