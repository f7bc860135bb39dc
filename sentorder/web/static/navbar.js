// The links to the pages that this account may open, some of them in menus, and Sign out where there is a login.

import { h } from "./dom.js";
import { askJson } from "./requests.js";
import "./tab_state.js"; // on every page, so that signing out erases what the tab kept
import { watchTheWait } from "./waiting.js";

watchTheWait(); // the models may still be downloading

const account = await askJson("account").catch(() => ({ closed_pages: [] }));

function menu(title, links) {
  const isCurrent = links.some((link) => link.hasAttribute("aria-current"));
  const summary = h("summary", { "aria-current": isCurrent && "true" }, title);
  const details = h("details", summary, h("div", links));
  for (const type of ["pointerdown", "focusin"])
    document.addEventListener(type, ({ target }) => details.contains(target) || (details.open = false));
  addEventListener("pagehide", () => (details.open = false)); // or Back would show it open
  details.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    details.open = false;
    summary.focus();
  });
  return details;
}

/** `pages` are those of pages/__init__.py, and `here` is the path of this one. */
export function navbar({ pages, here }) {
  const open = pages.filter(({ path }) => !account.closed_pages.includes(path));
  const link = ({ title, path }) => h("a", { href: path, "aria-current": path === here && "page" }, title);
  const linksIn = (name) => open.filter(({ group }) => group === name).map(link);
  const groups = [...new Set(open.map(({ group }) => group))];
  return h(
    "nav",
    { "aria-label": "Pages" },
    groups.map((name) => (name ? menu(name, linksIn(name)) : linksIn(name))),
    account.name && h("form", { method: "post", action: "/logout" }, h("button", `Sign out ${account.name}`)),
  );
}
