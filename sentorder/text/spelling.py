"""The plain spelling in which the models read an item. Users always get their own characters back."""

import re

_BRACKET_NAMES = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_BRACKET_NAME = re.compile("|".join(_BRACKET_NAMES), re.IGNORECASE)
_SPACE_BEFORE_CLOSER = re.compile(r" (?=(?:[.,;:!?%)\]}]+|n't|'(?:s|re|ve|ll|d|m))(?: |$))")
_SPACE_AFTER_OPENER = re.compile(r"(?<=[(\[{]) ")
_TOKENISED_QUOTE = re.compile(r"`` ?| ?''")


def plain_spelling(item: str) -> str:
    """Undo a tokeniser's spacing, and give the item a capital and a full stop if it lacks them."""
    text = " ".join(item.split())
    text = _BRACKET_NAME.sub(lambda match: _BRACKET_NAMES[match[0].lower()], text)
    text = _SPACE_AFTER_OPENER.sub("", _SPACE_BEFORE_CLOSER.sub("", text))
    text = _TOKENISED_QUOTE.sub('"', text)
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")
