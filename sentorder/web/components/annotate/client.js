// Calling the task routes. It needs requests.js. Where there is a login, the server ignores the name that we send.

const NAME_KEY = "sentorder-annotator";

/** The answer, or null if it has no body. */
async function callAs(annotator, route, body = {}, options = {}) {
  const response = await ask(route, { annotator, ...body }, { signal: AbortSignal.timeout(60_000), ...options });
  return response.status === 204 ? null : response.json();
}
