"""Plain text. Nothing marks its headings, lists and tables, so they are told by their looks."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from sentorder.documents.atoms import Atom
from sentorder.documents.blocks import LIST_MARK, Block, Kind, has_stop, kind_of
from sentorder.documents.text_source import LINE, NEWLINE, TextSource, trimmed
from sentorder.text.language import language_of
from sentorder.text.sentences import ends_sentence, split_sentences

Line = re.Match[str]  # group 1 is its text

_PIECE = re.compile(
    rf"(?<=[a-z]-)(?P<hyphenated>{NEWLINE})(?=[a-z])|(?P<newline>(?<![ \t])[ \t]*{NEWLINE}[ \t]*)|.", re.DOTALL
)
_COLUMNS = re.compile(r"\||[^\s.!?](?:\t| {3})\s*\S")
_RULE = re.compile(r"[-=_*~+ ]{3,}")
_CODE = re.compile(r"[{};]$|^\s*(?:\$ |>>> |// )|\w\(.*\):?$|^\s*[\w.]+ = ")


class PlainText(TextSource):
    format = "txt"

    def _read(self, text: str) -> list[Block]:
        lines = list(LINE.finditer(text))
        kinds = list(_kinds([line[1] for line in lines]))
        are_steps = kinds.count("paragraph") > 1 and not any(has_stop(line[1]) for line in lines)
        blocks, language = [], language_of(text)
        for kind, group in groupby(zip(kinds, lines, strict=True), lambda pair: pair[0]):
            run = [line for _, line in group]
            if kind == "paragraph" and are_steps and len(run) > 1:  # an item a line, without full stops
                blocks.append(_block(text, run, kind, newline="\n"))
            elif kind == "paragraph":
                blocks += [_block(text, paragraph) for paragraph in _paragraphs(run, language)]
            elif kind:
                blocks.append(_block(text, run, kind))
        return blocks

    def _spell(self, atoms: Sequence[Atom]) -> str:
        return "".join(atom.source for atom in atoms)


def _block(text: str, lines: Sequence[Line], kind: Kind | None = None, newline: str = " ") -> Block:
    place = trimmed(text, lines[0].start(), lines[-1].end())
    kind = kind or kind_of(text[place])
    readings = {"hyphenated": "", "newline": newline}
    pieces = _PIECE.finditer(text[place]) if kind == "paragraph" else ()
    return Block(kind, text[place], place, [Atom(readings.get(p.lastgroup or "", p[0]), p[0]) for p in pieces])


def _kinds(lines: Sequence[str]) -> Iterator[Kind | None]:
    """For each line; None if it is empty."""
    kind: Kind | None = None
    fenced = False
    for before, line, after in zip(["", *lines[:-1]], lines, [*lines[1:], ""], strict=True):
        is_fence = line.lstrip().startswith("```")
        runs_on = kind == "paragraph" and len(before) > 40 and not has_stop(before[-4:]) and before[-1] != ":"
        if fenced or is_fence:
            kind, fenced = "code", fenced != is_fence
        elif not line.strip():
            kind = None
        elif _RULE.fullmatch(line):
            kind = "table" if kind == "table" else "other"
        elif re.match(r"#+ ", line) or (not kind and _RULE.fullmatch(after) and not has_stop(line)):
            kind = "heading"
        elif line.lstrip().startswith(">") and not _CODE.search(line):
            kind = "quotation"
        elif LIST_MARK.match(line) and not (runs_on and not LIST_MARK.match(after)):
            kind = "list"
        elif kind == "list" and (line[0] == " " or line[0].islower()):
            pass  # the item goes on
        elif _COLUMNS.search(line) and (_COLUMNS.search(before) or _COLUMNS.search(after) or _RULE.fullmatch(after)):
            kind = "table"
        elif line[0] in " \t" and kind != "paragraph" and not has_stop(line) and (kind == "code" or _CODE.search(line)):
            kind = "code"
        else:
            kind = "paragraph"
        yield kind


def _paragraphs(lines: Sequence[Line], language: str) -> list[list[Line]]:
    """Lines without an empty one between them: wrapped at a margin, a sentence each, or a paragraph each."""
    texts = [line[1].rstrip() for line in lines]
    width = max(map(len, texts))
    runs_on = [_runs_on(line, following, width) for line, following in pairwise(texts)]
    counts = [len(split_sentences(" ".join(text.split()), language)) for text in texts]
    is_one_a_line = counts.count(1) > len(texts) / 2 and max(counts) <= 3
    is_wrapped = sum(runs_on) >= len(runs_on) / 3 > 0
    paragraphs = [[lines[0]]]
    for index, (line, following) in enumerate(pairwise(texts)):
        if runs_on[index]:
            goes_on = True
        elif is_wrapped:
            is_indented = following[0].isspace() and not line[0].isspace()
            goes_on = len(line) + len(following.split()[0]) >= 0.75 * width and not is_indented
        else:
            is_title = len(paragraphs[-1]) == 1 and not has_stop(line)
            goes_on = is_one_a_line and not is_title and (has_stop(following) or len(following.split()) > 4)
        if not goes_on:
            paragraphs.append([])
        paragraphs[-1].append(lines[index + 1])
    return paragraphs


def _runs_on(line: str, following: str, width: int) -> bool:
    """Whether the line breaks inside a sentence."""
    next_word = following.split()[0]
    return not ends_sentence(line) and (next_word[0].islower() or len(line) + len(next_word) >= max(0.85 * width, 30))
