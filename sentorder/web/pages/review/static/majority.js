// Settling the disputes that have a majority, and undoing that.

import { accountName, rememberedName } from "../../../static/annotator.js";
import { dateAndTime, plural, whole } from "../../../static/format.js";
import { actionButton } from "../../../static/panels.js";
import { actions, hint } from "../../../static/widgets.js";
import { call } from "./client.js";
import { go } from "./place.js";

export function majorityControls({ collection, disputed, with_majority, settlements }, canSettle = true) {
  const path = `collections/${collection.id}/settlements`;

  async function settle() {
    const { tasks } = await call("POST", path, { adjudicator: (await accountName) ?? rememberedName() });
    await go({}, `Settled ${plural(tasks, "dispute")} by majority.`);
  }

  function offerToUndo({ id, adjudicator, created_at, tasks }) {
    async function undo() {
      const undone = await call("DELETE", `${path}/${id}`);
      await go({}, `Withdrew ${plural(undone.tasks, "decision")}. Those made by hand stay.`);
    }
    const about = `${adjudicator} settled ${plural(tasks, "dispute")} by majority on ${dateAndTime(created_at)}.`;
    return actions(actionButton("Undo the settling", undo), hint(about));
  }

  const about = `Most annotators agree on ${whole(with_majority)} of ${plural(disputed, "dispute")}. You can undo it.`;
  const offer = actions(actionButton(`Settle ${whole(with_majority)} by majority`, settle), hint(about));
  return [canSettle && with_majority > 0 && offer, settlements.map(offerToUndo)];
}
