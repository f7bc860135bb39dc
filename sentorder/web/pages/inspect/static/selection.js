import { h } from "../../../static/dom.js";
import { capitalised, decimal, joined } from "../../../static/format.js";
import { hint } from "../../../static/widgets.js";
import { sentenceList, TRUE, WINNER } from "./pieces.js";
import { fateOf, isScored, isTrue, isWinner } from "./runs.js";

export function selectionCard({ run, selected }) {
  const rest = [...run.items.keys()].filter((item) => !selected.prefix.includes(item));
  const roles = [isWinner(run, selected) && `${WINNER} leads to the output`, isTrue(run, selected) && `${TRUE} true`];
  const total =
    isScored(run, selected) && `total ${decimal(selected.total)}${selected.afterwards ? ", scored afterwards" : ""}`;
  const newest = selected.prefix.at(-1);
  return h(
    "aside.card.selection.scroll",
    { tabindex: 0, "aria-label": "Selected prefix" },
    h("h3", "Selected prefix"),
    hint(joined([capitalised(fateOf(run, selected)), total, ...roles])),
    sentenceList("ol.placed", run, selected.prefix, (item) => ({ class: item === newest && "newest" })),
    rest.length > 0 && [hint("Not yet placed"), sentenceList("ul.hint", run, rest)],
  );
}
