// The page's routes, and what it remembers.

import { askJson } from "../../../static/requests.js";

export const API = "/api/evaluate";

export const answerOf = (route, ...request) => askJson(`evaluate/${route}`, ...request);

/** Kept while the tab is open, so that Back from a failure returns to the same view. */
export const remembered = {
  get: (key) => JSON.parse(sessionStorage.getItem(`sentorder.evaluate.${key}`)),
  set: (key, value) => sessionStorage.setItem(`sentorder.evaluate.${key}`, JSON.stringify(value)),
};
