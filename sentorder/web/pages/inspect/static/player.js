// Play, pause, step and scrub.

import { h } from "../../../static/dom.js";
import { input } from "../../../static/fields.js";
import { button } from "../../../static/widgets.js";
import { moverOf } from "./runs.js";

const PLAY_MILLISECONDS = 900;

/** `go(step)` is asked to move to a step, counted from 0. */
export function player(go) {
  let [step, last, timer] = [0, 0, null];
  const play = button("Play", () => toggle(), { class: "small play" });
  const slider = input("range", { min: 1, "aria-label": "Step", oninput: () => move(slider.valueAsNumber - 1 - step) });
  const ticks = h("div.ticks", { "aria-hidden": "true" });
  const position = h("span.position");

  function toggle(isOn = !timer) {
    clearInterval(timer);
    const advance = () => (go(Math.min(step + 1, last)), step === last && toggle(false));
    timer = isOn ? setInterval(advance, PLAY_MILLISECONDS) : null;
    play.textContent = isOn ? "Pause" : "Play";
    if (isOn && step === last) go(0);
  }

  function move(by) {
    toggle(false);
    go(Math.max(0, Math.min(last, step + by)));
  }

  function tick(run, index) {
    const marks = [
      run.steps[index]?.[0].shift > 0 && ["▲", `${moverOf(run, run.steps[index][0])} changed the leader`],
      run.diagnosis?.step === index + 1 && ["✕", "the true order left the beam"],
    ].filter(Boolean);
    const tip = marks.length > 0 && `Step ${index + 1}: ${marks.map(([, meaning]) => meaning).join("; ")}`;
    const style = `left:${(100 * index) / (run.items.length - 1)}%`;
    const signs = marks.map(([mark]) => mark).join("") || "·";
    return h("span", { style, "data-tip": tip, onclick: () => move(index - step) }, signs);
  }

  function update(run, current) {
    [step, last] = [current, run.steps.length - 1];
    Object.assign(slider, { max: run.items.length, value: step + 1 });
    position.textContent = slider.ariaValueText = `Step ${step + 1} of ${run.items.length}`;
    ticks.replaceChildren(...run.items.map((_, index) => tick(run, index)));
  }

  slider.addEventListener("keydown", (event) => event.key === " " && (event.preventDefault(), toggle()));
  const root = h(
    "div.player",
    play,
    button("←", () => move(-1), { "aria-label": "Previous step" }),
    button("→", () => move(1), { "aria-label": "Next step" }),
    h("div.scrubber", slider, ticks),
    position,
  );
  return { root, update, move, stop: () => toggle(false) };
}
