"""Tasks from a table: a passage a row, or a sentence a row."""

from dataclasses import replace

from sentorder.text.sentences import ends_sentence
from sentorder.text.tables import Row, Sheet
from sentorder.text.task_files.columns import Columns, cell, find_columns
from sentorder.text.task_files.found import Found
from sentorder.text.task_files.names import role_of
from sentorder.text.task_files.prose import add_prose, sentence_count

_SAMPLE = 200


def add_table(found: Found, sheet: Sheet) -> None:
    columns = find_columns([row for row in sheet.rows if row.cells], found.choices.columns)
    if not columns.header and len(columns.sentences) == 1 and columns.key is None:
        add_prose(found, replace(sheet, rows=[Row(row.number, row.cells[-1:]) for row in sheet.rows]))
        return
    _describe(found, columns)
    rows = _body(found, sheet, columns)
    if _has_a_sentence_a_row(rows, columns):
        _add_groups(found, sheet, rows, columns)
        return
    for row in rows:
        if row.cells:
            cells = [cell(row, at) for at in columns.sentences]
            content = cells[0] if len(cells) == 1 else [_one_line(text) for text in cells if text]
            found.add(sheet.place(row), content, cell(row, columns.key), cell(row, columns.gold))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _describe(found: Found, columns: Columns) -> None:
    if not columns.header:
        found.note("There is no header, so the first row is a passage too.")
        return
    used = {*columns.sentences, columns.key, columns.position, columns.gold}
    names = {at: name for at, name in enumerate(columns.header.cells) if name}
    found.columns |= {name: at in columns.sentences for at, name in names.items()}
    if unused := [name for at, name in names.items() if at not in used]:
        found.note(f"Columns that were not used: {', '.join(unused)}.")


def _body(found: Found, sheet: Sheet, columns: Columns) -> list[Row]:
    """The rows without titles, comments and repeats of the header. Empty rows stay, since they may end a passage."""
    header, rows = columns.header, []
    filled = [row for row in sheet.rows if row.cells]
    full = [row.number for row in filled if not _is_remark(row, columns)] or [0]
    for row in sheet.rows:
        if header and row.cells == header.cells:
            continue
        is_outside = row.number < (header.number if header else full[0]) or row.number > full[-1]
        if row.cells and (is_outside or row.cells[0].startswith("# ")):
            found.left_out.append(" ".join(filter(None, row.cells)))
        elif header and sheet.unit == "line" and len(row.cells) > len(header.cells):
            found.refuse(sheet.place(row), "It has more cells than the header. Put quotes around cells with commas.")
        else:
            rows.append(row)
    return rows


def _is_remark(row: Row, columns: Columns) -> bool:
    """A title or a footer: a lone cell where a task needs several, with no sentence where a task has them."""
    if row.cells[0].lower() in ("total", "sum") and not any(map(ends_sentence, row.cells)):
        return True
    is_lone = sum(map(bool, row.cells)) == 1 and len(columns.sentences) + (columns.key is not None) > 1
    return is_lone and " " in row.cells[-1] and not any(ends_sentence(cell(row, at)) for at in columns.sentences)


def _has_a_sentence_a_row(rows: list[Row], columns: Columns) -> bool:
    if len(columns.sentences) != 1:
        return False
    (column,) = columns.sentences
    if columns.header and role_of(columns.header.cells[column]) == "sentence":
        return True
    sample = [row for row in rows[:_SAMPLE] if row.cells]
    keys = [cell(row, columns.key) for row in sample]
    single = sum(sentence_count(text) == 1 and "\n" not in text for text in (cell(row, column) for row in sample))
    return columns.key is not None and len(set(keys)) <= len(keys) / 2 + 1 < len(keys) and single > len(sample) / 2


def _add_groups(found: Found, sheet: Sheet, rows: list[Row], columns: Columns) -> None:
    """Rows of one id make a passage; a row without one continues it. With no ids at all, an empty row ends it."""
    groups: dict[str | int, list[Row]] = {}
    current: str | int = 0
    for row in rows:
        if row.cells:
            current = _one_line(cell(row, columns.key)) or current
            groups.setdefault(current, []).append(row)
        elif columns.key is None:
            current = row.number
    for key, group in groups.items():
        place = sheet.place(group[0])
        gold = next(filter(None, (cell(row, columns.gold) for row in group)), None)
        if all(cell(row, columns.position).isdecimal() for row in group):
            group.sort(key=lambda row: int(cell(row, columns.position)[:9]))
        items = [_one_line(text) for row in group if (text := cell(row, columns.sentences[0]))]
        found.add(place, items, key if isinstance(key, str) else "", gold)
