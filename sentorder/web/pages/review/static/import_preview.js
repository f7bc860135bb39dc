// What an import would add.

import { h } from "../../../static/dom.js";
import { capitalised, joined, plural, whole } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { actions, hint, note } from "../../../static/widgets.js";

export function drawPreview(preview, commit) {
  const counts = [
    plural(preview.new, "new task"),
    preview.gold && `${whole(preview.gold)} of them gold`,
    preview.with_also && `${whole(preview.with_also)} with several right orders`,
    preview.with_suggestion && `${whole(preview.with_suggestion)} with a suggestion`,
    preview.repeated && `${whole(preview.repeated)} already there`,
    preview.given_metadata && `${whole(preview.given_metadata)} of those without their metadata`,
    preview.unusable && `${whole(preview.unusable)} unusable`,
  ];
  const unlisted = preview.unusable - preview.problems.length;
  const listed = (item) => h("li", { dir: "auto" }, item);
  const passage = ({ id, items, gold }) =>
    h(
      "section.passage",
      hint(id && `${id}: `, plural(items.length, "sentence"), gold && ", gold"),
      h("ol", items.map(listed)),
    );
  const label = `Import ${plural(preview.new, "task")}${preview.unusable ? `, leaving out ${whole(preview.unusable)}` : ""}`;
  const offer = preview.new ? label : preview.given_metadata && "Import the metadata";
  return [
    h("h2", `Preview: ${joined(counts, ", ")}`),
    ...preview.problems.map((line) => h("p.problem", capitalised(line))),
    unlisted > 0 && hint(`And ${whole(unlisted)} more.`),
    ...preview.notes.map(note),
    actions(offer ? actionButton(offer, () => commit(preview), "primary") : hint("There is nothing to add.")),
    h("div.passages", preview.sample.map(passage)),
    preview.new + preview.repeated > preview.sample.length && hint(`These are the first ${preview.sample.length}.`),
  ];
}
