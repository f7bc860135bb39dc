// What the passage's form and the what-if's share. `choices` is what the server offers.

import { h, isCtrl } from "../../../static/dom.js";
import { field, input, select } from "../../../static/fields.js";

const NO_VERIFIER = "none";

export const wideField = (title, control) => Object.assign(field(title, control), { className: "field wide" });

/** A form whose `submit` also runs on Ctrl+Enter. */
export function form(className, submit, ...children) {
  const onsubmit = (event) => (event.preventDefault(), submit());
  const onkeydown = (event) => isCtrl(event, "Enter") && (event.preventDefault(), root.requestSubmit());
  const root = h("form", { class: className, onsubmit, onkeydown }, ...children);
  return root;
}

/** A trace may name a plug-in that this server lacks. It stays the choice, and running it says what to do. */
function choose(menu, name) {
  if (![...menu.options].some((option) => option.value === name)) menu.append(h("option", name));
  menu.value = name;
}

export function optionFields(choices) {
  const method = select(choices.methods);
  const verifier = select([...choices.verifiers, NO_VERIFIER]);
  const effort = select(choices.efforts);
  const beam = input("number", { min: 1, max: choices.max_beam_size, placeholder: "auto" });

  function write(options) {
    const full = { ...choices.defaults, ...options };
    choose(method, full.method);
    choose(verifier, full.verify ? full.verifier : NO_VERIFIER);
    effort.value = full.effort;
    beam.value = full.beam_size ?? "";
  }

  function read() {
    const verify = verifier.value !== NO_VERIFIER;
    const backbone = verify ? verifier.value : choices.defaults.verifier;
    const beam_size = beam.value ? Number(beam.value) : null;
    return { method: method.value, verify, verifier: backbone, effort: effort.value, beam_size };
  }

  write({});
  const nodes = [
    field("Method", method),
    field("Verifier", verifier),
    field("Effort", effort),
    field("Beam size", beam),
  ];
  return { nodes, read, write };
}
