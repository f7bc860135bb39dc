// What the review page's panels share.

const query = (values) =>
  new URLSearchParams(
    Object.entries(values).flatMap(([name, value]) => [value].flat().flatMap((one) => (one ? [[name, one]] : []))),
  );

/** In full, since Gradio's <base> would take a bare "#…" to the first page. */
const address = (place) => `${location.href.split("#")[0]}#${query(place)}`;

/** A review route's JSON. A failure throws an Error whose message is for the reader. */
async function call(method, path, body) {
  const asFile = body instanceof Blob && { headers: { "Content-Type": "application/octet-stream" } };
  const response = await ask(`review/${path}`, body, { method, cache: "no-store", ...asFile });
  return response.status === 204 ? null : response.json();
}

const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${share > 0.99 && share < 1 ? 99 : Math.round(share * 100)}%`;
const decimal = (value) =>
  value
    .toFixed(2)
    .replace(/^-(?=0\.00)/, "")
    .replace("-", "−");
const hint = (...text) => h("p", { class: "hint" }, ...text);
const problem = (message) => h("p", { class: "problem", role: "alert" }, message);
const card = (title, ...content) => h("section", { class: "card" }, title && h("h2", {}, title), ...content);
const fill = (node, ...children) => node.replaceChildren(...children.flat().filter(Boolean));

function duration(seconds) {
  if (seconds === null) return "–";
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** A button that runs `action` once at a time. A failure shows below the button's row, and the form stays as it is. */
function button(label, action, kind = "small") {
  const node = h("button", { type: "button", class: kind }, label);
  node.addEventListener("click", async (event) => {
    if (node.ariaBusy === "true" || event.detail > 1) return; // a double click's second would land on the next task
    node.ariaBusy = "true";
    root.querySelector(".failure")?.remove();
    try {
      await action();
    } catch (error) {
      (node.closest(".actions") ?? node).after(h("div", { class: "failure" }, problem(error.message)));
    }
    node.ariaBusy = "false";
  });
  return node;
}

const actions = (...buttons) => h("div", { class: "actions" }, ...buttons);

/** A button that asks before it runs `action`. */
function deleteButton(label, question, action) {
  const isConfirmed = () =>
    new Promise((resolve) => {
      const onclose = () => {
        dialog.remove();
        resolve(dialog.returnValue === "delete");
      };
      const choices = actions(
        h("button", { class: "small", autofocus: true }, "Cancel"),
        h("button", { class: "small danger", value: "delete" }, "Delete for good"),
      );
      const form = h("form", { method: "dialog" }, h("h2", {}, question), hint("This cannot be undone."), choices);
      const dialog = root.appendChild(h("dialog", { "aria-label": question, onclose }, form));
      dialog.showModal();
    });
  return button(label, async () => (await isConfirmed()) && action(), "small danger");
}

let fieldCount = 0;

function field(label, control, help) {
  control.id = `review-field-${++fieldCount}`;
  if (help) control.setAttribute("aria-describedby", `${control.id}-help`);
  const name = h("label", { for: control.id }, label);
  const isSwitch = control.type === "checkbox";
  const parts = [...(isSwitch ? [control, name] : [name, control])];
  if (help) parts.push(h("p", { class: "hint", id: `${control.id}-help` }, help));
  return h("div", { class: isSwitch ? "field switch" : "field" }, parts);
}

const checkbox = (checked, onchange = null) => h("input", { type: "checkbox", checked, onchange });

/** `options` are pairs of a value and its label. */
const select = (options, chosen, onchange = null) =>
  h(
    "select",
    { onchange },
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );

/** The first cell of a row is its heading. */
function table(label, headings, rows) {
  const row = ([first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    );
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
  const body = h("table", {}, head, h("tbody", {}, rows.map(row)));
  return h("div", { class: "scroller", role: "region", "aria-label": label, tabindex: 0 }, body);
}
