"""The value of the split editor: a passage, with the text that it came from."""

import random
from dataclasses import asdict, replace
from typing import Any

from sentorder.errors import InputError
from sentorder.runtime.validation import StrictModel
from sentorder.text.limits import MAX_ITEMS, check_characters, checked_items
from sentorder.text.paste import Passage, Split, as_split, parse

SplitView = dict[str, Any]


class _CheckedView(StrictModel):
    """A view comes from the browser, so it may hold anything."""

    source: str = ""
    split: Split = "auto"
    problem: str = ""
    items: list[str] | None = None
    labels: list[str] | None = None
    first: int | None = None
    last: int | None = None
    notes: list[str] | None = None
    original: "_CheckedView | None" = None


def current_view(text: str, view: SplitView | None = None, split: Split = "auto") -> SplitView | None:
    """The user's mended split if it is of this text and this kind, or else a fresh one."""
    fresh: SplitView = {"source": text, "split": split}
    if isinstance(view, dict) and view.get("source") == text:
        if view.get("split", "auto") == split:
            return view
        fresh["original"] = view.get("original")  # a shuffle can still be undone
    if not text.strip():
        return None
    try:
        passage = parse(text, split=split)
        if len(passage.items) > MAX_ITEMS:
            checked_items(passage.items)
    except InputError as error:
        return fresh | {"problem": str(error)}
    return fresh | asdict(passage)


def passage_of(view: SplitView | None) -> Passage:
    given = _CheckedView.checked(view or {})
    if given.problem:
        raise InputError(given.problem)
    items, notes = checked_items(as_split(given.items or [], given.split)), given.notes or []
    if given.labels and len(given.labels) != len(items):
        raise InputError("The split does not match the items. Paste the text again.")
    check_characters("".join([*(given.labels or []), *notes]))
    return Passage(items, given.labels, given.first, given.last, notes)


def shuffled_view(view: SplitView | None, rng: random.Random) -> SplitView:
    """The items one a line, never as in `original`: the view before the first shuffle. Labels and pins stay put."""
    passage = passage_of(view)
    original = (view or {}).get("original") or view
    free = [index for index in range(len(passage.items)) if index not in (passage.first, passage.last)]
    if len({passage.items[index] for index in free}) < 2:
        raise InputError("There is nothing to shuffle. Give at least 2 different sentences that are not pinned.")
    true_order = passage_of(original).items
    items = true_order
    while items == true_order:
        source = dict(zip(free, rng.sample(free, len(free)), strict=True))
        items = [passage.items[source.get(index, index)] for index in range(len(passage.items))]
    lines = [f"{label}. {item}" for label, item in zip(passage.labels, items, strict=True)] if passage.labels else items
    split = (view or {}).get("split", "auto")
    text = ("\n\n" if split == "paragraphs" else "\n").join(lines)
    return {"source": text, "split": split, **asdict(replace(passage, items=items, notes=[])), "original": original}
