"""What a reader sees of a Markdown file's prose: no markup, pictures, code, formulas, tables or footnotes."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from sentorder.files.sheets import Sheet, SheetRow, row_of

FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n]+(?=[\w-]+ ?[:=]|#).*?[\r\n](?:\1|\.\.\.)[ \t]*(?![^\r\n])", re.DOTALL
)

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# What CommonMark takes for text: footnotes, formulas, templates, the fences of call-outs, and attributes.
_EXTENSION = re.compile(r"\[\^[^\]\s]+\]:|\$\$|\\\[|\\begin\{|\{[%{]|\|")
_FENCE = re.compile(r":::|!!! |\[![A-Z]+\]$|\[\^note\]:")
_MARKS = re.compile(r"\[\^[^\]\s]+\](?!:)|\^\[[^\[\]]*\]| ?\{(?::|[#.][a-zA-Z])[^{}]{0,500}\}")
_NOTE = re.compile(r"^\[\^[^\]\s]+\]:.*", re.MULTILINE)
_WRAPPER = re.compile(r"^</?(?:div|section|aside|details)\b[^<>]*> *$", re.MULTILINE)  # it would swallow the next lines


def read_markdown(text: str) -> Sheet:
    """A row for each line of prose, under the file's own numbers, and empty rows between the blocks."""
    text = "\n".join(text.splitlines())
    if front := FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    return Sheet(list(_rows(text)), unit="line")


def _rows(text: str) -> Iterator[SheetRow]:
    lines = text.split("\n")
    tokens = _PARSER.parse(_NOTE.sub("[^note]: is no link", _WRAPPER.sub("", text)))
    mark = ""  # of the list item that has just begun
    for before, token in zip([None, *tokens], tokens, strict=False):
        start = token.map[0] if token.map else 0
        if token.map and not token.level:
            is_far = start > 1 and not (lines[start - 1] + lines[start - 2]).strip()
            is_close = start and lines[start - 1].strip() and token.type.endswith("list_open")
            yield from [SheetRow(start + 1, [])] * (
                2 if is_far or token.type in ("hr", "heading_open") else not is_close
            )
        elif token.type == "list_item_open":
            mark = f"{token.info}{token.markup} " if token.info else "• "
        elif token.type == "paragraph_open" and not mark:
            yield SheetRow(start + 1, [])
        elif token.type == "inline" and before and before.type == "heading_open":
            yield SheetRow(start + 1, [], heading=" ".join(_seen(token).split()))
        elif token.type == "inline" and before and before.type == "paragraph_open":
            seen = [] if _EXTENSION.match(token.content) else _seen(token).replace("\n: ", ": ").split("\n")
            for number, line in enumerate(seen, start=start + 1):
                if line.strip() and not _FENCE.match(line):
                    yield row_of(number, [mark + " ".join(line.split())])
                    mark = ""
            mark = ""


def _seen(inline: Token) -> str:
    parts, is_struck = [], False
    for token in inline.children or []:
        is_struck = token.type == "s_open" or (is_struck and token.type != "s_close")
        if token.type.endswith("break") or (token.type == "html_inline" and token.content.startswith("<br")):
            parts.append("\n")
        elif token.type in ("text", "code_inline") and not is_struck:
            parts.append(token.content)
    return _MARKS.sub("", "".join(parts))
