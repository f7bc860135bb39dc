"""Writing users' text where a spreadsheet program will open it."""

import re

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def safe_cell(value: object) -> object:
    """`value` for a CSV cell. Text that could run as a formula gets an apostrophe first; numbers stay numbers."""
    if not isinstance(value, str):
        return value
    text = _NOT_XML.sub(" ", value)
    return "'" + text if _FORMULA.match(text) else text
