import { h } from "./dom.js";
import { announce } from "./widgets.js";

/** Copies `text`, and says on the Copy button whether that worked. */
export async function copyText(text, copyButton) {
  const isCopied =
    (await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    )) || copyBySelecting(text);
  announce((copyButton.textContent = isCopied ? "Copied" : "The browser refused to copy"));
  setTimeout(() => (copyButton.textContent = "Copy"), 2000);
  return isCopied;
}

/** Pages that are not on localhost or HTTPS have no clipboard API. */
function copyBySelecting(text) {
  const box = document.body.appendChild(h("textarea.unseen", text));
  box.select();
  const isCopied = document.execCommand("copy");
  box.remove();
  return isCopied;
}
