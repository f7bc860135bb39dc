"""Decoding a file that may have come from any spreadsheet program, in any country."""

import re

from sentorder.errors import InputError
from sentorder.text.files import not_text, sniff_encoding

# What Excel saves as "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)". They differ too little for charset-normalizer.
_WESTERN = {"cp1252": "Windows-1252", "mac_roman": "Mac Roman", "cp850": "DOS 850"}
_OTHERS = ["cp932", "gb18030", "euc_kr", "cp950", "cp874", *(f"cp{page}" for page in range(1250, 1258))]
_MISREAD = re.compile(
    r"(?<=[a-z.,!?])[À-ÖØ-ÞŠŽŒŸ]|[À-ÖØ-Þ](?=[A-Z][a-z])"  # a capital inside a word
    r"|(?<=[A-Za-z])[‚„ˆ˜‹›ƒ¤¦¨¬¯¸±∞≠≤≥∂∑∏∫√≈∆◊─-▓]|[‘“•†‡‰§¶](?<=[a-z].)(?=[a-z])"  # a symbol inside a word
    r"|[^\x00-\x7f]{4}|\ufffd"
)
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1b]")
_DEBRIS = re.compile(r"[\ufeff\0\x1a]|\x1b\[[\d;]*m")  # of joined files, fixed-width exports and terminals
_SAMPLE_BYTES = 200_000


def decode_file(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, and the encoding's name if it had to be guessed."""
    guess = None
    sniffed = sniff_encoding(data[:4096], name)
    try:
        text = data.decode(encoding or sniffed)
    except UnicodeError:
        if encoding:
            raise InputError(f"{name} is not in the encoding {encoding}. Choose another, or none.") from None
        if not sniffed.startswith("utf-8") or b"\0" in data:
            raise not_text(name) from None
        text, guess = _guess(data, name)
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {encoding!r}. Give a name such as utf-8, cp1252 or shift_jis.") from None
    is_binary = text.rstrip("\0").count("\0") > len(text) / 20
    text = _DEBRIS.sub("", text)
    if is_binary or _CONTROL_CHARACTER.search(text):
        raise not_text(name)
    return text, guess


def _guess(data: bytes, name: str) -> tuple[str, str]:
    lines = data.splitlines(keepends=True)
    foreign = {line for line in lines if not _is_utf8(line)}  # a file joined from two may be partly UTF-8
    sample = b"".join(line for line in lines if line in foreign)[:_SAMPLE_BYTES]
    faults = {encoding: _MISREAD.findall(sample.decode(encoding, "replace")) for encoding in _WESTERN}
    best = min(faults, key=lambda encoding: len(faults[encoding]))
    try:
        if len("".join(faults[best])) < len(sample) / 10:
            return "".join(line.decode(best if line in foreign else "utf-8") for line in lines), _WESTERN[best]
        from charset_normalizer import from_bytes

        if match := from_bytes(data, cp_isolation=_OTHERS).best():
            return str(match), match.encoding
    except UnicodeError:
        pass
    raise not_text(name)


def _is_utf8(line: bytes) -> bool:
    try:
        line.decode()
    except UnicodeError:
        return False
    return True
