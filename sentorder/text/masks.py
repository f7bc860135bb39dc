"""Hiding from the splitter what misleads it. Each mask keeps the text's length, so a cut falls at the same index."""

import re

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_BRACKETED = r"\^?\[[^\[\]]{1,120}\](?:\([^\s()]{1,120}\)|: ?\d[\d–-]{0,8})?"
_REFERENCE = r"\[(?:\d[\d,;–— -]{0,40}|(?:see )?-?[@^][^\[\]]{1,120}|[a-z ]{1,24} needed|note \d{1,3})\]"
_TYPESET = rf"[⁽\[]?[{_RAISED}](?:[,˒⁻–-]? ?[{_RAISED}]){{0,20}}[⁾\]]?"
_MARKED_UP = r"\^[\d,–-]{1,20}\^|<sup>[^<]{1,40}</sup>|~?\\(?:cite[a-z]{0,4}|footnote)\{[^{}]{1,120}\}"
_FLATTENED = r"(?<=[a-z]{3}[.!?])(?:\d{1,3}(?:[,–-]\d{1,3}){0,9}|\(\d[\d,–-]{0,20}\))(?= [A-Z]|$)"  # as in a PDF
CITATIONS = rf"(?:{_FLATTENED}|(?:,?(?:{_BRACKETED}|{_TYPESET}|{_MARKED_UP})| {_REFERENCE}(?! ?[a-z,])){{1,12}})"

_AFTER_A_STOP = re.compile(rf"[.!?…。！？][\"'”’“»«)]{{0,3}}({CITATIONS})(?![\w,;:.)])")
_SINGLE_QUOTE = re.compile(r"(?<![\w.!?,])(?P<opens>['‘’])(?=\w)|(?<=\S)['’](?!\w)|(?<=[.!?,])['’]")
_ELISION = re.compile(r"\d\d(?:s|\b)|(?i:t(?:is|was|were|will|ill?)|em|cause|cos|bout|n|s|t)\b")
_INCH_MARK = re.compile(r'(?<=\d)"')


def citations(line: str) -> list[tuple[int, int]]:
    """Where citation marks follow a sentence's stop."""
    return [match.span(1) for match in _AFTER_A_STOP.finditer(line)]


def blanked(text: str, spans: list[tuple[int, int]]) -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def without_false_quotes(line: str) -> str:
    """sentencex takes the stretch between two apostrophes, or two inch marks, for a quotation."""
    characters = list(line if re.search(r'(?<!\S)"\w', line) else _INCH_MARK.sub("x", line))
    opener = None
    for mark in _SINGLE_QUOTE.finditer(line):
        at = mark.start()
        if mark["opens"]:
            characters[at] = "X"  # until its closer is found
            if mark["opens"] != "’" and not _ELISION.match(line, at + 1):
                opener = at
        elif opener is not None and _closes(line, opener, at):
            characters[opener], opener = line[opener], None
        elif line[at - 1].isalnum():
            characters[at] = "x"
    return "".join(characters)


def _closes(line: str, opener: int, at: int) -> bool:
    """A quotation of more than a few words ends at a punctuation mark, and "the boys' toys" does not."""
    if not line[at - 1].isalnum() or line[at + 1 : at + 2] != " ":
        return True
    return at - opener < 200 and not re.search(r"[.!?] ", line[opener:at])
