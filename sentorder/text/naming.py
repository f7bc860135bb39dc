"""Naming items as a person would: by label, or by number from 1."""

import re
from collections.abc import Sequence
from reprlib import repr as short

from sentorder.errors import InputError

_WORD = re.compile(r"[^\s,;.()\[\]>→–-]+")


def item_names(size: int, labels: Sequence[str] | None) -> list[str]:
    """What the items are called: their labels, or their numbers in the paste."""
    return list(labels) if labels else [str(number) for number in range(1, size + 1)]


def named_items(text: str, names: Sequence[str], what: str) -> list[int]:
    """The items that `text` names, as in "2 5 1", "Q, P, S" or "QPS". `what` is what errors call the text."""
    bare = [" ".join(_WORD.findall(name)) for name in names]
    known = {name.casefold(): index for index, name in enumerate(bare)} | {name: i for i, name in enumerate(bare)}
    words = _WORD.findall(text)
    if len(words) == 1 and all(len(name) == 1 for name in bare):
        words = list(words[0])
    items: list[int] = []
    for word in words:
        item = known.get(word, known.get(word.casefold()))
        if item is None:
            raise InputError(f"{what} names {short(word)}, but the sentences are {', '.join(names)}.")
        if item in items:
            raise InputError(f"{what} names {names[item]} twice. Name each sentence once.")
        items.append(item)
    return items
