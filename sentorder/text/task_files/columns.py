"""Finding a table's header, and which of its columns hold what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sentorder.errors import InputError
from sentorder.text.sentences import ends_sentence
from sentorder.text.tables import SEPARATORS, Row
from sentorder.text.task_files.names import item_rank, plain_name, role_of

_HEADER_WITHIN = 30  # rows with something in them
_SAMPLE = 200


@dataclass(frozen=True)
class Columns:
    header: Row | None
    sentences: list[int]
    key: int | None = None
    position: int | None = None
    gold: int | None = None


def named_header(rows: Sequence[Row]) -> Row | None:
    """The row near the top that has most of the names that we know, if one of them stands for sentences."""
    top = [row for row in rows[: 10 * _HEADER_WITHIN] if row.cells][:_HEADER_WITHIN]
    headers = [row for row in top if _named_sentences(row.cells) and not any(map(_is_sentence, row.cells))]
    return max(headers, key=known_names, default=None)


def table_merit(rows: list[Row]) -> tuple[float, ...]:
    """How well a separator cut these rows: into known names, or else into whole sentences."""
    header = named_header(rows)
    cells = [cell for row in rows[:_SAMPLE] for cell in row.cells if cell]
    fragments = sum(" " in cell and not ends_sentence(cell) for cell in cells)
    whole = sum(map(ends_sentence, cells))
    uncut = sum("\t" in cell or '","' in cell or '";"' in cell for cell in cells)
    if header:
        return known_names(header), len(header.cells), -sum(name.endswith((*SEPARATORS,)) for name in header.cells)
    return 0, -uncut, whole - fragments / 2 if whole else len(cells), len(cells)


def find_columns(rows: Sequence[Row], chosen: Sequence[str]) -> Columns:
    """`rows` all have cells. `chosen` names the columns of sentences, if a person did."""
    header = named_header(rows) or _unknown_header(rows, chosen)
    body = [row for row in rows if not header or row.number > header.number][:_SAMPLE]
    if not header:
        if chosen:
            raise InputError(f"There is no header with a column {chosen[0]!r}. Add one, or choose no columns.")
        return _unnamed_columns(body)
    names = header.cells
    sentences = [_index(names, name) for name in chosen] or _named_sentences(names)
    for test in (ends_sentence, _has_words):
        sentences = sentences or [at for at in range(len(names)) if _mostly(body, at, test)]
    if not sentences:
        raise InputError(f"None of the columns {_listed(names)} holds sentences. Name one “text” or “sentence”.")
    others = sorted((at for at in range(len(names)) if at not in sentences), key=lambda at: -len(names[at]))
    roles = {role_of(names[at]): at for at in others}
    group = roles.get("text") if [role_of(names[at]) for at in sentences] == ["sentence"] else None
    return Columns(header, sentences, roles.get("key", group), roles.get("position"), roles.get("gold"))


def cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def _is_sentence(text: str) -> bool:
    return ends_sentence(text) and not role_of(text)  # "No." is a name


def _has_words(text: str) -> bool:
    return " " in text


def _listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:60] if name)


def known_names(row: Row) -> int:
    return sum(role_of(name) is not None for name in row.cells)


def _named_sentences(names: Sequence[str]) -> list[int]:
    def having(role: str) -> list[int]:
        return [at for at, name in enumerate(names) if role_of(name) == role]

    if len(items := having("item")) > 1:
        return sorted(items, key=lambda at: item_rank(names[at]))
    texts = sorted(having("text"), key=lambda at: plain_name(names[at]) not in ("sentences", "items", "text"))
    return having("sentence") or texts[:1]


def _unknown_header(rows: Sequence[Row], chosen: Sequence[str]) -> Row | None:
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


def _unnamed_columns(body: Sequence[Row]) -> Columns:
    """Every column holds sentences, but for numbers and a first column of ids."""
    filled = [at for at in range(max(len(row.cells) for row in body)) if any(cell(row, at) for row in body)]
    first, *rest = filled
    has_prose = any(_mostly(body, at, _has_words) for at in rest)
    is_id = _mostly(body, first, lambda text: " " not in text and (text[0].isdigit() or not ends_sentence(text)))
    if not (is_id and has_prose):
        return Columns(None, filled)
    return Columns(None, [at for at in rest if not _mostly(body, at, str.isdigit)], key=first)


def _mostly(rows: Sequence[Row], column: int, test: Callable[[str], bool]) -> bool:
    cells = [text for row in rows if (text := cell(row, column))]
    return sum(map(test, cells)) > len(cells) / 2


def _index(names: Sequence[str], name: str) -> int:
    for at, candidate in enumerate(names):
        if plain_name(candidate) == plain_name(name):
            return at
    raise InputError(f"There is no column {name!r}. Choose from: {_listed(names)}.")
