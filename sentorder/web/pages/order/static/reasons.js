// Why a sentence follows the one above it. The models are asked only when someone wants to know.

import { fill, h } from "../../../static/dom.js";
import { askJson } from "../../../static/requests.js";
import { button } from "../../../static/widgets.js";

/** `texts` are the items' nodes. Call `update` after each change of `currentOrder()`. */
export function reasons(items, texts, currentOrder) {
  const cues = new Map(); // by join; null where no word stands out
  const status = h("span.hint", { role: "status" });
  const toggle = button("Why this order?", () => ((isOn = !isOn), update()), { class: "small why" });
  const joins = () => currentOrder().flatMap((item, place, order) => (place ? [[order[place - 1], item]] : []));
  let [isOn, isAsking] = [false, false];

  function draw() {
    const shown = new Map(isOn ? joins().map((join) => [join[1], cues.get(String(join))]) : []);
    texts.forEach((node, item) => {
      const [cue, letters] = [shown.get(item), [...items[item]]];
      if (!cue) return node.firstElementChild && fill(node, items[item]);
      const [before, after] = [letters.slice(0, cue.start), letters.slice(cue.end)].map((part) => part.join(""));
      fill(node, before, h("mark", cue.word), after, h("span.hint.reason", cue.text));
    });
    toggle.ariaPressed = String(isOn);
    status.textContent = !isOn || [...shown.values()].some(Boolean) ? "" : "No single word stands out.";
  }

  async function update() {
    draw();
    const join = isOn && joins().find((one) => !cues.has(String(one)));
    if (!join) return;
    status.textContent = "Asking the model…";
    if (isAsking) return;
    isAsking = true;
    const answer = await askJson("explain", { items: join.map((item) => items[item]) }).catch((error) => error);
    isAsking = false;
    if (answer.cues) cues.set(String(join), answer.cues[0]);
    else isOn = false;
    if (toggle.isConnected) update();
    if (!answer.cues) status.textContent = answer.message;
  }

  return { node: h("div.reasons", toggle, status), update };
}
