import { fill } from "./dom.js";
import { problem } from "./widgets.js";

const TYPING_PAUSE = 350;

/**
 * Runs `job` after a pause, or at once with `.now()`. `job` gets a function that tells whether a later run has begun.
 * If the latest run fails, `box` shows why.
 */
export function whenCalm(box, job) {
  let timer, running;
  let turns = 0;
  const later = () => (clearTimeout(timer), (timer = setTimeout(later.now, TYPING_PAUSE)));
  later.now = (...values) => {
    const turn = ++turns;
    timer = clearTimeout(timer);
    const isStale = () => turn !== turns;
    return (running = job(isStale, ...values).catch((error) => isStale() || fill(box, problem(error.message))));
  };
  later.settled = () => (timer ? later.now() : running);
  return later;
}
