// Talking to the app's JSON routes.

import { PATIENCE_MS, ticket, watchTheWait } from "./waiting.js";

const noAnswer = () => {
  throw new Error("The app does not answer. Check that it is still running.");
};

/**
 * The response to a GET or, with a body, a POST. A Blob is sent as a file, and anything else as JSON.
 * A failure throws the app's own message.
 */
export async function ask(route, body, options) {
  const isFile = body instanceof Blob;
  const headers = { "Content-Type": isFile ? "application/octet-stream" : "application/json", "X-Ticket": ticket };
  const content = body && { method: "POST", headers, body: isFile ? body : JSON.stringify(body) };
  const watching = body && setTimeout(watchTheWait, PATIENCE_MS);
  const response = await fetch(`/api/${route}`, { cache: "no-store", ...content, ...options }).catch(noAnswer);
  if (response.headers.get("Content-Type") !== "application/x-ndjson") clearTimeout(watching);
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const message =
    typeof detail === "string" ? detail : `The app failed or was stopped (error ${response.status}). Try again.`;
  throw Object.assign(new Error(message), { status: response.status });
}

/** The answer itself, or null if there is none. */
export async function askJson(...request) {
  const response = await ask(...request);
  return response.status === 204 ? null : response.json().catch(noAnswer);
}

/** A list repeats its name, and empty values are left out. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value));
}

/** The events of a response that `stream` in streams.py sends, as they arrive. */
export async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read().catch(noAnswer)).done; ) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
