"""Items as token ids."""

from collections.abc import Sequence

from transformers import PreTrainedTokenizerBase

from sentorder.text.spelling import plain_spelling

MAX_ITEM_TOKENS = 120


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
