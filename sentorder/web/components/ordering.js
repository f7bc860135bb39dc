// The right half of the first page: asks for an order, and shows the progress, a problem or the result.
// It talks to its route directly, because Gradio's queue can lose the answer to the second of two quick events.
// Python's values are null and {problem}.

let search = null; // the AbortController of the request that is under way
let held = () => null; // the last result's pins and groups. The server drops them if the passage has changed

const root = mount("result", (value) => {
  search?.abort();
  held = () => null;
  show(value?.problem ? drawProblem(value.problem) : drawEmpty(), Boolean(value));
});

document.addEventListener("sentorder:order", ({ detail }) => order({ ...detail, held: held() }));

function show(children, bringIntoView = true) {
  root.replaceChildren(...children);
  // On a phone the result is below the fold, and beside a long split it may be above it.
  const { top } = root.getBoundingClientRect();
  if (bringIntoView && (top < 0 || top > innerHeight * 0.6)) root.scrollIntoView({ behavior: "smooth" });
}

async function order(request) {
  search?.abort();
  const { signal } = (search = new AbortController());
  props.value = { asked: true }; // so that Python's next value counts as a change
  const bar = h("progress", { "aria-label": "Progress" });
  const doing = h("p", { class: "hint", role: "status" }, "Waiting for the models");
  const stop = h("button", { class: "small", onclick: () => (search.abort(), show(drawEmpty(), false)) }, "Stop");
  show([h("div", { class: "empty" }, h("h2", {}, "Ordering"), bar, doing, stop)]);
  try {
    for await (const event of jsonLines(await ask("first-page/order", request, { signal }))) {
      if (event.problem) throw new Error(event.problem);
      if (event.result) return showResult(event.result);
      doing.textContent = event.doing;
      if (event.share) bar.value = event.share;
    }
    throw new Error("The app stopped before it had an order. Press Order to try again.");
  } catch (error) {
    if (!signal.aborted) show(drawProblem(error.message));
  }
}

function showResult(result) {
  const holds = makeHolds(result);
  held = () => ({ passage: result.passage, ...holds.asOptions() });
  show(drawResult(result, holds));
}

function drawEmpty() {
  const help = "Paste a jumbled paragraph and press Order. Or paste a text of your own and press Shuffle first.";
  return [h("div", { class: "empty" }, h("h2", {}, "The order appears here"), h("p", { class: "hint" }, help))];
}

function drawProblem(message) {
  return [h("p", { class: "problem", role: "alert" }, message)];
}
