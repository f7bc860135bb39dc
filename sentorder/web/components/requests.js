// Talking to the app's JSON routes.

/** The response to a GET or, with a body, a POST. An object is sent as JSON. A failure throws the app's own message. */
async function ask(route, body, options = {}) {
  const isPlain = body?.constructor === Object;
  const content = { method: "POST", headers: { "Content-Type": "application/json" }, body: isPlain ? JSON.stringify(body) : body };
  const response = await fetch(`/api/${route}`, { ...(body === undefined ? {} : content), ...options }).catch(() => {
    throw new Error("The app does not answer. Check that it is still running.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The app answered ${response.status}. Try again.`;
  throw Object.assign(new Error(message), { status: response.status });
}

/** The events of a response that `stream` in streams.py sends, as they arrive. */
async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
