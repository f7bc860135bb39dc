"""Word's markup for tracked changes and comments (ECMA-376, part 1, 17.13)."""

from collections.abc import Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from sentorder.documents.word_copy import WordCopy, drop
from sentorder.documents.word_runs import is_range_edge
from sentorder.files.word import SETTINGS, W

AUTHOR = "sentorder"
REVISIONS = [W + tag for tag in ("ins", "del", "moveFrom", "moveTo")]  # in their order on a paragraph's mark

_WHOLE = {f"{W}r", qn("m:oMath"), qn("m:oMathPara")}
_GONE = {f"{W}del", f"{W}moveFrom"}
_DELETED = {f"{W}t": f"{W}delText", f"{W}instrText": f"{W}delInstrText"}
_COMMENT_MARKS = [W + tag for tag in ("commentRangeStart", "commentRangeEnd", "commentReference")]


def element(tag: str, *children: Any, **attributes: str) -> Any:
    made = OxmlElement(f"w:{tag}", {W + name: value for name, value in attributes.items()})
    made.extend(children)
    return made


class Marks:
    """`kind` is the tag of a change: ins, del, moveFrom or moveTo."""

    def __init__(self, copy: WordCopy) -> None:
        self._copy, self._date = copy, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self._names: dict[int, str] = {}
        self._made: set[Any] = set()
        self._copied: list[Any] = []  # the marks of comments, in text that was copied

    def signed(self, tag: str, **attributes: str) -> Any:
        self._made.add(made := element(tag, id=self._copy.new_id(), author=AUTHOR, date=self._date, **attributes))
        return made

    def move_range(self, kind: str, move: int) -> tuple[Any, Any]:
        """Word pairs the two sides of a move by the name of the ranges around them."""
        start = self.signed(f"{kind}RangeStart")
        start.set(f"{W}name", self._names.setdefault(move, f"move{start.get(f'{W}id')}"))
        return start, element(f"{kind}RangeEnd", id=start.get(f"{W}id"))

    def mark_content(self, parent: Any, kind: str) -> None:
        """A change may not hold a link, so it goes around the runs, wherever they are."""
        change = None
        for child in list(parent):
            if child.tag in _WHOLE:
                if change is None:
                    child.addprevious(change := self.signed(kind))
                change.append(child)
                for text in child.iterchildren(*_DELETED) if kind == "del" else ():
                    text.tag = _DELETED[text.tag]
                continue
            change = None
            if child.tag not in _GONE and child.tag not in SETTINGS:
                self.mark_content(child, kind)
                if child.tag == f"{W}sdt":
                    self._mark_control(child, kind)

    def mark_end(self, paragraph: Any, kind: str) -> None:
        settings = paragraph.get_or_add_pPr()
        if (mark := settings.find(f"{W}rPr")) is None:
            settings.insert_element_before(mark := element("rPr"), "w:sectPr", "w:pPrChange")
        if kind in ("ins", "moveTo"):
            drop(mark, "ins", "del", "moveFrom", "moveTo")
        if mark.find(W + kind) is None:
            earlier = REVISIONS[: REVISIONS.index(W + kind)]
            mark.insert(sum(setting.tag in earlier for setting in mark), self.signed(kind))

    def as_copy(self, parent: Any) -> None:
        """Make this fit to stand a second time, as it reads: without earlier changes, or what can be only once."""
        for child in list(_content(parent)):
            if child.tag in _COMMENT_MARKS:
                self._copied.append(child)
            elif child.tag in _GONE or child.tag == f"{W}id" or is_range_edge(child):
                child.getparent().remove(child)
            elif child.tag in REVISIONS:
                for run in list(child):
                    child.addprevious(run)
                child.getparent().remove(child)
        drop(parent, "rPrChange", "pPrChange")

    def comment(self, text: str) -> tuple[list[Any], list[Any]]:
        """What goes before and after the text that it is about."""
        comment = self.signed("comment", initials="S")
        comment.append(element("p", element("r", element("annotationRef")), element("r", words := element("t"))))
        words.text, number = text, comment.get(f"{W}id")
        self._copy.comments.append(comment)
        start, end, reference = (element(tag.removeprefix(W), id=number) for tag in _COMMENT_MARKS)
        return [start], [end, element("r", reference)]

    def copy_comments(self) -> None:
        """A comment on moved text stands on both sides, so that it outlives either decision."""
        groups: dict[str, list[Any]] = {}
        for mark in self._copied:
            groups.setdefault(mark.get(f"{W}id"), []).append(mark)
        for number, marks in groups.items():
            original = next((one for one in self._copy.comments if one.get(f"{W}id") == number), None)
            is_whole = len({mark.tag for mark in marks}) == len(_COMMENT_MARKS)
            kept = [m for m in marks if original is not None and (is_whole or m.tag == f"{W}commentReference")]
            for mark in (mark for mark in marks if mark not in kept):
                mark.getparent().remove(mark)
            if original is not None and kept:
                self._copy.comments.append(twin := deepcopy(original))
                for paragraph in twin.iter(f"{W}p"):
                    paragraph.attrib.pop(qn("w14:paraId"), None)
                drop(twin, "bookmarkStart", "bookmarkEnd")
                number = self._copy.new_id()
                for numbered in (twin, *kept):
                    numbered.set(f"{W}id", number)

    def mark_notes(self) -> None:
        """A note shares the fate of its mark."""
        for mark, note in self._copy.paired_notes():
            for change in (change for change in mark.iterancestors(*REVISIONS) if self._is_own(change)):
                self.mark_content(
                    note, kind := change.tag.removeprefix(W).replace("moveFrom", "del").replace("moveTo", "ins")
                )
                for paragraph in note.iterchildren(f"{W}p"):
                    self.mark_end(paragraph, kind)

    def spare_last_mark(self) -> None:
        """A document's last paragraph mark cannot go. So closing paragraphs take the mark before them instead."""
        closing: list[Any] = []
        for block in reversed(self._copy.root.body.xpath("w:p | w:tbl | w:sdt")):
            closing.insert(0, block)
            if not any(map(self._is_own, block.findall(f"{W}pPr/{W}rPr/*"))):
                break
        if len({_looks(block) for block in closing}) > 1:  # two paragraphs that are joined keep the looks of one
            return
        for before, paragraph in pairwise(closing):
            (change,) = filter(self._is_own, paragraph.findall(f"{W}pPr/{W}rPr/*"))
            change.getparent().remove(change)
            self.mark_end(before, change.tag.removeprefix(W))
            if change.tag in REVISIONS[2:]:
                before.append(paragraph.find(f"{change.tag}RangeStart"))
                paragraph.append(paragraph.getnext())

    def _is_own(self, change: Any) -> bool:
        return change in self._made

    def _mark_control(self, control: Any, kind: str) -> None:
        """Its two tags, or an empty control would stay behind."""
        if (content := control.find(f"{W}sdtContent")) is not None:
            tag = f"customXml{kind[0].upper()}{kind[1:]}Range"
            opening, closing = self.signed(f"{tag}Start"), self.signed(f"{tag}Start")
            control.addprevious(opening)
            content.insert(0, element(f"{tag}End", id=opening.get(f"{W}id")))
            content.append(closing)
            control.addnext(element(f"{tag}End", id=closing.get(f"{W}id")))


def spell_out_fields(parent: Any) -> None:
    """A field in one element cannot be tracked. One in runs can."""
    for field in list(parent.iter(f"{W}fldSimple")):
        begin, separate, end = (element("r", element("fldChar", fldCharType=s)) for s in ("begin", "separate", "end"))
        code = element("instrText")
        code.text = field.get(f"{W}instr")
        code.set(qn("xml:space"), "preserve")
        for part in (begin, element("r", code), separate, *field, end):
            field.addprevious(part)
        field.getparent().remove(field)


def _looks(block: Any) -> str:
    settings = (part for setting in block.findall(f"{W}pPr/*") if setting.tag != f"{W}rPr" for part in setting.iter())
    return repr([block.tag, *((part.tag, part.items()) for part in settings)])


def _content(parent: Any) -> Iterator[Any]:
    for child in parent:
        if child.tag not in SETTINGS:
            yield child
            yield from () if child.tag in _GONE else _content(child)
