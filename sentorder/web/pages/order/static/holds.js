// What the user holds fixed in a result: items pinned to places, and neighbours kept together.
// Both always agree with the order on the screen, so the next search can meet them.

export function makeHolds({ order, options }) {
  const ends = [options.first, options.last].filter((item) => item !== null);
  const pinned = [...ends, ...(options.pins ?? []).map(([item]) => item)];
  const places = new Map(pinned.map((item) => [item, order.indexOf(item)]));
  const links = (group) => group.slice(1).map((next, k) => [group[k], next]);
  const successors = new Map(options.together?.flatMap(links));
  const toggle = (map, key, value) => map.delete(key) || map.set(key, value);

  /** As `Orderer.order` takes them. */
  function asOptions() {
    const followers = new Set(successors.values());
    const groupFrom = (item) => (successors.has(item) ? [item, ...groupFrom(successors.get(item))] : [item]);
    const heads = [...successors.keys()].filter((item) => !followers.has(item));
    return { pins: [...places].sort(), together: heads.map(groupFrom).sort() };
  }

  /** Lets go of whatever `shown` breaks. */
  function keepTo(shown) {
    for (const [item, place] of places) if (shown[place] !== item) places.delete(item);
    for (const [item, next] of successors) if (shown[shown.indexOf(item) + 1] !== next) successors.delete(item);
  }

  /** The order once `item` has moved from the place `from`. It takes its own pin along, and other pins stay put. */
  function afterMove(moved, item, from) {
    const itemAt = new Map([...places].filter(([other]) => other !== item).map(([other, place]) => [place, other]));
    const free = [...moved.keys()].filter((place) => !itemAt.has(place));
    const to = moved.indexOf(item);
    const place = to > from ? (free.find((k) => k >= to) ?? free.at(-1)) : (free.findLast((k) => k <= to) ?? free[0]);
    const loose = moved.filter((other) => other !== item && !places.has(other));
    if (places.has(item)) places.set(item, place);
    itemAt.set(place, item);
    return moved.map((_, k) => itemAt.get(k) ?? loose.shift());
  }

  const searched = JSON.stringify(asOptions());
  return {
    asOptions,
    keepTo,
    afterMove,
    isPinned: (item) => places.has(item),
    isTied: (item) => successors.has(item),
    togglePin: (item, place) => toggle(places, item, place),
    toggleTie: (item, next) => toggle(successors, item, next),
    clear: () => (places.clear(), successors.clear()),
    count: () => places.size + successors.size,
    haveChanged: () => JSON.stringify(asOptions()) !== searched,
  };
}
