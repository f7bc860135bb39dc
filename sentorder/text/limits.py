"""How much can be ordered at once."""

from collections.abc import Sequence

from sentorder.errors import InputError, is_index_list, is_list, shown
from sentorder.text.paragraphs import ParagraphItem

MIN_ITEMS = 2
MAX_ITEMS = 50
MAX_CHARACTERS = 50_000
MAX_DOCUMENT_CHARACTERS = 500_000


def no_text() -> InputError:
    return InputError(f"The text is empty. Give at least {MIN_ITEMS} sentences.")


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"The text has {characters:,} characters, and the limit is {MAX_CHARACTERS:,}. Order it in parts."
        )


def check_characters(text: str) -> None:
    if text.count("\0") > len(text) / 20:  # text from a PDF can hold a stray one
        raise InputError("The text is full of NUL characters, so it looks like binary data. Give plain text.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InputError(f"The text holds a broken character, {text[error.start]!a}. Delete or retype it.") from None


def checked_items(items: object) -> list[str]:
    """`items` as a list, if they can be ordered."""
    if isinstance(items, str | bytes) or not isinstance(items, Sequence):
        raise InputError(
            f"The items must be a list of strings, not {shown(items)}. To split a text, use sentorder.parse."
        )
    if not items:
        raise no_text()
    if len(items) < MIN_ITEMS:
        if isinstance(items[0], ParagraphItem):
            raise InputError(f"There is only one paragraph. Give at least {MIN_ITEMS}, with a blank line between them.")
        raise InputError(f"There is only one sentence. Give at least {MIN_ITEMS}, or put each on a line of its own.")
    if len(items) > MAX_ITEMS:
        raise InputError(f"There are {len(items):,} items, and the limit is {MAX_ITEMS}. Order them in parts.")
    for number, item in enumerate(items, start=1):
        if not isinstance(item, str):
            raise InputError(f"Item {number} must be a string, not {shown(item)}.")
        if not item.strip():
            raise InputError(f"Item {number} is empty. Remove it, or give it some text.")
    check_length(sum(map(len, items)))
    check_characters("".join(items))
    return list(items)


def checked_joins(joins: Sequence[int] | None, size: int) -> list[int]:
    """Of `size` items. None stands for all."""
    if joins is not None and not is_index_list(joins, size - 1):
        raise InputError(f"joins must list different numbers from 0 to {size - 2}, not {shown(joins)}.")
    return list(map(int, range(size - 1) if joins is None else joins))


def check_paragraphs(sentence: str, paragraphs: Sequence[Sequence[str]]) -> None:
    if not isinstance(sentence, str) or not sentence.strip():
        raise InputError(f"The sentence must be some text, not {shown(sentence)}.")
    if not is_list(paragraphs) or not all(map(is_list, paragraphs)):
        raise InputError(f"The paragraphs must be lists of sentences, not {shown(paragraphs)}.")
    for number, paragraph in enumerate(paragraphs, start=1):
        if not all(isinstance(one, str) and one.strip() for one in paragraph):
            raise InputError(f"Each sentence of paragraph {number} must be some text, not {shown(paragraph)}.")
    check_length(len(sentence))
    text = "".join(one for paragraph in paragraphs for one in paragraph)
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise InputError(f"The paragraphs have {len(text):,} characters, and the limit is {MAX_DOCUMENT_CHARACTERS:,}.")
    check_characters(sentence + text)
