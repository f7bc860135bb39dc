// The loss curves, and the bar that shows a change with its interval.

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Each value's mean with those around it. */
function smoothed(values) {
  const reach = Math.ceil(values.length / 12);
  return values.map((_, index) => {
    const near = values.slice(Math.max(0, index - reach), index + reach + 1);
    return near.reduce((sum, value) => sum + value) / near.length;
  });
}

/** `steps` is how many there will be in the end. */
function lossCurve(title, losses, steps) {
  const [low, high] = [Math.min(...losses), Math.max(...losses)];
  const point = (loss, step) => `${(100 * step) / Math.max(1, steps - 1)},${(100 * (high - loss)) / (high - low || 1)}`;
  const line = (kind, values) => svg("polyline", { class: kind, points: values.map(point).join(" ") });
  const trend = smoothed(losses);
  const summary = `loss from ${trend[0].toPrecision(3)} to ${trend.at(-1).toPrecision(3)}`;
  return h(
    "figure",
    { class: "loss" },
    h("figcaption", {}, h("strong", {}, title), h("span", { class: "hint" }, summary)),
    h("div", { class: "y hint", "aria-hidden": "true" }, [high, low].map((loss) => h("span", {}, loss.toPrecision(3)))),
    svg(
      "svg",
      { viewBox: "0 -4 100 108", preserveAspectRatio: "none", "aria-hidden": "true" },
      line("raw", losses),
      line("trend", trend),
    ),
    h("div", { class: "x hint", "aria-hidden": "true" }, h("span", {}, "step 1"), h("span", {}, steps)),
  );
}

function lossCurves({ losses, stage, total }) {
  const curve = ([title, values]) => lossCurve(title, values, title === stage ? total : values.length);
  return h("div", { class: "losses" }, Object.entries(losses).map(curve));
}

/** Zero is in the middle, and each end lies `reach` from it. The table beside it has the numbers. */
function intervalBar({ value, low, high }, reach) {
  const x = (change) => `${50 + (46 * change) / reach}%`;
  return svg(
    "svg",
    { class: "interval", "aria-hidden": "true" },
    svg("line", { class: "zero", x1: "50%", x2: "50%", y1: 0, y2: "100%" }),
    svg("line", { class: "range", x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: x(value), cy: "50%", r: 4.5 }),
  );
}
