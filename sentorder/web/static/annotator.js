// Who is annotating. Where there is a login, the server refuses any name but the account's.

import { askJson } from "./requests.js";

const NAME_KEY = "sentorder-annotator";

/** Whose page this is, even if someone else signs in later. Null where there is no login. */
export const accountName = askJson("account").then(
  ({ name }) => name,
  () => null,
);

export const rememberedName = () => localStorage.getItem(NAME_KEY);
export const rememberName = (name) => localStorage.setItem(NAME_KEY, name);

export const callAs = (annotator, route, body, options) =>
  askJson(route, { annotator, ...body }, { signal: AbortSignal.timeout(60_000), ...options });
