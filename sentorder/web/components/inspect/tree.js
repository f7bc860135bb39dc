// The search as a tree: a column for each step.

const TREE_ROW = 26;
const MOST_TREE_NODES = 25_000; // more would freeze the page

/** Each step's nodes, in an order in which no edges cross and the output's path runs along the top. */
function treeColumns(run, isShown) {
  let rows = new Map([["", 0]]);
  return run.steps.map((nodes) => {
    const column = nodes
      .filter(isShown)
      .map((node) => ({ node, parentRow: rows.get(keyOf(node.prefix.slice(0, -1))) }));
    column.sort((a, b) => a.parentRow - b.parentRow || isWinner(run, b.node) - isWinner(run, a.node));
    rows = new Map(column.map(({ node }, place) => [node.key, place]));
    return column;
  });
}

function treeDrawing(run, columns) {
  const pitch = Math.max(64, Math.min(170, Math.floor(780 / run.items.length)));
  const showsTotals = pitch >= 125;
  const width = showsTotals ? 92 : 38;
  const [xOf, yOf] = [(step) => 34 + pitch * step, (place) => 24 + TREE_ROW * (place + 0.5)];

  function edge({ node, parentRow }, step, place) {
    const [from, to] = [step ? xOf(step - 1) + width : 8, xOf(step)];
    const d = `M${from} ${yOf(parentRow)}C${(from + to) / 2} ${yOf(parentRow)} ${(from + to) / 2} ${yOf(place)} ${to} ${yOf(place)}`;
    return [
      s("path", { d, class: `branch ${isWinner(run, node) ? "winner" : ""}`, "data-path": node.key }),
      isTrue(run, node) && s("path", { d, class: "branch true" }),
    ];
  }

  function box({ node }, step, place) {
    const item = node.prefix.at(-1);
    const [x, y, fate] = [xOf(step), yOf(place), fateOf(run, node)];
    const total = isScored(run, node) ? decimal(node.total) : null;
    const kinds = [
      node.kept ? "kept" : node.unreached ? "unreached" : "lost",
      isWinner(run, node) && "winner",
      isTrue(run, node) && "true",
      node.afterwards && "afterwards",
    ];
    return s(
      "g",
      {
        class: ["node", ...kinds].filter(Boolean).join(" "),
        "data-prefix": node.key,
        "data-tip": `${sentenceOf(run, item)}\n${namesOf(run, node.prefix)} · ${fate}${total ? ` · total ${total}` : ""}`,
      },
      s("rect", { x, y: y - 10, width, height: 20, rx: 6 }),
      label(x + 19, y, shortened(nameOf(run, item), 28) + (isTrue(run, node) ? TRUE : ""), "middle strong"),
      showsTotals && total && label(x + width - 5, y, total, "end"),
    );
  }

  const each = (draw) => columns.flatMap((column, step) => column.flatMap((entry, place) => draw(entry, step, place)));
  const lostAt = run.diagnosis?.step;
  return drawing(
    "Search tree",
    Math.max(320, xOf(run.items.length - 1) + width + 12),
    yOf(Math.max(...columns.map((column) => column.length))),
    [
      [lineSample("branch winner"), "output"],
      run.truth && [lineSample("branch true"), `${TRUE} true order`],
      [boxSample("node kept"), "kept"],
      [boxSample("node lost"), "not kept"],
      columns.some((column) => column.some(({ node }) => node.unreached)) && [
        boxSample("node unreached"),
        "not reached",
      ],
    ],
    columns.map((_, step) =>
      label(
        xOf(step) + width / 2,
        8,
        `${showsTotals ? "Step " : ""}${step + 1}${step + 1 === lostAt ? " ✕" : ""}`,
        "middle faint",
      ),
    ),
    each(edge),
    s("circle", { cx: 8, cy: yOf(0), r: 4, class: "for" }),
    each(box),
  );
}

function treeView({ run }) {
  const isExplored = (node) => node.kept || node.verified || isTrue(run, node);
  const count = sum(run.steps.map((nodes) => nodes.length));
  const others = sum(run.steps.map((nodes) => nodes.filter((node) => !isExplored(node)).length));
  const root = h("div");
  const toggle = h("input", {
    type: "checkbox",
    disabled: count > MOST_TREE_NODES,
    onchange: () => (draw(), toggle.focus()),
  });
  const choice = h(
    "label",
    { class: "hint choice" },
    toggle,
    `Show ${others} ${run.options.verify ? "not verified" : "pruned"}`,
  );

  function draw() {
    root.replaceChildren(
      figure(
        "tree",
        treeDrawing(
          run,
          treeColumns(run, (node) => toggle.checked || isExplored(node)),
        ),
        others > 0 && choice,
      ),
      hint(
        "Each box adds one sentence. Click it to select that prefix everywhere.",
        run.diagnosis?.step && " Totals in italics were computed after the search.",
        toggle.disabled && " The others are too many to draw: see Steps.",
      ),
    );
  }

  draw();
  return root;
}
