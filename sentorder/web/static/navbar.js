// Where there is a login: hides the links that this account cannot follow, and adds Sign out.

import { h } from "./dom.js";
import { askJson } from "./requests.js";
import "./tab_state.js"; // on every page, so that signing out erases what the tab kept
import { watchTheWait } from "./waiting.js";

watchTheWait(); // the models may still be downloading

const account = await askJson("account").catch(() => ({}));
const form = h("form", { method: "post", action: "/logout", id: "sign-out" }, h("button", `Sign out ${account.name}`));

function dress() {
  const navbar = document.querySelector(".nav-holder nav");
  if (!navbar || navbar.contains(form)) return;
  for (const link of navbar.querySelectorAll("a"))
    if (account.closed_pages.includes(link.pathname)) link.style.display = "none";
  navbar.append(form);
}

if (account.name) {
  new MutationObserver(dress).observe(document.body, { childList: true, subtree: true }); // Gradio draws it later
  dress();
}
