// Narrowing the list of tasks by their metadata. Each filter reads name=value.

import { fill, h } from "../../../static/dom.js";
import { input, select } from "../../../static/fields.js";
import { plural } from "../../../static/format.js";
import { query } from "../../../static/requests.js";
import { button, problem, reportIn } from "../../../static/widgets.js";
import { call } from "./client.js";
import { go } from "./place.js";

export function metadataFilters({ collection, fields }, { where }, view) {
  if (!fields.length && !where.length) return null;
  const apply = (filters) => go({ view, where: [...new Set(filters)], page: null });
  const options = [["", "Filter by…"], ...fields.map(({ name }) => [name, name])];
  const name = select(options, "", { id: "filter-name", "aria-label": "Filter by", onchange: offerValues });
  const values = h("datalist", { id: "filter-values" });
  const value = input("text", { "aria-label": "Value", placeholder: "Value", list: values.id, required: true });
  const rest = h("div", { hidden: true }, value, values, h("button.small", "Filter"));
  const failure = problem();

  function offerValues() {
    const chosen = name.value;
    [rest.hidden, value.value] = [!chosen, ""];
    fill(values);
    reportIn(failure, async () => {
      const common = await call("GET", `collections/${collection.id}/metadata?${query({ name: chosen || " " })}`);
      const offers = common.values.map((one) => h("option", { value: one.value }, plural(one.tasks, "task")));
      if (chosen === name.value) fill(values, offers);
    });
  }

  function onsubmit(event) {
    event.preventDefault();
    apply([...where, `${name.value}=${value.value}`]);
  }

  const chip = (filter) =>
    button(`${filter} ✕`, () => apply(where.filter((other) => other !== filter)), {
      "aria-label": `Remove the filter ${filter}`,
    });
  return [h("form.actions.where", { onsubmit }, name, rest, where.map(chip)), failure];
}
