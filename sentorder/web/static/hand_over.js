// One page gives another a passage through the tab's state, since users' text never goes in a URL.

import { readTab, writeTab } from "./tab_state.js";
import { notify } from "./undo.js";

export function handOver(page, passage) {
  if (writeTab(`for.${page}`, passage || null)) return location.assign(`/${page}`);
  writeTab(`for.${page}`, null);
  notify("This tab has no room to take the text along. Copy it, and paste it on the other page.");
}

export function takeHandOver(page) {
  const passage = readTab(`for.${page}`);
  writeTab(`for.${page}`, null);
  return passage;
}
