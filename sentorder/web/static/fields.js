// A form's controls.

import { h } from "./dom.js";
import { hint } from "./widgets.js";

let fieldCount = 0;

export function field(title, control, help) {
  const id = (control.id = `field-${++fieldCount}`);
  if (help) control.setAttribute("aria-describedby", `${id}-help`);
  const [label, about] = [h("label", { for: id }, title), help && hint({ id: `${id}-help` }, help)];
  return control.type === "checkbox"
    ? h("div.field.switch", control, label, about)
    : h("div.field", label, control, about);
}

export const fields = (...parts) => h("div.fields", parts);
export const input = (type, attributes) => h("input", { type, ...attributes });
export const checkbox = (checked, onchange) => input("checkbox", { checked, onchange });

/** `options` are pairs of a value and its label, an object of them, or texts that are both. */
export function select(options, chosen, attributes) {
  const pairs = Array.isArray(options) ? options.map((one) => (one.map ? one : [one, one])) : Object.entries(options);
  const nodes = pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label));
  return h("select", attributes, nodes);
}

/** The property that holds what was entered. */
export const entryOf = (control) => ({ checkbox: "checked", number: "valueAsNumber" })[control.type] ?? "value";

const controlsIn = (form) => [...form.querySelectorAll("input:not([type=file]), select, textarea")];
const rawEntryOf = (control) => (control.type === "checkbox" ? "checked" : "value");

/** All that was entered in a form, as plain data. `enter` puts it back. */
export const entriesOf = (form) => controlsIn(form).map((control) => control[rawEntryOf(control)]);

export function enter(form, entries) {
  if (entries.length !== controlsIn(form).length) throw new Error("These entries belong to another form.");
  controlsIn(form).forEach((control, index) => (control[rawEntryOf(control)] = entries[index]));
}
