"""Tables, with a passage a row or a sentence a row. Lines of <eos> are a table of one column."""

import re
from collections.abc import Iterable, Iterator

from sentorder.errors import InputError
from sentorder.files.sheets import Sheet, SheetRow
from sentorder.text.corpus.columns import Columns, find_columns, is_remark
from sentorder.text.corpus.entries import EOS, Entry, Scan, at_eos, peek, refused
from sentorder.text.corpus.groups import Part, read_groups
from sentorder.text.corpus.names import role_of
from sentorder.text.corpus.prose import are_single_sentences, read_prose, row_size
from sentorder.text.sentences import ends_sentence

_SPREADSHEET_ERRORS = {"#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}


def read_table(sheet: Sheet, name: str, scan: Scan) -> Iterator[Entry]:
    head, rows = peek(sheet.rows, row_size)
    filled = [row for row in head if row.cells]
    columns = find_columns(filled, scan.choices.columns) if filled else Columns()
    body = [row for row in filled if not columns.header or row.number > columns.header.number]
    body = [row for row in body if not is_remark(row)] or body
    sample = [columns.texts(row) for row in body]
    language = scan.learn_language(text for texts in sample for text in texts)
    has_eos = not columns.header and any(EOS in text for texts in sample for text in texts)
    is_text = not has_eos and (len(columns.sentences) == 1 if columns.header else all(len(t) == 1 for t in sample))
    if is_text and not columns.header and columns.key is None:
        yield from read_prose(sheet._replace(rows=(row._replace(cells=columns.texts(row)) for row in rows)), scan)
        return
    if not columns.header and _has_captions(sample):
        raise InputError(
            f"{name}, {sheet.place(body[0])}: each row seems to have a title or a note. Remove that column, "
            "or add a header row that calls the sentences' columns sentence1, sentence2 and so on."
        )
    _describe(scan, columns)
    rows = (_checked(row, columns, sheet) for row in _body(rows, columns, scan, not is_text or columns.key is not None))
    if is_text and _has_a_sentence_a_row(body, columns, language):
        yield from read_groups(_parts(sheet, rows, columns), scan)
        return
    columns = columns._replace(position=None)  # of no use to a whole passage, so it is metadata
    for row in rows:
        if row.problem:
            yield refused(sheet.place(row), row.problem)
        elif row.cells:
            texts = columns.texts(row)
            items = at_eos(" ".join(texts)) if has_eos else texts
            content = texts[0] if is_text and len(texts) == 1 else list(map(_one_line, items))
            key, gold = _key(row, columns, texts), row.cell(columns.gold)
            yield scan.entry(sheet.place(row), content, key, gold, row.cells, columns.others(row))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _key(row: SheetRow, columns: Columns, texts: list[str]) -> str:
    key = row.cell(columns.key)
    is_missing = not columns.header and key in texts
    return "" if is_missing else re.sub(r"^(\d+)\.0$", r"\1", _one_line(key))  # pandas writes whole numbers so


def _has_captions(sample: list[list[str]]) -> bool:
    return len(sample) > 2 and any(
        all(len(row) > 1 and not ends_sentence(row[edge]) and ends_sentence(row[beside]) for row in sample)
        for edge, beside in ((0, 1), (-1, -2))
    )


def _describe(scan: Scan, columns: Columns) -> None:
    if not columns.header:
        scan.note("There is no header, so the first row is a passage too.")
        return
    names = {at: name for at, name in enumerate(columns.header.cells) if name}
    scan.columns |= {name: at in columns.sentences for at, name in names.items()}


def _body(rows: Iterable[SheetRow], columns: Columns, scan: Scan, is_wide: bool) -> Iterator[SheetRow]:
    """The rows without titles, comments, footers and headers. Empty rows stay, since they may end a passage."""
    header, has_begun = columns.header, False
    remarks: list[SheetRow] = []  # a footer, unless a full row follows
    for row in rows:
        if header and row.cells == header.cells:
            continue
        seems_remark = is_wide and row.cells and is_remark(row)
        is_above = row.number < header.number if header else seems_remark and not has_begun
        if is_above or (row.cell(0).startswith("# ") and EOS not in row.cell(0)):
            scan.left_out += [" ".join(filter(None, row.cells))] if row.cells else []
        elif seems_remark:
            remarks.append(row)
        else:
            if row.cells:
                yield from remarks
                remarks, has_begun = [], True
            yield row
    scan.left_out += [" ".join(filter(None, row.cells)) for row in remarks]


def _checked(row: SheetRow, columns: Columns, sheet: Sheet) -> SheetRow:
    if row.cells and columns.header and sheet.unit == "line":
        width = len(columns.header.cells)
        is_cut_off = row.width <= max(columns.sentences) and not ends_sentence(row.cells[-1])
        if is_cut_off or len(row.cells) > width:
            counts = f"this row has {row.width} cells and the header {width}."
            return row._replace(
                problem=f"{counts} Complete it, and put quotes around any cell that holds the separator."
            )
    if _SPREADSHEET_ERRORS.intersection(row.cells) and (errors := _SPREADSHEET_ERRORS.intersection(columns.texts(row))):
        return row._replace(problem=f"A cell holds the spreadsheet error {min(errors)}. Type its sentence again.")
    return row


def _has_a_sentence_a_row(body: list[SheetRow], columns: Columns, language: str) -> bool:
    if columns.header and role_of(columns.header.cells[columns.sentences[0]]) == "sentence":
        return True
    keys = [row.cell(columns.key) for row in body]
    is_grouped = columns.key is not None and len(set(keys)) <= len(body) / 2 + 1 < len(body)
    texts = ["".join(columns.texts(row)) for row in body]
    return (is_grouped or columns.position is not None) and are_single_sentences(texts, language)


def _parts(sheet: Sheet, rows: Iterable[SheetRow], columns: Columns) -> Iterator[Part]:
    """Rows of one id make a passage; a row without one continues it. With no ids at all, an empty row ends it."""
    key: str | int = 0
    for row in rows:
        if row.cells or row.problem:
            texts = columns.texts(row)
            key, sentence = _key(row, columns, texts) or key, _one_line(" ".join(texts))
            position, gold = row.cell(columns.position), row.cell(columns.gold)
            yield Part(sheet.place(row), key, sentence, position, gold, row.problem, columns.others(row))
        elif columns.key is None:
            key = row.number
