// The result: a list to rearrange, with its CoVer score, the runners-up and Copy.
// It draws Result.to_dict() with {separator, original, options}.

function confidenceInWords(confidence) {
  const words = confidence >= 0.8 ? "Confident" : confidence >= 0.5 ? "Fairly sure" : "Not sure";
  const percent = Math.min(99, Math.round(confidence * 100));
  return `${words}: ${percent < 1 ? "under 1" : `about ${percent}`}% likely to be exactly the author’s order.`;
}

async function fetchScore(items, verifier) {
  return (await (await ask("score", { items, verifier })).json()).coherence;
}

/** /inspect takes the passage from the tab's storage, since users' text never goes in a URL. */
function openInspector({ items, labels, options }, truth) {
  sessionStorage.setItem("sentorder.inspect", JSON.stringify({ items, labels, options, truth }));
  location.assign("/inspect");
}

async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Pages that are not on localhost or HTTPS have no clipboard API.
    const field = document.body.appendChild(h("textarea", { class: "unseen" }, text));
    field.select();
    const copied = document.execCommand("copy");
    field.remove();
    return copied;
  }
}

function drawResult(result) {
  const choices = [result, ...result.alternatives];
  const scores = new Map(choices.map((choice) => [String(choice.order), choice.coherence]));
  const names = (order) => order.map((index) => nameOf(result, index)).join(" ");
  const texts = (order) => order.map((index) => result.items[index]);
  const currentOrder = () => [...list.children].map((row) => Number(row.dataset.index));

  const rows = result.items.map((text, index) =>
    h(
      "li",
      { tabindex: 0, "data-index": index, "aria-describedby": "move-help" },
      h("span", { class: "handle", "aria-hidden": "true" }),
      h("span", { class: "name" }, nameOf(result, index)),
      h("span", { class: "text", dir: "auto" }, text),
    ),
  );
  const list = h("ol", { class: "sentences", "aria-label": "The sentences in order" });
  const answer = h("strong", { class: "answer" });
  const verdict = h("p", { class: "verdict" });
  const score = h("output", { class: "score", "aria-label": "CoVer score" });
  const meter = h("span", { class: "meter", "aria-hidden": "true" }, h("span"));
  const change = h("span", { class: "hint change" });
  const announcer = h("p", { class: "unseen", role: "status" });
  const copyButton = h("button", { class: "small copy", onclick: copy }, "Copy");
  const choiceButtons = choices.map((choice, rank) =>
    h(
      "button",
      { class: "choice", onclick: () => arrange(choice.order) },
      h("span", { class: "hint" }, rank ? `Runner-up ${rank}` : "Best"),
      h("span", { class: "names" }, names(choice.order)),
      h("span", { class: "hint" }, `CoVer ${choice.coherence.toFixed(2)}`),
    ),
  );
  let isScoring = false;

  function arrange(order) {
    list.replaceChildren(...order.map((index) => rows[index]));
    refresh();
  }

  function refresh() {
    const order = currentOrder();
    const isSame = (other) => String(other) === String(order);
    answer.textContent = names(order);
    verdict.textContent = isSame(result.order) ? confidenceInWords(result.confidence) : "You changed the order.";
    if (result.original) {
      const matches = JSON.stringify(texts(order)) === JSON.stringify(result.original);
      verdict.append(matches ? " It matches your original." : " It differs from your original.");
    }
    choiceButtons.forEach((button, rank) => button.setAttribute("aria-pressed", isSame(choices[rank].order)));
    showScore();
  }

  /** One request at a time; when it returns, the list's order of that moment is scored. */
  async function showScore() {
    const order = currentOrder();
    const known = scores.get(String(order));
    score.setAttribute("aria-busy", known === undefined);
    if (known !== undefined) {
      score.textContent = known.toFixed(2);
      meter.firstChild.style.width = `${known * 100}%`;
      change.textContent = String(order) === String(result.order) ? "" : `was ${result.coherence.toFixed(2)}`;
    } else if (!isScoring) {
      isScoring = true;
      const fetched = await fetchScore(texts(order), result.options.verifier).catch(() => undefined);
      isScoring = false;
      if (fetched !== undefined) {
        scores.set(String(order), fetched);
        return showScore();
      }
      score.textContent = "–";
      meter.firstChild.style.width = "0";
      change.textContent = "No score: the app did not answer. Is it still running?";
    }
  }

  async function copy() {
    const copied = await copyText(texts(currentOrder()).join(result.separator));
    announcer.textContent = copyButton.textContent = copied ? "Copied" : "The browser refused to copy";
    setTimeout(() => (copyButton.textContent = "Copy"), 2000);
  }

  /** The true order, if one is known: the user's rearrangement, or else the text before Shuffle. */
  function truth() {
    if (String(currentOrder()) !== String(result.order)) return currentOrder();
    const left = [...result.items];
    const order = result.original?.map((text) => {
      const index = left.indexOf(text);
      left[index] = null;
      return index;
    });
    return order?.length === result.items.length && !order.includes(-1) ? order : undefined;
  }

  makeSortable(list, (row) => {
    announcer.textContent = `Moved to place ${[...list.children].indexOf(row) + 1} of ${rows.length}.`;
    refresh();
  });
  arrange(result.order);

  return [
    h("div", { class: "heading" }, h("h2", {}, result.labels ? "Answer: " : "Order: ", answer), copyButton),
    verdict,
    ...result.notes.map((note) => h("p", { class: "note" }, note)),
    list,
    h("p", { class: "hint", id: "move-help" }, "Drag a sentence to move it, or select it and press ↑ or ↓."),
    h("div", { class: "coherence" }, h("span", {}, "How well it flows (CoVer score)"), meter, score, change),
    h("div", { class: "choices", role: "group", "aria-label": "The best orders" }, choices.length > 1 && choiceButtons),
    saveCorrection(result, currentOrder),
    beamSteps(result, h("button", { class: "small", onclick: () => openInspector(result, truth()) }, "Open in the inspector")),
    announcer,
  ];
}
