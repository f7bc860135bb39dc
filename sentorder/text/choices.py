"""An exam's answer options, such as "(a) PQRS (b) Q-P-S-R", and the orders that they stand for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sentorder.text.markers import CIRCLED, LETTERS
from sentorder.text.passage import Choice

_SYMBOL = rf"(?:S\d|\d{{1,2}}|[ivx]{{2,4}}|[IVX]{{2,4}}|[{LETTERS}])"
_LINK = r"(?: {0,2}(?:[,;/>→⇒–—－、，-]{1,2})\s{0,2})"
SEQUENCE = (
    rf"(?:\({_SYMBOL}\)(?:(?:{_LINK}\({_SYMBOL}\)){{1,11}}|(?:\({_SYMBOL}\)){{1,11}}|(?: \({_SYMBOL}\)){{1,11}})?"
    rf"|{_SYMBOL}(?:{_LINK}{_SYMBOL}){{1,11}}(?: and {_SYMBOL})?"
    rf"|{_SYMBOL} and {_SYMBOL}|{_SYMBOL}(?: {{1,2}}{_SYMBOL}){{1,11}}"
    rf"|[{CIRCLED}](?:{_LINK}?[{CIRCLED}]){{0,9}}|(?:S\d|[A-ZА-Я\d]){{2,10}}|[a-hp-uа-ж]{{2,8}}|{_SYMBOL})"
)
LABEL = rf"(?:[(\[（]?(?:[{LETTERS}1-9]|[ivx]{{2,3}}|[IVX]{{2,3}})(?:[)\]）]\.?|[.:．、])|[{CIRCLED}])"
_OPTION = re.compile(
    rf"(?:(?<!\S)|(?<=\w)(?=\())(?!{LABEL}\n+{LABEL} \w)"  # not the label in "Answer: (b)"
    rf"(?P<label>{LABEL}|[A-E1-5](?=\s+(?:\w{{3}}|\w ?[,–-])))\s{{0,4}}(?P<sequence>{SEQUENCE})[.,;]?"
    r"(?: ?[✓✔✗✘*]| ?\((?i:correct|right|ans)[\w ]*\))?"
    rf"(?= *$|(?: +|(?=\()){LABEL}|(?<=[^\s.]{{2}}) +(?![a-z]))",
    re.MULTILINE,
)
_BARE_OPTIONS = re.compile(rf"^(?:(?P<word>[A-Z\d]{{3,10}})(?: +[A-Z\d]{{3,10}})+|{SEQUENCE})$", re.MULTILINE)
_WORDED_OPTIONS = re.compile(rf"(?:\s*{LABEL} ?[^\W\d][^\n.()]{{2,40}}\.?){{0,2}}\s*")  # "None of these"


class Option(NamedTuple):
    label: str
    text: str
    symbols: list[str]
    start: int
    end: int


def option_blocks(text: str) -> Iterator[list[Option]]:
    """Each series of two or more options that follow one another."""
    labelled = [
        Option(match["label"], match["sequence"], symbols_of(match["sequence"]), *match.span())
        for match in _OPTION.finditer(text)
    ]
    block: list[Option] = []
    for option in sorted([*labelled, *_bare_options(text)], key=lambda option: option.start):
        if block and option.start < block[-1].end:
            continue
        if block and not (_is_next(block, option) and _WORDED_OPTIONS.fullmatch(text, block[-1].end, option.start)):
            yield from [block] * (len(block) > 1)
            block = []
        block.append(option)
    yield from [block] * (len(block) > 1)


def symbols_of(sequence: str) -> list[str]:
    words = re.findall(r"\w+|[ⓐ-ⓗ㉠-㉧]", sequence.replace(" and ", " "))
    return words if len(words) > 1 or re.fullmatch("[ivx]+|[IVX]+", words[0]) else re.findall(r"S\d|.", words[0])


def are_orders(block: Sequence[Option]) -> bool:
    """Whether most options are orders of the same few neighbouring symbols, as words and figures seldom are."""
    symbols = sorted(block[0].symbols)
    places = [ord(symbol) for symbol in symbols if len(symbol) == 1]
    is_a_series = len(set(symbols)) == len(symbols) > 2 and max(places, default=0) - min(places, default=0) < len(
        symbols
    )
    return is_a_series and sum(sorted(option.symbols) == symbols for option in block) > max(1, len(block) / 2)


def named_items(option: Option, labels: Sequence[str]) -> list[int] | None:
    index = {label.lower(): at for at, label in enumerate(labels)}
    items = [index.get(symbol.lower(), -1) for symbol in option.symbols]
    return None if -1 in items or len(set(items)) < len(items) else items


def as_choices(block: Sequence[Option], labels: Sequence[str], first: int | None, last: int | None) -> list[Choice]:
    """The options that are complete orders, once the fixed ends are added."""
    choices = []
    for option in block:
        items = named_items(option, labels) or []
        opening, ending = ([] if end is None or end in items else [end] for end in (first, last))
        if len(items) > 1 and len(order := [*opening, *items, *ending]) == len(labels):
            choices.append(Choice(option.label, " ".join(option.text.split()), order))
    return choices


def _is_next(block: Sequence[Option], option: Option) -> bool:
    return option.label not in [other.label for other in block[-9:]] if option.label else not block[-1].label


def _bare_options(text: str) -> Iterator[Option]:
    for line in _BARE_OPTIONS.finditer(text):
        for match in re.finditer(r"\S+" if line["word"] else ".+", line[0], re.DOTALL):
            if len(symbols := symbols_of(match[0])) > 2:
                yield Option("", match[0], symbols, line.start() + match.start(), line.start() + match.end())
