"""The routes that check a passage, place a sentence, and open and save a document."""

import json
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.responses import PlainTextResponse, Response

from sentorder.documents import Document, Paragraph, Section, read_document
from sentorder.documents.atoms import styled_runs
from sentorder.documents.limits import MAX_BYTES
from sentorder.documents.passages import new_sentence
from sentorder.errors import InputError
from sentorder.options import Options
from sentorder.text.limits import checked_items
from sentorder.text.paste import parse
from sentorder.web.json_routes import MAX_BODY_BYTES, Body, as_http_errors, check_keys
from sentorder.web.services import Services
from sentorder.web.uploads import BYTES, label, upload

Original = Annotated[bytes, Depends(upload(MAX_BYTES))]
Changed = Annotated[bytes, Depends(upload(MAX_BYTES + MAX_BODY_BYTES))]


def routes(services: Services) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.post("/check")
    def check(body: Body) -> dict[str, Any]:
        with as_http_errors():
            check_keys(body, ["text", "items", "pins", "together"])
            given = {key: value for key, value in body.items() if value is not None}
            if ("text" in given) == ("items" in given):
                raise InputError('Give either "text", one paragraph, or "items", a list of its sentences.')
            items = checked_items(parse(given.pop("text")).items if "text" in given else given.pop("items"))
            Options(**given).check(items)  # refuse without waiting for the models
            return services.active.orderer().check(items, **given).to_dict()

    @router.post("/place")
    def place(body: Body) -> dict[str, Any]:
        with as_http_errors():
            check_keys(body, ["items", "sentence"])
            if not isinstance(items := body.get("items"), list):
                raise InputError('Give "items", a list of sentences, and "sentence", the new one.')
            *items, sentence = checked_items([*items, new_sentence(body.get("sentence"))])
            placements = services.active.orderer().place(items, sentence)
            return {"sentence": sentence, "placements": [asdict(placement) for placement in placements]}

    @router.post("/draft/open")
    def open_(data: Original, name: str = "") -> dict[str, Any]:
        with as_http_errors():
            return _view(_read(data, name))

    @router.post("/draft/save")
    def save(data: Changed, name: str = "", as_text: bool = False) -> Response:
        """The body is a line of JSON with the order of every paragraph and section, and then the original file."""
        with as_http_errors():
            orders, _, original = data.partition(b"\n")
            document = _read(original, name)
            _arrange(document, orders)
            return PlainTextResponse(document.text) if as_text else Response(document.to_bytes(), media_type=BYTES)

    return router


def _read(data: bytes, name: str) -> Document:
    return read_document(data, label(name) or "The text")


def _arrange(document: Document, line: bytes) -> None:
    passages = [*document.paragraphs, *document.sections]
    try:
        orders = json.loads(line)
    except (ValueError, RecursionError):
        orders = None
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
        return view | {"sentences": passage.items, "runs": runs}
    return view | {"paragraphs": [paragraph.number - 1 for paragraph in passage.original]}
