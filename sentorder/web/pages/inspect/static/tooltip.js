import { h } from "../../../static/dom.js";

/** Shows `data-tip` beside whatever is pointed at or focused within `root`. */
export function tooltip(root) {
  const tip = h("div.tip", { role: "tooltip", hidden: true });
  function show({ target }) {
    const owner = target.closest("[data-tip]");
    tip.hidden = !owner;
    if (!owner) return;
    tip.textContent = owner.dataset.tip.replace(/^(.{300}).+$/gmu, "$1…");
    const { left, top, bottom } = owner.getBoundingClientRect();
    const hasRoomBelow = bottom + tip.offsetHeight + 8 < innerHeight;
    tip.style.left = `${Math.max(8, Math.min(left, innerWidth - tip.offsetWidth - 24))}px`;
    tip.style.top = `${hasRoomBelow ? bottom + 6 : Math.max(8, top - tip.offsetHeight - 6)}px`;
  }
  for (const type of ["pointerover", "focusin"]) root.addEventListener(type, show);
  for (const type of ["pointerleave", "focusout", "keydown"]) root.addEventListener(type, () => (tip.hidden = true));
  addEventListener("scroll", () => (tip.hidden = true), { passive: true });
  return tip;
}
