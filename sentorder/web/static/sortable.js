// Rearranging a list's rows by mouse, touch or keyboard.

const SCROLL_EDGE = 56; // a drag this close to the window's edge scrolls the page

/**
 * Rows are the list's children; a touch drags by their `.handle`. `onMove(row)` follows each change of order.
 * Returns `shift(row, places)`, for buttons that move a row.
 */
export function makeSortable(list, onMove) {
  const placeOf = (row) => [...list.children].indexOf(row);

  // The neighbours move, not the row, which would lose its focus and its pointer.
  function moveTo(row, place) {
    place = Math.max(0, Math.min(list.children.length - 1, place));
    const moved = place !== placeOf(row);
    while (placeOf(row) < place) row.before(row.nextElementSibling);
    while (placeOf(row) > place) row.after(row.previousElementSibling);
    return moved;
  }

  function drag(row, start) {
    const from = placeOf(row);
    const grip = start.clientY - row.getBoundingClientRect().top;
    const listeners = new AbortController();
    const on = (type, listener) => window.addEventListener(type, listener, { signal: listeners.signal });
    let y = start.clientY;

    function follow() {
      row.style.transform = "";
      const middle = (other) => other.getBoundingClientRect().top + other.offsetHeight / 2;
      while (row.nextElementSibling && y - grip + row.offsetHeight > middle(row.nextElementSibling))
        moveTo(row, placeOf(row) + 1);
      while (row.previousElementSibling && y - grip < middle(row.previousElementSibling)) moveTo(row, placeOf(row) - 1);
      row.style.transform = `translateY(${y - grip - row.getBoundingClientRect().top}px)`;
    }

    function scrollAtEdges() {
      if (listeners.signal.aborted) return;
      const { top, bottom } = list.getBoundingClientRect();
      const up = y < SCROLL_EDGE && top < SCROLL_EDGE;
      const down = y > innerHeight - SCROLL_EDGE && bottom > innerHeight - SCROLL_EDGE;
      if ((up || down) && y !== start.clientY) {
        scrollBy(0, up ? -10 : 10);
        follow();
      }
      requestAnimationFrame(scrollAtEdges);
    }

    function drop(keep) {
      listeners.abort();
      row.classList.remove("dragged");
      row.style.transform = "";
      if (!keep) moveTo(row, from);
      if (placeOf(row) !== from) onMove(row);
    }

    row.classList.add("dragged");
    on("pointermove", (event) => {
      y = event.clientY;
      follow();
    });
    on("pointerup", () => drop(true));
    on("pointercancel", () => drop(false));
    on("keydown", (event) => event.key === "Escape" && drop(false));
    scrollAtEdges();
  }

  list.addEventListener("pointerdown", (event) => {
    const row = event.target.closest("li");
    const grabs = event.pointerType === "mouse" ? !event.target.closest("button") : event.target.closest(".handle");
    if (!row || !grabs || event.button !== 0 || !event.isPrimary) return;
    event.preventDefault();
    row.focus({ preventScroll: true });
    drag(row, event);
  });

  function shift(row, places) {
    if (moveTo(row, placeOf(row) + places)) onMove(row);
    row.scrollIntoView({ block: "nearest" });
  }

  list.addEventListener("keydown", (event) => {
    const places = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!places) return;
    event.preventDefault();
    shift(event.target.closest("li"), places);
  });

  return shift;
}
