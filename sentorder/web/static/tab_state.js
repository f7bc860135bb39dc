// What a page keeps through reload and Back. It belongs to one tab, and ends with that tab or with the sign-in.
// A page calls `keepInTab` once. `readTab` and `writeTab` are for single values.
// While something does not fit into the storage, the browser warns before the page is left.

import { notify } from "./undo.js";

const keyOf = (name) => `sentorder.${name}`;
const currentVisit = () => document.cookie.match(/(?:^| )sentorder_visit=([^;]*)/)?.[1] ?? ""; // see login.py
const visit = currentVisit();
const keepers = new Map();
const unkept = new Set();
let leftAs;

/** Undefined if the storage is full or forbidden. */
function attempt(action) {
  try {
    return action();
  } catch {}
}

/** Null if there is none. */
export function readTab(name) {
  const text = attempt(() => sessionStorage.getItem(keyOf(name))) ?? "null";
  const value = attempt(() => JSON.parse(text));
  if (value !== undefined) return value;
  writeTab(name, null);
  notify("What this tab had kept is damaged, and could not be brought back.");
  return null;
}

/** Null removes it. Returns whether it was kept. */
export function writeTab(name, value) {
  const write = () => (sessionStorage.setItem(keyOf(name), JSON.stringify(value)), true);
  if (value == null) attempt(() => sessionStorage.removeItem(keyOf(name)));
  const isKept = value == null || (visit === currentVisit() && attempt(write));
  unkept[isKept ? "delete" : "add"](name);
  return Boolean(isKept);
}

/**
 * Calls `restore(state)` now if the tab has one, and keeps `current()` whenever the page is left or hidden.
 * A state is JSON, or null for nothing. If `restore` throws, the state counts as damaged and the page starts afresh.
 */
export function keepInTab(name, current, restore) {
  const state = readTab(name);
  try {
    if (state !== null) restore(state);
    keepers.set(name, current);
  } catch {
    sessionStorage.setItem(keyOf(name), "damaged");
    location.reload();
  }
}

function keepAll() {
  for (const [name, current] of keepers) writeTab(name, current());
}

function dropOtherVisits() {
  if ((sessionStorage.getItem(keyOf("visit")) ?? "") === currentVisit()) return;
  sessionStorage.clear();
  sessionStorage.setItem(keyOf("visit"), currentVisit());
}

const everything = () => attempt(() => currentVisit() + Object.entries(sessionStorage).sort());

attempt(dropOtherVisits);
document.addEventListener("visibilitychange", () => document.hidden && keepAll());
addEventListener("beforeunload", (event) => (keepAll(), unkept.size && event.preventDefault()));
addEventListener("pagehide", () => (keepAll(), attempt(dropOtherVisits), (leftAs = everything())));
addEventListener("pageshow", ({ persisted }) => {
  // Back may bring up the page as it was left, although the tab has moved on.
  if (!persisted || (visit === currentVisit() && leftAs === everything())) return;
  keepers.clear();
  unkept.clear();
  location.reload();
});
