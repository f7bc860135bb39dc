"""Plain text or Markdown as a Word file, to hold tracked changes. What is neither heading nor prose stands as typed."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from sentorder.documents import word_runs
from sentorder.documents.atoms import Atom
from sentorder.documents.blocks import Block
from sentorder.documents.pieces import Stretch
from sentorder.documents.prose import Sentence
from sentorder.documents.word_marks import element
from sentorder.documents.word_spreads import Spread
from sentorder.documents.word_tracking import Tracker
from sentorder.files.archives import Archive
from sentorder.files.word import W, WordFile

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CODE_FONT = "Courier New"
_SETTINGS = {  # in the order that Word expects
    "code": ("rFonts", {"ascii": _CODE_FONT, "hAnsi": _CODE_FONT}),
    "bold": ("b", {}),
    "italic": ("i", {}),
    "struck": ("strike", {}),
    "link": ("color", {"val": "0563C1"}),
    "underline": ("u", {"val": "single"}),
    "raised": ("vertAlign", {"val": "superscript"}),
}


def tracked_copy(
    blocks: Sequence[Block],
    link_target: Callable[[Atom], str | None],
    stretches: Sequence[Stretch],
    comments: Mapping[Sentence, str],
) -> bytes:
    word = docx.Document()
    word.core_properties.author = word.core_properties.comments = ""

    @cache
    def wrappers(styles: frozenset[str], target: str | None) -> tuple[Any, ...]:
        settings = [element(tag, **values) for style, (tag, values) in _SETTINGS.items() if style in styles]
        run = element("r", element("rPr", *settings))
        if not target:
            return (run,)
        link = element("hyperlink")
        link.set(qn("r:id"), word.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
        return link, run

    def in_word(atoms: Sequence[Atom]) -> list[Atom]:
        return [
            atom._replace(source=_source(atom), wrappers=wrappers(atom.styles, link_target(atom))) for atom in atoms
        ]

    for block in blocks:
        if block.kind == "paragraph":
            word.element.body.sectPr.addprevious(word_runs.rebuilt(element("p"), in_word(block.atoms)))
        elif block.kind == "heading":
            word.add_heading(_typed(block.text).lstrip("# "), block.level)
        else:
            run = word.add_paragraph().add_run(_typed(block.text))
            run.font.name = _CODE_FONT if block.kind in ("code", "table") else None
    word.save(stream := io.BytesIO())
    file = WordFile(Archive(stream.getvalue(), "The copy"))
    places = dict(zip(blocks, file.root.body.iterchildren(f"{W}p"), strict=True))
    return Tracker(file, lambda block: Spread([places[block]], has_cap=False), in_word).write(stretches, comments)


def _source(atom: Atom) -> Any:
    """A footnote mark or a picture stands as typed."""
    if atom.text == "\n":
        return element("r", element("br"))[0]
    return _typed(atom.text or (atom.source if "note" in atom.styles or atom.source.startswith(("!", "[")) else ""))


def _typed(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text.replace("\r\n", "\n"))
