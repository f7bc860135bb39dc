// The page's routes.

import { askJson } from "../../../static/requests.js";

export const API = "/api/evaluate";

export const answerOf = (route, ...request) => askJson(`evaluate/${route}`, ...request);
