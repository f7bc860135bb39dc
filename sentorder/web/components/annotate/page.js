// /annotate: finds out who is there, then gives them a desk and the keyboard.

const root = mount("annotate", () => {});
let desk;

function heading(...rest) {
  return h("header", {}, h("h1", {}, "Annotate"), ...rest);
}

function askName() {
  const field = h("input", {
    required: true,
    maxlength: 100,
    pattern: ".*\\S.*",
    autocomplete: "nickname",
    value: localStorage.getItem(NAME_KEY),
  });
  function begin(event) {
    event.preventDefault();
    localStorage.setItem(NAME_KEY, field.value.trim());
    openDesk(field.value.trim(), true);
  }
  const help = h("p", { class: "hint" }, "It is stored with your answers, and brings you back to your own tasks.");
  desk = null;
  root.replaceChildren(
    heading(),
    h(
      "form",
      { class: "result", onsubmit: begin },
      h("label", {}, "Your name", field),
      help,
      h("button", { class: "primary" }, "Start"),
    ),
  );
  field.focus();
}

function openDesk(name, canChange) {
  desk = makeDesk(name);
  root.replaceChildren(
    heading(
      h("span", { class: "hint" }, `as ${name}`),
      canChange && h("button", { class: "small", onclick: askName }, "Change name"),
    ),
    desk.element,
  );
  desk.start();
}

function onKey(event) {
  const { target, ctrlKey, metaKey, altKey } = event;
  if (!desk || !root.isConnected || altKey || event.isComposing || !(root.contains(target) || target === document.body))
    return;
  const [card, isTyping] = [desk.card(), target.matches("textarea, select")];
  let key = event.key === "Enter" ? "Enter" : event.key.toUpperCase();
  if (isTyping && key === "ESCAPE") return card?.focus();
  if (ctrlKey || metaKey) key = { Enter: "Enter", Z: isTyping ? null : "U" }[key];
  else if (isTyping || (key === "Enter" && target.matches("button:not([tabindex]), summary"))) return;

  if (/^[1-9]$/.test(key)) return card?.selectByName(Number(key));
  if (key === "J" || key === "K") return card?.selectNeighbour(key === "J" ? 1 : -1);
  const control = [...root.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.getAttribute("aria-keyshortcuts") === key,
  );
  if (!control || control.closest("[hidden]")) return;
  event.preventDefault();
  if (control.matches("textarea")) control.focus();
  else if (!event.repeat && !root.querySelector(".dragged")) control.click(); // a held key must not accept task after task
}

document.addEventListener("keydown", onKey);

ask("account")
  .then((response) => response.json())
  .catch(() => ({}))
  .then(({ name }) => {
    const known = name ?? localStorage.getItem(NAME_KEY);
    known ? openDesk(known, !name) : askName();
  });
