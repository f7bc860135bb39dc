// Who is annotating. Where there is a login, the server ignores the name that we send.

import { askJson } from "./requests.js";

const NAME_KEY = "sentorder-annotator";

export const rememberedName = () => localStorage.getItem(NAME_KEY);
export const rememberName = (name) => localStorage.setItem(NAME_KEY, name);

export const callAs = (annotator, route, body, options) =>
  askJson(route, { annotator, ...body }, { signal: AbortSignal.timeout(60_000), ...options });
