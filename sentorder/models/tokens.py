"""Items as token ids."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import tokenizers

from sentorder.text.spelling import plain_spelling

MAX_ITEM_TOKENS = 120
SPECIAL_TOKENS = ("cls", "sep", "mask", "pad", "unk", "bos")

Encoded = list[list[int]]  # a document: the token ids of each item
T = TypeVar("T")


class Tokenizer:
    """A base model's tokenizer, which prepared weights can carry, since it loads without transformers."""

    def __init__(self, rules: str, special: dict[str, int], max_length: int) -> None:
        self.special, self.max_length = special, max_length
        self._backend = tokenizers.Tokenizer.from_str(rules)
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = True  # a user's "[SEP]" is text

    @classmethod
    def of(cls, pretrained: Any) -> "Tokenizer":
        special = {name: getattr(pretrained, f"{name}_token_id") for name in SPECIAL_TOKENS}
        return cls(pretrained.backend_tokenizer.to_str(), special, pretrained.model_max_length)

    def to_dict(self) -> dict[str, Any]:
        return {"rules": self._backend.to_str(), "special": self.special, "max_length": self.max_length}

    def __call__(self, items: Sequence[str], prefix: str = "") -> Encoded:
        """Each item's ids, never empty: a tokenizer may drop every character of an item."""
        return [self.ids(prefix + plain_spelling(item)) for item in items]

    def ids(self, text: str) -> list[int]:
        return self._backend.encode(text, add_special_tokens=False).ids or [self.special["unk"]]


def shorten(ids: list[int]) -> list[int]:
    """Keep the two ends of a very long item, since they are what joins it to its neighbours."""
    if len(ids) <= MAX_ITEM_TOKENS:
        return ids
    tail = MAX_ITEM_TOKENS // 3
    return ids[: MAX_ITEM_TOKENS - tail] + ids[-tail:]


def long_items(tokenizer: Tokenizer, items: Sequence[str]) -> list[int]:
    """The indices of the items that `shorten` cuts."""
    return [index for index, ids in enumerate(tokenizer(items)) if len(ids) > MAX_ITEM_TOKENS]


def token_count(document: Encoded) -> int:
    return sum(map(len, document))


def like_length_batches(documents: Sequence[T], size: Callable[[T], int], limit: int) -> list[list[T]]:
    """Batches whose padded size is at most `limit`, unless one document alone is larger."""
    batches: list[list[T]] = []
    for document in sorted(documents, key=size):
        if not batches or (len(batches[-1]) + 1) * size(document) > limit:
            batches.append([])
        batches[-1].append(document)
    return batches
