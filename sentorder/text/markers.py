"""What may be a label: "1.", "(P)", "b)", "S1:", "iv.", "②" and the like."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sentorder.text.rubric import QUESTION_NUMBER
from sentorder.text.sentences import ends_sentence

CIRCLED = "①-⑩ⓐ-ⓗ㉠-㉧"
_ALPHABETS = (
    *(
        "abcdefghijklmnopqrstuvwxyz",
        "abcçdefg",
        "абвгдежзик",
        "αβγδεζηθ",
        "가나다라마바사",
        "ㄱㄴㄷㄹㅁㅂ",
        "アイウエオカ",
    ),
    *("कखगघङ", "กขคงจ", "أبجده", "①②③④⑤⑥⑦⑧⑨⑩", "ⓐⓑⓒⓓⓔⓕⓖⓗ", "㉠㉡㉢㉣㉤㉥㉦㉧"),
)
LETTERS = "".join(alphabet + alphabet.upper() for alphabet in _ALPHABETS[:-3])
_ROMAN = [tens + unit for tens in ("", "x") for unit in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")]
MARKER = re.compile(
    rf"""
    (?:(?<!\S)|(?<=[.!?/])(?=\()|(?<=[。！？；：])|(?=[{CIRCLED}]))
    \*{{0,2}}
    (?P<word>(?i:step|sentence|paragraph)\ )?
    (?P<open>[(\[（])?
    (?P<label>[Ss]\d{{1,2}}|\d{{1,3}}|[{LETTERS}{CIRCLED}]|[ivx]{{2,5}}|[IVX]{{2,5}})
    (?P<close>(?(open)[)\]）][.:]?|(?:
        \.?\)|\ ?:(?!\d)|\.(?!\d|\w\.|[a-z])|[．、：）](?!\d)|\ ?[-–—](?=\s)|(?<=[{CIRCLED}])
      | (?<=[A-Za-z\d])(?=\s+["“]?[A-Z])|(?<=[P-U])(?=\ +[a-z])
    )))
    \*{{0,2}}
    """,
    re.VERBOSE,
)
_NUMBER = re.compile(QUESTION_NUMBER)
_MENTION_GOES_ON = re.compile(r",|\s(?:and|or|&)\s(?:\(\w\)|[A-Z\d][.,)])")
_MENTION_SO_FAR = re.compile(r"(?:\(\w\),?\s(?:and|or|&)|\(\w\),|,\s\w,?\s(?:and|or|&))\s$")


class Marker(NamedTuple):
    label: str
    start: int
    end: int
    style: str  # the marks around the label
    opens_line: bool
    opens_sentence: bool


def find_markers(text: str) -> Iterator[Marker]:
    for match in MARKER.finditer(text):
        before = text[max(0, match.start() - 60) : match.start()]
        if _MENTION_GOES_ON.match(text, match.end()) or _MENTION_SO_FAR.search(before[-12:]):
            continue  # as in "the sentences (A), (B) and (C)"
        line = before.rpartition("\n")[2].strip()
        style = (match["word"] or "") + (match["open"] or "") + match["close"].strip()
        style = style or ("○" if re.match(f"[{CIRCLED}]", match["label"]) else "")
        opens_sentence = not line or line[-1] in ":：；" or ends_sentence(line) or bool(_NUMBER.fullmatch(line))
        if style or opens_sentence:
            yield Marker(match["label"], match.start(), match.end(), style, not line, opens_sentence)


def readings(label: str) -> Iterator[tuple[str, int]]:
    """The series that a label may belong to, with its place in each: "i" is a letter and a numeral."""
    case = "upper" if label.isupper() else "lower"
    if label.isdecimal():
        yield "number", int(label)
    elif label[1:].isdecimal():
        yield "sentence", int(label[1:])
    elif len(label) == 1:
        for index, alphabet in enumerate(_ALPHABETS):
            if label.lower() in alphabet:
                yield f"letter-{index}-{case}", alphabet.index(label.lower()) + 1
    if label.lower() in _ROMAN:
        yield f"roman-{case}", _ROMAN.index(label.lower())
