// The result: a list to rearrange and pin, with its doubts, its CoVer score, the runners-up and Copy.
// It draws Result.to_dict() with {separator, original, options}.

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

function drawResult(result, holds) {
  const choices = [result, ...result.alternatives];
  const scores = new Map(choices.map((choice) => [String(choice.order), choice.coherence]));
  const names = (order) => order.map((index) => nameOf(result, index)).join(" ");
  const texts = (order) => order.map((index) => result.items[index]);
  const currentOrder = () => [...list.children].map((row) => Number(row.dataset.index));
  const isSame = (order) => String(order) === String(currentOrder());
  const noun = result.separator === "\n\n" ? "paragraph" : "sentence";

  const rows = result.items.map((text, item) => {
    const place = () => currentOrder().indexOf(item);
    const hold = (kind, toggle) => h("button", { class: `hold ${kind}`, onclick: () => (toggle(), refresh()) });
    return h(
      "li",
      { tabindex: 0, "data-index": item, "aria-describedby": "move-help" },
      h("span", { class: "handle", "aria-hidden": "true" }),
      h("span", { class: "name" }, nameOf(result, item)),
      h("span", { class: "text", dir: "auto" }, text),
      hold("pin", () => holds.togglePin(item, place())),
      h(
        "div",
        { class: "join" },
        h("span", { class: "sureness" }),
        hold("tie", () => holds.toggleTie(item, currentOrder()[place() + 1])),
      ),
    );
  });
  const list = h("ol", { class: "sentences", "aria-label": `The ${noun}s in order` });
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
  const choiceGroup = h("div", { class: "choices", role: "group", "aria-label": "The best orders" }, choiceButtons);
  const rivalButton = h("button", {
    class: "small",
    onclick: () => arrange(isSame(result.rival.order) ? result.order : result.rival.order),
  });
  const againButton = h("button", { class: "small again", onclick: () => document.getElementById("order").click() }, "Order again");
  const releaseButton = h("button", { class: "small", onclick: () => (holds.clear(), refresh(), rows[currentOrder()[0]].focus()) }, "Release all");
  let isScoring = false;
  let shown; // the order before a move

  function arrange(order) {
    list.replaceChildren(...order.map((index) => rows[index]));
    refresh();
  }

  function dressRow(item, place, order) {
    const [row, name, next] = [rows[item], nameOf(result, item), order[place + 1]];
    const dress = (kind, isOn, text, label) => {
      const button = row.querySelector(kind);
      Object.assign(button, { textContent: text, ariaLabel: label, title: label, ariaPressed: String(isOn) });
    };
    const [isPinned, isTied] = [holds.isPinned(item), holds.isTied(item)];
    dress(".pin", isPinned, isPinned ? "Pinned" : "Pin", `Pin ${name} at place ${place + 1}`);
    dress(".tie", isTied, isTied ? "Kept together" : "Keep together", `Keep together: ${names([item, next ?? item])}`);
    const { words, isDoubtful } = joinInWords(result, item, next);
    row.querySelector(".sureness").textContent = words;
    row.querySelector(".join").classList.toggle("doubtful", Boolean(isDoubtful));
  }

  function refresh() {
    const order = (shown = currentOrder());
    holds.keepTo(order);
    order.forEach(dressRow);
    againButton.hidden = !holds.haveChanged();
    releaseButton.hidden = !holds.count();
    rivalButton.textContent = isSame(result.rival?.order) ? "Go back" : "Use it";
    answer.textContent = names(order);
    verdict.textContent = isSame(result.order) ? confidenceInWords(result.confidence) : "You changed the order.";
    if (isSame(result.order) && (result.options.pins?.length || result.options.together?.length))
      verdict.append(" This assumes that what you fixed is right.");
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

  function inspect() {
    const changed = holds.haveChanged() && { first: null, last: null, ...holds.asOptions() };
    openInspector({ ...result, options: { ...result.options, ...changed } }, truth());
  }

  makeSortable(list, (row) => {
    const item = Number(row.dataset.index);
    const order = holds.afterMove(currentOrder(), item, shown.indexOf(item));
    const place = order.indexOf(item);
    row.before(...order.slice(0, place).map((other) => rows[other])); // the row itself would lose the focus
    row.after(...order.slice(place + 1).map((other) => rows[other]));
    announcer.textContent = `Moved to place ${place + 1} of ${rows.length}.`;
    refresh();
  });
  arrange(result.order);

  return [
    h("div", { class: "heading" }, h("h2", {}, result.labels ? "Answer: " : "Order: ", answer), copyButton),
    verdict,
    ...result.notes.map((note) => h("p", { class: "note" }, note)),
    list,
    h(
      "div",
      { class: "holding" },
      h("p", { class: "hint", id: "move-help" }, `Drag a ${noun}, or select it and press ↑ or ↓. Pin what you know, and order again.`),
      releaseButton,
      againButton,
    ),
    result.rival ? drawRival(result, rivalButton) : "",
    h("div", { class: "coherence" }, h("span", {}, "How well it flows (CoVer score)"), meter, score, change),
    saveCorrection(result, currentOrder),
    choices.length > 1 ? h("details", { class: "runners-up" }, h("summary", {}, "Runners-up"), choiceGroup) : "",
    beamSteps(result, h("button", { class: "small", onclick: inspect }, "Open in the inspector")),
    announcer,
  ];
}
