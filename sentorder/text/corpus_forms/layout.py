"""What stands around the sentences in a table without a header: titles above them, and ids or marks beside them."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from sentorder.text.sentences import ends_sentence

EOS = "<eos>"
TITLE_ROWS = 10  # how many may stand above a table
HEADING_WORDS = 3
FEWEST_TO_DOUBT = 3  # rows

Rows = Sequence[list[str]]  # without their empty cells at the end


class Layout(NamedTuple):
    titles: int = 0  # rows above the table
    left: int = 0  # columns before the sentences
    right: int = 0
    has_headings: bool = False  # whether the table's first row seems to name its columns
    has_captions: bool = False  # whether each row seems to have a title or a note beside its sentences

    @classmethod
    def of(cls, rows: Rows) -> "Layout":
        """From a file's first rows."""
        titles = len([*takewhile(_is_title, rows[:-1][:TITLE_ROWS])])
        has_headings = _has_headings(rows[titles:])
        rows = rows[titles + has_headings :]
        if len(rows) < 2 or not all(any(" " in cell for cell in row) for row in rows):  # the items may be words
            return cls(titles, has_headings=has_headings)
        layout = cls(titles, min(map(_labels, rows)), min(_labels(reversed(row)) for row in rows), has_headings)
        return layout._replace(has_captions=_has_captions([layout.split(row)[1] for row in rows]))

    def split(self, row: list[str]) -> tuple[str | None, list[str]]:
        """The row's id, if it has one, and its sentences. Text in a column of labels is never dropped."""
        left = min(self.left, _labels(row))
        right = min(self.right, _labels(reversed(row)))
        if left + right >= len(row):
            return None, row
        return next((cell for cell in row[:left] if re.search(r"\d", cell)), None), row[left : len(row) - right]


def _is_title(row: list[str]) -> bool:
    text, *others = filter(None, row)
    return not (others or EOS in text or ends_sentence(text))


def _labels(cells: Iterable[str]) -> int:
    return len([*takewhile(_is_label, cells)])


def _is_label(cell: str) -> bool:
    """Empty, a number, or one word that is no sentence."""
    return bool(re.fullmatch(r"\d+\.", cell)) or not (" " in cell or EOS in cell or ends_sentence(cell))


def _has_headings(rows: Rows) -> bool:
    return (
        len(rows) >= FEWEST_TO_DOUBT
        and all(len(cell.split()) <= HEADING_WORDS and not ends_sentence(cell) for cell in rows[0])
        and all(any(map(ends_sentence, row)) for row in rows[1:])
    )


def _has_captions(rows: Rows) -> bool:
    return len(rows) >= FEWEST_TO_DOUBT and any(
        all(len(row) > 1 and not ends_sentence(row[edge]) and ends_sentence(row[beside]) for row in rows)
        for edge, beside in ((0, 1), (-1, -2))
    )
