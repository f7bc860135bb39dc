"""A table's separator, its header, and which of its columns hold what."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from sentorder.errors import InputError
from sentorder.files.sheets import NO_SEPARATOR, SEPARATORS, SheetRow, TextLine, best_separator, delimited
from sentorder.text.corpus.entries import EOS, HEAD_CHARACTERS
from sentorder.text.corpus.extras import ORDER_FIELDS, filled
from sentorder.text.corpus.names import columns_by_role, plain_name, position_of, role_of, with_positions
from sentorder.text.sentences import ends_sentence

_HEADER_WITHIN = 30  # rows with something in them
_LIST_LABEL = re.compile(r"^(?:[(\[]?(?:S?\d{1,2}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})[.):\]]|[^\w\s])\t")  # as Word's
_UNSPACED = re.compile(r'[,;|](?:[^\W\d]|"+\w)')  # in prose, a space follows a comma


class Columns(NamedTuple):
    header: SheetRow | None = None
    sentences: Sequence[int] = ()  # with a header. Without, they lie between the labels
    key: int | None = None
    position: int | None = None
    gold: int | None = None
    labels: tuple[int, int] = (0, 0)  # how many columns stand before the sentences, and after them
    empty: frozenset[int] = frozenset()  # columns that hold nothing, whose cells are no missing sentences

    def texts(self, row: SheetRow) -> list[str]:
        """The cells of sentences, up to the last that is filled. Text in a column of labels is never dropped."""
        if self.header:
            cells = [row.cell(at) for at in self.sentences if row.cell(at) or at not in self.empty]
            return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]
        return [row.cells[at] for at in self._between_labels(row) if row.cells[at] or at not in self.empty]

    def others(self, row: SheetRow) -> dict[str, str]:
        """The filled cells that have no other use, by their columns' names."""
        used = {*(self.sentences if self.header else self._between_labels(row)), self.key, self.position, self.gold}
        return filled((self.name(at), cell) for at, cell in enumerate(row.cells) if at not in used)

    def name(self, at: int) -> str:
        """One of its own, even if the header gives it none, or gives one twice."""
        name = self.header.cell(at) if self.header else ""
        is_own = self.header and name and self.header.cells.index(name) == at
        return name if is_own else f"{name or 'column'} {at + 1}"

    def _between_labels(self, row: SheetRow) -> range:
        left, right = min(self.labels[0], _labels(row.cells)), min(self.labels[1], _labels(row.cells[::-1]))
        return range(left, len(row.cells) - right) or range(len(row.cells))


def separator_of(head: list[TextLine], name: str) -> str | None:
    """None for prose. Only where the lines could be either does the ending .csv or .tsv decide."""
    head = [TextLine(line.number, line.text[:HEAD_CHARACTERS]) for line in head]
    lines, ending = [line.text.strip() for line in head], re.search(r"(?i)\.(csv|tsv|tab)(?:\.\w+)?$", name)
    separator = best_separator(head, _merit)
    if header := named_header(delimited(head, separator, head)):
        is_in_prose = sum(ends_sentence(line.text) for line in head if line.number < header.number) > 1  # "S1, S3, S2"
        if ending or (_known_names(header) > 1 and not is_in_prose):
            return separator
    is_csv = ending and ending[1].lower() == "csv"
    has_tabs = sum(len(line) for line in lines if "\t" in _LIST_LABEL.sub("", line)) >= sum(map(len, lines)) / 2
    if not is_csv and (has_tabs or any(EOS in line for line in lines)):
        return "\t"
    has_cells = separator != NO_SEPARATOR and sum(bool(_UNSPACED.search(line)) for line in lines) > 0.8 * len(lines)
    return separator if ending or has_cells else None


def named_header(rows: Iterable[SheetRow]) -> SheetRow | None:
    """The row near the top that has most of the names that we know, if one of them stands for sentences."""
    top = islice((row for row in rows if row.cells), _HEADER_WITHIN)
    headers = [row for row in top if not any(map(_is_sentence, row.cells)) and columns_by_role(row.cells)[0]]
    return max(headers, key=_known_names, default=None)


def find_columns(rows: Sequence[SheetRow], chosen: Sequence[str]) -> Columns:
    """From the first rows that have cells. `chosen` names the columns of sentences, if a person did."""
    if not (header := named_header(rows) or _unknown_header(rows, chosen)):
        if chosen:
            raise InputError(f"There is no header with a column {chosen[0]!r}. Add one, or choose no columns.")
        return _unnamed_columns([row for row in rows if not is_remark(row)] or rows)
    body = [row for row in rows if row.number > header.number]
    names = with_positions(header.cells, [row.cells for row in body])
    sentences = [_index(header.cells, name) for name in chosen] or columns_by_role(names)[0]
    candidates = [at for at, name in enumerate(names) if plain_name(name) not in ORDER_FIELDS]
    for test in (ends_sentence, _has_words):
        sentences = sentences or [at for at in candidates if _mostly(body, at, test)]
    if not sentences:
        raise InputError(f"None of the columns {_listed(header.cells)} holds sentences. Name one “text” or “sentence”.")
    roles = columns_by_role(names, sentences)[1]
    group = roles.get("text") if [role_of(names[at]) for at in sentences] == ["sentence"] else None
    empty = _empty(body) if len(body) > 1 else frozenset()
    return Columns(header, sentences, roles.get("key", group), roles.get("position"), roles.get("gold"), empty=empty)


def is_remark(row: SheetRow) -> bool:
    """A title or a footer, in a table whose rows have several cells or sentences."""
    is_lone = sum(map(bool, row.cells)) == 1 and EOS not in row.cells[-1]
    return (is_lone or row.cells[0].lower() in ("total", "sum")) and not any(map(ends_sentence, row.cells))


def _merit(rows: list[SheetRow]) -> tuple[float, ...]:
    """How well a separator cut these rows: into known names, or else into whole sentences."""
    if header := named_header(rows):
        return _known_names(header), len(header.cells), -sum(name.endswith((*SEPARATORS,)) for name in header.cells)
    cells = [cell for row in rows for cell in row.cells if cell]
    fragments = sum(" " in cell and not ends_sentence(cell) for cell in cells)
    whole = sum(map(ends_sentence, cells))
    uncut = sum("\t" in cell or '","' in cell or '";"' in cell for cell in cells) + sum(bool(r.problem) for r in rows)
    return 0, -uncut, whole - fragments / 2 if whole else len(cells), len(cells)


def _unknown_header(rows: Sequence[SheetRow], chosen: Sequence[str]) -> SheetRow | None:
    """A row with a chosen name, a first row that names an id, or the row of names above the first sentences."""
    top = rows[:_HEADER_WITHIN]
    if chosen:
        return next((row for row in top if plain_name(chosen[0]) in map(plain_name, row.cells)), None)
    wide = [row for row in top if sum(map(bool, row.cells)) > 1]
    if wide and "key" in map(role_of, wide[0].cells):
        return wide[0]
    first = next((at for at, row in enumerate(wide) if any(map(_is_sentence, row.cells))), 0)
    is_short = first > 0 and all(len(name.split()) <= 3 for name in wide[first - 1].cells)
    return wide[first - 1] if is_short else None


def _unnamed_columns(rows: Sequence[SheetRow]) -> Columns:
    """Outer columns of single words or numbers are labels, unless the items themselves may be words."""
    left, right = (sorted(_labels(row.cells[::step]) for row in rows)[len(rows) // 10] for step in (1, -1))
    numbered = [at for at in range(left) if re.search(r"\d", rows[0].cell(at))]
    if not all(any(map(_has_words, row.cells)) for row in rows) or (len(rows) < 2 and not numbered):
        return Columns(empty=_empty(rows))
    if left > 1 and all(len(row.cells) == left + 1 for row in rows) and _mostly(rows, left - 1, _is_position):
        return Columns(key=left - 2, position=left - 1, labels=(left, right))
    varied = [at for at in range(left) if len({row.cell(at) for row in rows}) > 1]
    return Columns(key=next(iter(numbered + varied), None), labels=(left, right), empty=_empty(rows))


def _empty(rows: Sequence[SheetRow]) -> frozenset[int]:
    return frozenset(range(len(rows[0].cells))) - {at for row in rows for at, cell in enumerate(row.cells) if cell}


def _labels(cells: Iterable[str]) -> int:
    return len([*takewhile(_is_label, cells)])


def _is_label(cell: str) -> bool:
    """Empty, a number, or one word that is no sentence."""
    return bool(re.fullmatch(r"\d+\.", cell)) or not (" " in cell or EOS in cell or ends_sentence(cell))


def _is_sentence(text: str) -> bool:
    return ends_sentence(text) and not role_of(text)  # "No." is a name


def _is_position(text: str) -> bool:
    return len(text) < 5 and position_of(text) is not None


def _has_words(text: str) -> bool:
    return " " in text


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:60] if name)


def _known_names(row: SheetRow) -> int:
    return sum(role_of(name) is not None for name in row.cells)


def _mostly(rows: Sequence[SheetRow], column: int, test: Callable[[str], bool]) -> bool:
    cells = [text for row in rows if (text := row.cell(column))]
    return sum(map(test, cells)) > len(cells) / 2


def _index(names: Sequence[str], name: str) -> int:
    for at, candidate in enumerate(names):
        if plain_name(candidate) == plain_name(name):
            return at
    raise InputError(f"There is no column {name!r}. Choose from: {_listed(names)}.")
