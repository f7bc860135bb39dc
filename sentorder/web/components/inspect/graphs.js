// The two tournaments, CoVer's graph and the proposer's preferences. Nodes stand in a column, and edges are arcs beside it.

const NODE_RADIUS = 11;
const SHOWN_CYCLES = 6;

/** `nodes` are {name, tip, item}. `edges` are {from, to, side, className, tip, style}; `side` is -1, 1, or 0 for straight. */
function arcDiagram(nodes, edges, x, reach) {
  const pitch = nodes.length > 20 ? 30 : nodes.length > 8 ? 36 : 48;
  const yOf = (place) => NODE_RADIUS + 4 + pitch * place;

  function arc({ from, to, side, className, tip, style }) {
    const [start, end, way] = [yOf(from), yOf(to), Math.sign(to - from)];
    const bulge = side && 8 + ((reach - 8) * Math.abs(to - from)) / Math.max(4, nodes.length - 1);
    const rim = x + side * NODE_RADIUS;
    const curve = side
      ? `A${bulge} ${Math.abs(end - start) / 2} 0 0 ${side * way > 0 ? 1 : 0} ${rim} ${end}`
      : `V${end}`;
    const head = `M${rim + side * bulge - 3.5} ${(start + end) / 2 - 3.5 * way}h7l-3.5 ${7 * way}z`;
    return s(
      "g",
      { class: `edge ${className}`, "data-ends": `${from} ${to}`, "data-tip": tip, style },
      s("path", { d: `M${rim} ${start}${curve}` }),
      s("path", { d: head, class: "head" }),
    );
  }

  const arcs = s("g", {}, edges.map(arc));

  /** Fades the edges whose ends fail `test`. */
  function isolate(test = () => true) {
    [...arcs.children].forEach((shape, index) =>
      shape.classList.toggle("faded", !test([edges[index].from, edges[index].to])),
    );
  }

  const circles = nodes.map(({ name, tip, item }, place) => {
    const circle = s(
      "g",
      { class: "vertex", "data-tip": tip, "data-item": item, tabindex: 0, role: "img", "aria-label": tip },
      s("circle", { cx: x, cy: yOf(place), r: NODE_RADIUS }),
      label(x, yOf(place), shortened(name, 21), "middle strong"),
    );
    for (const type of ["pointerenter", "focus"])
      circle.addEventListener(type, () => isolate((ends) => ends.includes(place)));
    for (const type of ["pointerleave", "blur"]) circle.addEventListener(type, () => isolate());
    return circle;
  });
  return { shapes: [arcs, circles], height: yOf(nodes.length - 1) + NODE_RADIUS + 4, yOf, isolate };
}

const vertexOf = (run, item) => ({ name: nameOf(run, item), tip: sentenceOf(run, item), item });
const pairsOf = (count) =>
  Array.from({ length: count }, (_, to) => Array.from({ length: to }, (_, from) => [from, to])).flat();
const edgeSample = (className) => s("g", { class: `edge ${className}` }, lineSample());

function coverView({ run, selected }) {
  const shares = run.shares?.[selected.key];
  if (!run.options.verify) return hint("This run had no verifier, so there is no graph. Choose one under “What if”.");
  if (!run.isFinished) return hint("The graphs appear when the search has finished.");
  if (!shares)
    return hint("CoVer never read this prefix, so it has no graph. Select another, or force this one under “What if”.");

  const nodes = [
    { name: "¶", tip: "The paragraph node: the whole prefix" },
    ...selected.prefix.map((item) => vertexOf(run, item)),
  ];
  const edges = pairsOf(nodes.length).map(([from, to]) => {
    const [className, side] = from === 0 ? ["paragraph", 1] : to === from + 1 ? ["sequential", 0] : ["skip", -1];
    return {
      from,
      to,
      side,
      className,
      tip: `${capitalised(className)} edge, ${nodes[from].name} → ${nodes[to].name}`,
    };
  });
  const reach = nodes.length > 8 ? 130 : 70;
  const { shapes, height, yOf } = arcDiagram(nodes, edges, reach + 20, reach);
  const [width, half, scale] = [780, 40, largest(shares)];
  const zero = 2 * reach + 92 + half;
  const details = nodes.map(({ item, tip }, place) => {
    const [share, y] = [shares[place], yOf(place)];
    const length = (half * Math.abs(share)) / scale;
    return s(
      "g",
      { class: "share", "data-tip": tip, "data-item": item },
      label(zero - half - 6, y, signed(share), "end"),
      s("rect", {
        x: share < 0 ? zero - length : zero,
        y: y - 6,
        width: length,
        height: 12,
        class: share < 0 ? "against" : "for",
      }),
      label(
        zero + half + 12,
        y,
        place ? shortened(run.items[item], width - zero - half - 12) : "The paragraph node",
        place ? null : "faint",
      ),
    );
  });
  const legend = [
    ...["paragraph", "sequential", "skip"].map((kind) => [edgeSample(kind), `${kind} edge`]),
    [boxSample("for"), "the node’s share of the logit"],
  ];
  const axis = s("path", { d: `M${zero} 0V${height}`, class: "axis" });
  return h(
    "div",
    {},
    figure("graph", drawing("CoVer’s graph of the selected prefix", width, height, legend, shapes, details, axis)),
    hint(
      `The shares add up to the graph’s logit, ${decimal(sum(shares))}. Weighted, that gives the graph term, ${decimal(selected.terms.graph)}. `,
      "Point at a node to see its sentence and its edges alone.",
    ),
  );
}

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
  const margin = 26;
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
      square(from, to, { class: "for", "fill-opacity": 0.04 + 0.96 * share }),
      isOnCycle(from, to) && square(from, to, { class: "ring" }),
      cell >= 26 &&
        label(middle(to), middle(from), String(Math.round(100 * share)), share > 0.65 ? "middle inverse" : "middle"),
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
  const shade = (share) => [s("g", { "fill-opacity": 0.04 + 0.96 * share }, boxSample("for")), percent(share)];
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
      style: `--firmness:${firmness.toFixed(2)};--weight:${order.length > 20 ? 0.3 : order.length > 8 ? 0.7 : 1}`,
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
      isolate((ends) => !isOn || ends.every((end) => places.includes(end)));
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
