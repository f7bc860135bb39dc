"""Items as token ids."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from transformers import PreTrainedTokenizerBase

from sentorder.text.spelling import plain_spelling

MAX_ITEM_TOKENS = 120

Encoded = list[list[int]]  # a document: the token ids of each item
T = TypeVar("T")


def tokenize(tokenizer: PreTrainedTokenizerBase, items: Sequence[str], *, prefix: str = "") -> list[list[int]]:
    """Each item's ids, never empty: a tokenizer may drop every character of an item."""
    texts = [prefix + plain_spelling(item) for item in items]
    encoded = tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)
    return [ids or [tokenizer.unk_token_id] for ids in encoded["input_ids"]]


def shorten(ids: list[int]) -> list[int]:
    """Keep the two ends of a very long item, since they are what joins it to its neighbours."""
    if len(ids) <= MAX_ITEM_TOKENS:
        return ids
    tail = MAX_ITEM_TOKENS // 3
    return ids[: MAX_ITEM_TOKENS - tail] + ids[-tail:]


def long_items(tokenizer: PreTrainedTokenizerBase, items: Sequence[str]) -> list[int]:
    """The indices of the items that `shorten` cuts."""
    return [index for index, ids in enumerate(tokenize(tokenizer, items)) if len(ids) > MAX_ITEM_TOKENS]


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
