// How far the check has come, and the way to the next proposal.

import { h } from "../../../static/dom.js";
import { joined, plural } from "../../../static/format.js";
import { announce, button } from "../../../static/widgets.js";
import { checkAll, checkable, checker, draft, isUnsaved, on, proposalsFor } from "./session.js";
import { sheet } from "./sheet.js";

const title = h("strong.title");
const summary = h("span.summary");
const progress = h("progress", { "aria-label": "Checked so far" });
const pause = button("Cancel", () => (checker.isBusy ? (checker.cancel(), on.draw()) : checkAll()));
const next = button("Next proposal", goToNext, { class: "small next" });
export const checkStatus = h("div.status", title, summary, progress, pause, next);

export function drawStatus() {
  const ids = checkable();
  const done = ids.filter((id) => checker.isDone(id));
  const doubtful = done.filter((id) => proposalsFor(id).length).length;
  const failed = done.filter((id) => checker.answer(id).problem).length;
  const isFinished = done.length === ids.length;
  const changes = draft.changes.length;
  const facts = [
    !isFinished && progressInWords(ids, done),
    doubtful ? `${plural(doubtful, "place")} to look at` : isFinished && failed < ids.length && "Nothing to move",
    failed && `${failed} not checked`,
    changes ? `${plural(changes, "change")}${isUnsaved() ? ", not saved" : " saved"}` : isUnsaved() && "Not saved",
  ];
  title.textContent = draft.name || "Your text";
  summary.textContent = joined(facts);
  if (!checker.isBusy && !progress.hidden) announce(summary.textContent);
  Object.assign(progress, { max: ids.length || 1, value: done.length, hidden: !checker.isBusy });
  Object.assign(pause, { textContent: checker.isBusy ? "Cancel" : "Continue", hidden: isFinished });
  next.ariaDisabled = !doubtful;
}

function progressInWords(...lists) {
  const [all, done] = lists.map((ids) => ids.filter((id) => !draft.isRun(id)).length);
  if (done < all) return `${checker.isBusy ? "Checked" : "Stopped after"} ${done} of ${all}`;
  return checker.isBusy ? "Checking the paragraphs’ order" : "Stopped before the paragraphs’ order";
}

let lastVisited = null;

function goToNext() {
  const all = [...sheet.querySelectorAll(".proposals")];
  const isAhead = (node) => lastVisited.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
  lastVisited = (lastVisited?.isConnected && all.find(isAhead)) || all[0];
  lastVisited?.querySelector("button").focus({ preventScroll: true });
  lastVisited?.closest(".line").scrollIntoView({ block: "center" });
}
