// Calling the task routes. Where there is a login, the server ignores the name that we send.

const NAME_KEY = "sentorder-annotator";
const NO_ANSWER = "The app did not answer. Is it still running?";

/** The answer, or null if it has no body. A failure throws an Error with a message to show, and any `status`. */
async function callAs(annotator, path, body = {}, options = {}) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ annotator, ...body }),
    signal: AbortSignal.timeout(60_000),
    ...options,
  };
  let response;
  try {
    response = await fetch(`api/${path}`, request);
    if (response.ok) return response.status === 204 ? null : await response.json();
  } catch {
    throw new Error(NO_ANSWER);
  }
  const { status } = response;
  const { detail } = await response.json().catch(() => ({}));
  const message = status === 401 ? "You are signed out. Sign in again in another tab." : (detail ?? NO_ANSWER);
  throw Object.assign(new Error(message), { status });
}
