// The right half of the first page: asks for an order, and shows the progress, a problem or the result.

import { fill, h, showMessage } from "../../../static/dom.js";
import { ask, jsonLines } from "../../../static/requests.js";
import { button, empty, hint, problem } from "../../../static/widgets.js";
import { agreeOnEnds, carriedHolds, heldIn } from "./holds.js";
import { drawResult } from "./ordered_list.js";
import { currentSplit, endsOf, filledRows, isSame, isSplitCurrent, passageOf } from "./split.js";
import { onUpdate, undoable, update, work } from "./work.js";

const HELP = "Paste a jumbled paragraph and press Order. Or paste a text of your own and press Shuffle first.";
const STALE = "The text or its split has changed since this order was found. Press Order to bring it up to date.";

const root = h("div.result");
const stale = h("p.note.stale", { role: "status" });
let search = null; // the AbortController of the request that is under way
let drawn = null; // of `work.shown`. It outlasts a search that is stopped or fails

export function resultPanel() {
  onUpdate((changes) => {
    agreeOnEnds(work);
    if ("shown" in changes) {
      drawn = work.shown && drawResult(work.shown, order, putBack);
      stop();
    }
    drawn?.refresh();
    const message = work.shown && isStale(work) ? STALE : "";
    if (stale.hidden === Boolean(message)) showMessage(stale, message);
  });
  return root;
}

function isStale({ split, shown }) {
  if (!isSplitCurrent() || !isSame(passageOf(split), shown.passage)) return true;
  return Object.entries(endsOf(split)).some(([end, item]) => item !== null && item !== shown.ends[end]);
}

function bringIntoView() {
  // On a phone the result is below the fold, and beside a long split it may be above it.
  const { top } = root.getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.6) root.scrollIntoView({ behavior: "smooth" });
}

/** Ends the search, and shows the last result, under `trouble` if there is any. */
function stop(trouble) {
  search?.abort();
  const last = drawn ? [stale, ...drawn.nodes] : [!trouble && empty("The order appears here", hint(HELP))];
  fill(root, trouble, ...last);
}

export function showFailure(error) {
  stop(problem(error.message));
  bringIntoView();
}

function putBack(text) {
  undoable("What was left out is an item now.");
  update({ paste: { ...work.paste, keep: [...work.paste.keep, text] } });
  order();
}

export async function order() {
  search?.abort();
  const { signal } = (search = new AbortController());
  const bar = h("progress", { "aria-label": "Progress", max: 1 });
  const doing = hint({ role: "status" }, "Waiting for the models");
  const stopButton = button("Stop", () => stop());
  fill(root, empty("Ordering", bar, doing, stopButton));
  bringIntoView();
  try {
    const split = await currentSplit();
    const [passage, ends] = [passageOf(split), endsOf(split)];
    const held = carriedHolds(work.shown, split, ends);
    const ids = filledRows(split).map((row) => row.id);
    const original = split.original && passageOf(split.original).items;
    const asked = { passage, ends, ids, original, leftOut: split.left_out };
    const request = { ...passage, ...ends, ...held.options, ...work.options };
    for await (const event of jsonLines(await ask("first-page/order", request, { signal }))) {
      if (signal.aborted) return;
      if (event.problem) throw new Error(event.problem);
      if (event.result) return showResult(event.result, asked, held.isAnyLost);
      doing.textContent = event.doing;
      if (event.share) bar.value = event.share;
    }
    throw new Error("The app stopped before it had an order. Press Order to try again.");
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

function showResult(result, asked, isAnyHoldLost) {
  const old = work.shown;
  if (isAnyHoldLost) undoable("Pins that no longer fit the text were released.");
  else if (old && !isSame(old.order, old.result.order)) undoable("Your arrangement was replaced.");
  update({ shown: { ...asked, result, order: result.order, ...heldIn(result) } });
  bringIntoView();
}
