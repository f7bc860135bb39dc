// The proposer's pairwise preferences, as a tournament and as a heat map.

const SHOWN_CYCLES = 6;

/** The cycles of three, firmest first, as places. Any longer cycle has one among its nodes. */
function cyclesOf(before) {
  const cycles = [];
  for (const [a, b] of pairsOf(before.length))
    for (let c = b + 1; c < before.length; c++)
      for (const places of [
        [a, b, c],
        [a, c, b],
      ]) {
        const links = places.map((from, index) => [from, places[(index + 1) % 3]]);
        const weakest = Math.min(...links.map(([from, to]) => before[from][to]));
        if (weakest > 0.5) cycles.push({ places, links, weakest });
      }
  return cycles.sort((one, other) => other.weakest - one.weakest);
}

function heatMap(run, order, before, isOnCycle) {
  const cell = Math.max(15, Math.min(46, Math.floor(384 / order.length)));
  const [margin, hasNumbers] = [26, cell >= 26];
  const opacityOf = (share) => 0.03 + (hasNumbers ? 0.47 : 0.97) * share; // paler, to keep numbers legible
  const middle = (place) => margin + cell * (place + 0.5);
  const size = margin + cell * order.length + 2;
  const square = (from, to, attributes) =>
    s("rect", {
      x: margin + cell * to + 1,
      y: margin + cell * from + 1,
      width: cell - 2,
      height: cell - 2,
      rx: 2,
      ...attributes,
    });
  const pairs = pairsOf(order.length).flatMap(([from, to]) => [
    [from, to],
    [to, from],
  ]);
  const cells = pairs.map(([from, to]) => {
    const share = before[from][to];
    const tip = `${percent(share)} that\n${sentenceOf(run, order[from])}\ncomes before\n${sentenceOf(run, order[to])}`;
    return s(
      "g",
      { class: "cell", "data-tip": tip },
      square(from, to, { class: "for", "fill-opacity": opacityOf(share) }),
      isOnCycle(from, to) && square(from, to, { class: "ring" }),
      hasNumbers && label(middle(to), middle(from), String(Math.round(100 * share)), "middle"),
    );
  });
  const names = order.map((item, place) => {
    const [name, className] = [shortened(nameOf(run, item), 21), `middle strong ${cell < 20 ? "tiny" : ""}`];
    return s(
      "g",
      { "data-tip": sentenceOf(run, item), "data-item": item },
      label(12, middle(place), name, className),
      label(middle(place), 12, name, className),
    );
  });
  const shade = (share) => [s("g", { "fill-opacity": opacityOf(share) }, boxSample("for")), percent(share)];
  const legend = [
    shade(0),
    shade(0.5),
    shade(1),
    pairs.some((pair) => isOnCycle(...pair)) && [boxSample("ring"), "on a cycle"],
  ];
  return drawing("Row before column, in %", Math.max(size, 300), size, legend, names, cells);
}

/** The selected prefix, then the other items as the order that it leads to, or the output, has them. */
function arrangement({ run, selected }) {
  const guide = !isWinner(run, selected) && isTrue(run, selected) ? run.truth : (run.winner?.prefix ?? []);
  return [...new Set([...selected.prefix, ...guide, ...run.items.keys()])];
}

function preferencesView(view) {
  const { run } = view;
  if (!run.isFinished) return hint("The preferences appear when the search has finished.");
  const order = arrangement(view);
  const before = order.map((first) => order.map((second) => run.preferences[first][second]));
  const cycles = cyclesOf(before);
  const cyclic = new Set(cycles.flatMap((cycle) => cycle.links.map(keyOf)));
  const isOnCycle = (from, to) => cyclic.has(keyOf([from, to]));
  const nodes = order.map((item) => vertexOf(run, item));

  const edges = pairsOf(order.length).map(([upper, lower]) => {
    const [from, to] = before[upper][lower] >= 0.5 ? [upper, lower] : [lower, upper];
    const firmness = 2 * before[from][to] - 1;
    return {
      from,
      to,
      side: from < to ? -1 : 1,
      className: isOnCycle(from, to) ? "cycle" : "preference",
      tip: `${nodes[from].name} before ${nodes[to].name}: ${percent(before[from][to])}`,
      style: `--firmness:${firmness.toFixed(2)}`,
    };
  });
  const reach = order.length > 20 ? 370 : 150;
  const { shapes, height, isolate } = arcDiagram(nodes, edges, reach + 18, reach);
  const legend = [
    [edgeSample("preference"), "before; thicker is surer"],
    cycles.length > 0 && [edgeSample("cycle"), "on a cycle"],
  ];
  const sides = [label(reach, 8, "agrees", "end faint"), label(reach + 36, 8, "disagrees", "faint")];
  const diagram = drawing(
    "The proposer’s preferences",
    2 * reach + 36,
    height + 20,
    legend,
    sides,
    s("g", { transform: "translate(0 20)" }, shapes),
  );

  const buttons = cycles.slice(0, SHOWN_CYCLES).map(({ places, weakest }, index) => {
    const path = [...places, places[0]].map((place) => nodes[place].name).join(" → ");
    const press = () => {
      const isOn = buttons[index].ariaPressed !== "true";
      buttons.forEach((button, other) => (button.ariaPressed = isOn && other === index));
      isolate(isOn && ((ends) => ends.every((end) => places.includes(end))));
    };
    return smallButton(path, press, {
      "aria-pressed": "false",
      "data-tip": `Its weakest link is ${percent(weakest)} sure`,
    });
  });
  const against = edges.filter((edge) => edge.side > 0).length;
  const count = cycles.length
    ? `${plural(cycles.length, "cycle")} of three${cycles.length > SHOWN_CYCLES ? ". The firmest" : ""}:`
    : "No cycles.";
  return h(
    "div",
    {},
    h(
      "div",
      { class: "side-by-side" },
      figure("preferences", diagram),
      figure("heat-map", heatMap(run, order, before, isOnCycle)),
    ),
    h("div", { class: "cycles" }, h("span", {}, count), buttons),
    hint(
      `The order shown begins with the selected prefix. The proposer disagrees with it on ${against} of ${plural(edges.length, "pair")}.`,
    ),
  );
}
