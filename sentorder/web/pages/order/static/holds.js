// What the user holds fixed in a result: `places` by the pinned item, and `successors` by the item kept before them.
// Both always agree with the order on the screen, so the next search can meet them.

import { belonging } from "./odd_one_out.js";
import { filledRows, idOfWhole, isSame } from "./split.js";

const pairs = (byItem) => Object.entries(byItem).map(([item, value]) => [Number(item), value]);

/** The holds that a result was searched with. */
export function heldIn({ order, options }) {
  const ends = [options.first, options.last].filter((item) => item !== null);
  const pinned = [...ends, ...(options.pins ?? []).map(([item]) => item)];
  const links = (group) => group.slice(1).map((next, k) => [group[k], next]);
  return {
    places: Object.fromEntries(pinned.map((item) => [item, order.indexOf(item)])),
    successors: Object.fromEntries(options.together?.flatMap(links) ?? []),
  };
}

/** As `Orderer.order` takes them. */
function asOptions({ places, successors }) {
  const groupFrom = (item) => (item in successors ? [item, ...groupFrom(successors[item])] : [item]);
  const heads = pairs(successors).filter(([item]) => !Object.values(successors).includes(item));
  return { pins: pairs(places), together: heads.map(([item]) => groupFrom(item)) };
}

export function holdsOf(shown) {
  const { places, successors } = shown;
  const toggle = (byItem, item, value) => (item in byItem ? delete byItem[item] : (byItem[item] = value));
  const rest = (order) => belonging(shown.result, order); // a hold says that an item belongs
  const brokenPins = (order) => pairs(places).filter(([item, place]) => rest(order)[place] !== item);
  const brokenTies = (order) =>
    pairs(successors).filter(([item, next]) => rest(order)[order.indexOf(item) + 1] !== next);

  /** Lets go of whatever `order` breaks. */
  function keepTo(order) {
    for (const [item] of brokenPins(order)) delete places[item];
    for (const [item] of brokenTies(order)) delete successors[item];
  }

  /** The order once `item` has moved from the place `from`. It takes its own pin along, and other pins stay put. */
  function afterMove(moved, item, from) {
    const itemAt = new Map(pairs(places).flatMap(([other, place]) => (other === item ? [] : [[place, other]])));
    const free = [...moved.keys()].filter((place) => !itemAt.has(place));
    const to = moved.indexOf(item);
    const place = to > from ? (free.find((k) => k >= to) ?? free.at(-1)) : (free.findLast((k) => k <= to) ?? free[0]);
    const loose = moved.filter((other) => other !== item && !(other in places));
    if (item in places) places[item] = place;
    itemAt.set(place, item);
    return moved.map((_, k) => itemAt.get(k) ?? loose.shift());
  }

  return {
    keepTo,
    afterMove,
    asOptions: () => asOptions(shown),
    allow: (order) => !brokenPins(order).length && !brokenTies(order).length,
    isPinned: (item) => item in places,
    isTied: (item) => item in successors,
    togglePin: (item, place) => toggle(places, item, place),
    toggleTie: (item, next) => toggle(successors, item, next),
    clear: () => keepTo([]),
    count: () => pairs(places).length + pairs(successors).length,
    haveChanged: () => !isSame({ places, successors }, heldIn(shown.result)),
  };
}

/** "Stays first" in the split and its pin in the result are one thing: letting go of either lets go of both. */
export function agreeOnEnds({ split, shown }) {
  for (const [end, item] of Object.entries(shown?.ends ?? {})) {
    const row = split?.rows.find(({ id }) => id === shown.ids[item]);
    const isHeld = shown.places[item] === (end === "first" ? 0 : belonging(shown.result, shown.order).length - 1);
    if (!row || (isHeld && row.pin === end)) continue;
    shown.ends[end] = null;
    if (isHeld) delete shown.places[item];
    else if (row.pin === end) {
      split.history.push(split.rows);
      split.rows = split.rows.map((other) => ({ ...other, pin: other === row ? null : other.pin }));
    }
  }
}

/** The holds as options for the split, which may have changed since. Its own `ends` come first. */
export function carriedHolds(shown, split, ends) {
  if (!shown) return { options: {} };
  const itemOf = (id) => (shown.ids.includes(id) || !id ? shown.ids.indexOf(id) : itemOf(idOfWhole(id)));
  const sources = filledRows(split).map((row) => itemOf(row.id));
  const last = sources.length - 1;
  function newPlace(place) {
    if (sources.includes(-1)) return place === shown.order.length - 1 ? last : place; // nobody knows where those go
    return sources.filter((item) => shown.order.indexOf(item) < place).length;
  }

  const held = { places: {}, successors: {} };
  const fixed = [
    [ends.first, 0],
    [ends.last, last],
  ].filter(([item]) => item !== null);
  let isAnyLost = false;
  for (const [old, oldPlace] of pairs(shown.places)) {
    const [item, place] = [sources.indexOf(old), newPlace(oldPlace)];
    const rival = [...fixed, ...pairs(held.places)].find((pin) => pin[0] === item || pin[1] === place);
    if (item >= 0 && place <= last && !rival) held.places[item] = place;
    else isAnyLost ||= item < 0 || rival?.[0] !== item;
  }
  for (const [old, oldNext] of pairs(shown.successors)) {
    const [item, next] = [sources.lastIndexOf(old), sources.indexOf(oldNext)];
    if (item >= 0 && next >= 0) held.successors[item] = next;
    else isAnyLost = true;
  }
  return { options: asOptions(held), isAnyLost };
}
