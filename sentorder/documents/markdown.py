"""Markdown. Only the paragraphs at its top level are prose."""

import re
from collections.abc import Sequence
from typing import Any

from sentorder.documents import markdown_inline
from sentorder.documents.atoms import Atom, text_of
from sentorder.documents.blocks import Block, Kind, kind_of
from sentorder.documents.text_source import LINE, TextSource, trimmed
from sentorder.files.markdown import FRONT_MATTER

_KINDS: dict[str, Kind] = {
    "heading_open": "heading",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "table_open": "table",
    "fence": "code",
    "code_block": "code",
    "blockquote_open": "quotation",
}
# Footnotes, formulas, call-outs, templates and definitions, which CommonMark takes for paragraphs.
_EXTENSION = re.compile(r"(?:^|[\r\n])(?:\[\^[^\]\s]+\]:|\$\$|:::|!!! |\{[%{]|: |\|)")
_BLOCK_START = re.compile(
    r"(?:^|(?<=[\r\n]))([ \t]*(?:\d{1,9}(?=[.)]\s)|(?=#{1,6}\s|[-+*]\s|>|[-=]+[ \t]*(?![^\r\n])|~~~|\[[^\]]*\]:)))"
)


class Markdown(TextSource):
    format = "md"

    def _read(self, text: str) -> list[Block]:
        self._links: dict[str, Any] = {}  # the targets of [text][name]
        front = FRONT_MATTER.match(text)
        offset = front.end() if front else 0
        starts = [*(line.start() for line in LINE.finditer(text, offset)), len(text)]
        blocks = [Block("code", front[0], slice(0, offset))] if front else []
        tokens = markdown_inline.PARSER.parse(text[offset:], self._links)
        for index, token in enumerate(tokens):
            if token.level or not token.map:
                continue
            place = trimmed(text, starts[token.map[0]], starts[token.map[1]])
            block = Block(_KINDS.get(token.type, "other"), text[place], place)
            if block.kind == "heading":
                block.level = int(token.tag[1])
                block.text = text_of(markdown_inline.read(tokens[index + 1].content, self._links))
            elif token.type == "paragraph_open" and not _EXTENSION.search(block.text):
                block.atoms = markdown_inline.read(block.text, self._links)
                block.text = text_of(block.atoms) or block.text
                block.kind = kind_of(text_of(block.atoms))
            blocks.append(block)
        return blocks

    def link_target(self, atom: Atom) -> str | None:
        return markdown_inline.link_target(atom.source, self._links) if "link" in atom.styles else None

    def _spell(self, atoms: Sequence[Atom]) -> str:
        return markdown_inline.spell(atoms, self._links)

    def _protect(self, paragraph: str) -> str:
        return _BLOCK_START.sub(r"\1\\", paragraph)
