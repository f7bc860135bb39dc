// The right half of the first page: asks for an order, and shows the progress, a problem or the result.
// It talks to its route directly, because Gradio's queue can lose the answer to the second of two quick events.
// Python's values are null and {problem}.

import { fill, h } from "../../../static/dom.js";
import { ask, jsonLines } from "../../../static/requests.js";
import { button, empty, hint, problem } from "../../../static/widgets.js";
import { makeHolds } from "./holds.js";
import { drawResult } from "./ordered_list.js";

let search = null; // the AbortController of the request that is under way
let held = () => null; // the last result's pins and groups. The server drops them if the passage has changed

let root, gradio;
let early = null; // a request that came before the component was there

export function mountResult(...component) {
  [root, gradio] = component;
  gradio.onValue((value) => {
    search?.abort();
    held = () => null;
    show(value?.problem ? problem(value.problem) : drawEmpty(), Boolean(value));
  });
  if (early) order(...early);
}

function show(children, bringIntoView = true) {
  fill(root, children);
  // On a phone the result is below the fold, and beside a long split it may be above it.
  const { top } = root.getBoundingClientRect();
  if (bringIntoView && (top < 0 || top > innerHeight * 0.6)) root.scrollIntoView({ behavior: "smooth" });
}

export async function order(...values) {
  if (!root) return (early = values);
  const [text, view, split, effort, method, verifier] = values;
  const request = { text, view, split, effort, method, verifier, held: held() };
  search?.abort();
  const { signal } = (search = new AbortController());
  gradio.setValue({ asked: true }); // so that Python's next value counts as a change
  const bar = h("progress", { "aria-label": "Progress" });
  const doing = hint({ role: "status" }, "Waiting for the models");
  const stop = button("Stop", () => (search.abort(), show(drawEmpty(), false)));
  show(empty("Ordering", bar, doing, stop));
  try {
    for await (const event of jsonLines(await ask("first-page/order", request, { signal }))) {
      if (event.problem) throw new Error(event.problem);
      if (event.result) return showResult(event.result);
      doing.textContent = event.doing;
      if (event.share) bar.value = event.share;
    }
    throw new Error("The app stopped before it had an order. Press Order to try again.");
  } catch (error) {
    if (!signal.aborted) show(problem(error.message));
  }
}

function showResult(result) {
  const holds = makeHolds(result);
  held = () => ({ passage: result.passage, ...holds.asOptions() });
  show(drawResult(result, holds));
}

function drawEmpty() {
  const help = "Paste a jumbled paragraph and press Order. Or paste a text of your own and press Shuffle first.";
  return empty("The order appears here", hint(help));
}
