"""The value of the split editor: a passage, with the text that it came from."""

import random
from dataclasses import asdict, replace
from typing import Any

from sentorder.errors import InputError
from sentorder.text.limits import MAX_ITEMS, check_characters, checked_items
from sentorder.text.paste import Passage, Split, as_split, parse

SplitView = dict[str, Any]


def current_view(text: str, view: SplitView | None = None, split: Split = "auto") -> SplitView | None:
    """The user's mended split if it is of this text and this kind, or else a fresh one."""
    fresh: SplitView = {"source": text, "split": split}
    if isinstance(view, dict) and view.get("source") == text:
        if view.get("split", "auto") == split:
            return view
        fresh["original"] = view.get("original")  # a shuffle can still be undone
    if isinstance(text, str) and not text.strip():
        return None
    try:
        passage = parse(text, split=split)
        if len(passage.items) > MAX_ITEMS:
            checked_items(passage.items)
    except InputError as error:
        return fresh | {"problem": str(error)}
    return fresh | asdict(passage)


def passage_of(view: SplitView | None) -> Passage:
    """The passage to order. The view comes from the browser, so it is checked."""
    view = view or {"items": []}
    if view.get("problem"):
        raise InputError(view["problem"])
    split, given = view.get("split"), view.get("items")
    is_strings = isinstance(given, list) and all(isinstance(item, str) for item in given)
    items = checked_items(as_split(view["items"], split) if is_strings else given)
    labels, notes = view.get("labels"), view.get("notes") or []
    is_text = all(isinstance(own, list) and all(isinstance(one, str) for one in own) for own in (labels or [], notes))
    if not is_text or (labels and len(labels) != len(items)) or not isinstance(view.get("original") or {}, dict):
        raise InputError("The split does not match the items. Paste the text again.")
    check_characters("".join([*(labels or []), *notes]))
    return Passage(items, labels, view.get("first"), view.get("last"), notes)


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
