"""/api/draft: opening a document, and saving it in its new order. Checking and placing are in web/api.py."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.responses import PlainTextResponse, Response

from sentorder.documents import Document, Paragraph, Section, read_document
from sentorder.documents.atoms import styled_runs, text_of
from sentorder.documents.limits import MAX_BYTES
from sentorder.errors import InputError
from sentorder.web.bodies import BYTES, MAX_JSON_BYTES, file_label, json_router, parsed_json, upload
from sentorder.web.services import Services

Original = Annotated[bytes, Depends(upload(MAX_BYTES))]
Changed = Annotated[bytes, Depends(upload(MAX_BYTES + MAX_JSON_BYTES))]


def routes(services: Services) -> APIRouter:
    router = json_router("/api/draft")

    @router.post("/open")
    def open_(data: Original, name: str = "") -> dict[str, Any]:
        return _view(_read(data, name))

    @router.post("/save")
    def save(data: Changed, name: str = "", as_text: bool = False) -> Response:
        """The body is a line of JSON with the order of every paragraph and section, and then the original file."""
        orders, _, original = data.partition(b"\n")
        document = _read(original, name)
        _arrange(document, orders)
        return PlainTextResponse(document.text) if as_text else Response(document.to_bytes(), media_type=BYTES)

    return router


def _read(data: bytes, name: str) -> Document:
    return read_document(data, file_label(name) or "The text")


def _arrange(document: Document, line: bytes) -> None:
    passages = [*document.paragraphs, *document.sections]
    orders = parsed_json(line)
    if not isinstance(orders, list) or len(orders) != len(passages):
        raise InputError("These changes do not belong to this document. Open it again.")
    for passage, order in zip(passages, orders, strict=True):
        passage.arrange(order)


def _view(document: Document) -> dict[str, Any]:
    """`passages` lists the paragraphs and then the sections. Blocks and sections name paragraphs by that index."""
    parts: dict[object, list[int]] = {}
    for index, paragraph in enumerate(document.paragraphs):
        parts.setdefault(paragraph.block, []).append(index)
    return {
        "format": document.format,
        "words": document.words,
        "notes": document.notes,
        "needs_paragraph_order": isinstance(document.passages()[0], Section),
        "blocks": [
            {"paragraphs": parts[block]} if block in parts else {"kind": block.kind, "text": block.text}
            for block in document.blocks
        ],
        "passages": [_passage_view(passage) for passage in (*document.paragraphs, *document.sections)],
    }


def _passage_view(passage: Any) -> dict[str, Any]:
    view = {"keeps_first": passage.keeps_first, "keeps_last": passage.keeps_last}
    if isinstance(passage, Paragraph):
        runs = [styled_runs(passage.prose.sentences[index]) for index in passage.span]
        view |= {"sentences": passage.items, "runs": runs, "one_a_line": passage.prose.is_one_a_line(passage.span)}
        followed = passage.prose.followed(passage.span)
        return view | {"followed": {"sentence": text_of(followed), "runs": styled_runs(followed)}}
    return view | {"paragraphs": [paragraph.number - 1 for paragraph in passage.original]}
