import { h } from "../../../static/dom.js";
import { checkbox, enter, entriesOf, field, fields, input } from "../../../static/fields.js";
import { namesOf } from "../../../static/sentences.js";
import { actions, button } from "../../../static/widgets.js";
import { form, optionFields, wideField } from "./forms.js";

/** `run(request)` starts a search. `load` fills the form from a passage that is already split. */
export function passageForm(choices, run, tryExample) {
  const text = h("textarea", { rows: 6, placeholder: "Paste a paragraph, one sentence a line, or an exam question." });
  const truth = input("text", { placeholder: "such as 2 5 4 1 3, or QPSR", autocomplete: "off" });
  const isInOrder = checkbox(false, () => (truth.disabled = isInOrder.checked));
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

  function load({ items, labels, doubts, truth: order, options: given = {} }) {
    const passage = { items, labels, doubts, options: given };
    text.value = items.map((item, index) => (labels ? `${labels[index]}. ${item}` : item)).join("\n");
    truth.value = order ? namesOf(passage, order) : "";
    isInOrder.checked = truth.disabled = false;
    options.write(given);
    loaded = { text: text.value, passage, entries: entriesOf(root) };
  }

  function restore(kept) {
    options.write(kept.loaded?.passage.options); // which may name a plug-in that the menus lack
    enter(root, kept.entries);
    [loaded, truth.disabled] = [kept.loaded, isInOrder.checked];
  }

  const inOrder = h("label.choice", isInOrder, "It is pasted in the true order");
  const settings = fields(wideField("True order, if you know it", truth), inOrder, options.nodes);
  const example = button("Try an example", () => (tryExample(), submit()));
  const buttons = actions(h("button.primary", "Inspect"), example);
  const root = form("passage", submit, field("Passage", text), settings, buttons);
  const blank = entriesOf(root);
  const isTyped = () => String(entriesOf(root)) !== String(loaded?.entries ?? blank);
  return { root, load, isTyped, restore, snapshot: () => ({ entries: entriesOf(root), loaded }) };
}
