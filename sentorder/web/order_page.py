"""The first page: paste, order, adjust, copy."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import gradio as gr
from fastapi import APIRouter
from fastapi.responses import StreamingResponse

from sentorder.errors import InputError
from sentorder.options import EFFORTS, METHODS, TITLES, VERIFIERS, Options
from sentorder.paths import ASSETS
from sentorder.result import Result, separator
from sentorder.text.files import open_binary, read_passage
from sentorder.text.limits import MAX_ITEMS, MIN_ITEMS
from sentorder.text.paste import LEFT_OUT, Split
from sentorder.web.components import component
from sentorder.web.json_routes import Body, as_http_errors, check_keys
from sentorder.web.services import Services
from sentorder.web.split_view import SplitView, current_view, passage_of, shuffled_view
from sentorder.web.streams import Send, stream

_MASTHEAD = """
<h1>sent<span>order</span></h1>
<p>Paste shuffled sentences and get them back in order. Your text stays on this computer.</p>
"""
_PLACEHOLDER = (
    f"Paste {MIN_ITEMS} to {MAX_ITEMS} sentences: a paragraph, one a line, or an exam question. Ctrl+Enter orders them."
)
_EFFORT_INFO = "Time against quality. Best takes about three times as long."
_UNITS = [("Sentences", "auto"), ("Paragraphs", "paragraphs")]
_QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "queue": False}
_RESULT_SCRIPTS = [
    *("requests", "sortable", "annotate/client", "annotate/save_correction"),
    *("beam_steps", "doubts", "holds", "ordered_list", "ordering"),
]
_ASK_FOR_ORDER = """(text, view, split, effort, method, verifier) => {
  const detail = { text, view, split, effort, method, verifier };
  document.dispatchEvent(new CustomEvent("sentorder:order", { detail }));
}"""
_OPEN_AS_DRAFT = """(text, split) => {
  if (text.trim()) sessionStorage.setItem("sentorder.draft", JSON.stringify({ text, split })); // see page.js
  location.assign("/draft");
}"""


def build(services: Services) -> None:
    examples = json.loads((ASSETS / "examples" / "examples.json").read_text("utf-8"))
    gr.HTML(_MASTHEAD, elem_id="masthead", js_on_load=None)
    with gr.Row(elem_id="columns"):
        with gr.Column(scale=5, min_width=300):
            text = gr.Textbox(
                label="Sentences to order",
                placeholder=_PLACEHOLDER,
                lines=7,
                max_lines=12,
                container=False,
                autoscroll=False,
                elem_id="text",
            )
            with gr.Row(elem_id="kinds"):
                unit = gr.Radio(_UNITS, value="auto", label="What to order", container=False, elem_id="unit")
                draft_button = gr.Button("Check my draft", size="md", scale=0, min_width=140)
            with gr.Row():
                order_button = gr.Button("Order", variant="primary", scale=2, min_width=90, elem_id="order")
                shuffle_button = gr.Button("Shuffle", min_width=90)
                open_button = gr.UploadButton("Open…", min_width=90)
            with gr.Row(elem_id="examples"):
                example_buttons = {gr.Button(f"Try {name}", size="sm"): example for name, example in examples.items()}
            with gr.Accordion("Options", open=False, elem_id="options"):
                effort = _choice("Effort", EFFORTS, Options.effort, _EFFORT_INFO)
                method = _choice("Method", METHODS, Options.method, "Joint is the best. The others are the papers'.")
                verifier = _choice("CoVer's backbone", VERIFIERS, Options.verifier, "The language model is the better.")
            split = component("split", ["split_editor"])
        with gr.Column(scale=6, min_width=300):
            result = component("result", _RESULT_SCRIPTS)

    paste = [text, split, unit]
    gr.on([order_button.click, text.submit], None, [*paste, effort, method, verifier], js=_ASK_FOR_ORDER)
    gr.on([text.change, unit.change], _resplit, paste, split, trigger_mode="always_last", **_QUIET)
    draft_button.click(None, [text, unit], js=_OPEN_AS_DRAFT)
    shuffle_button.click(_shuffle, paste, [text, split, result], **_QUIET)
    split.unshuffle(_unshuffle, split, [*paste, result], **_QUIET)
    open_button.upload(_open_file, open_button, [text, result], **_QUIET)
    for button, example in example_buttons.items():
        button.click(lambda example=example: (example, "auto", None), None, [text, unit, result], **_QUIET)


def routes(services: Services) -> APIRouter:
    router = APIRouter(prefix="/api/first-page")

    @router.post("/order")
    def order(body: Body) -> StreamingResponse:
        with as_http_errors():
            check_keys(body, ["text", "view", "split", "held", "effort", "method", "verifier"])
            view = current_view(body.pop("text", ""), body.pop("view", None), body.pop("split", "auto"))
            passage = passage_of(view)
            identity = [passage.items, passage.first, passage.last]
            held = body.pop("held", None)
            if isinstance(held, dict) and held.get("passage") == identity:  # its pins include the passage's ends
                passage = replace(passage, first=None, last=None)
                body |= {"pins": held.get("pins"), "together": held.get("together")}
            options = Options(**body, first=passage.first, last=passage.last)
            options.check(passage.items)

        def work(send: Send) -> None:
            if not services.engine.is_ready:
                send(doing="Loading the models. The first time, this downloads 1.9 GB and takes some minutes.")
            orderer = services.engine.orderer()
            result = orderer.order(passage, **body, on_progress=lambda share, doing: send(share=share, doing=doing))
            send(result=_shown(result, view or {}) | {"passage": identity})

        return stream(work)

    return router


def _shown(result: Result, view: SplitView) -> dict[str, Any]:
    return result.to_dict() | {
        "separator": separator(result.items),
        "original": (view.get("original") or {}).get("items"),
        "notes": [note for note in result.notes if not note.startswith(LEFT_OUT)],  # the split shows those
        "options": asdict(result.options),
    }


def _choice(label: str, values: Sequence[str], default: str, info: str) -> gr.Radio:
    return gr.Radio(
        [(TITLES.get(value, value.title()), value) for value in values], value=default, label=label, info=info
    )


def _resplit(text: str, view: SplitView | None, split: Split) -> Any:
    current = current_view(text, view, split)
    return gr.skip() if current is view else current


def _shuffle(text: str, view: SplitView | None, split: Split) -> tuple[Any, ...]:
    try:
        shuffled = shuffled_view(current_view(text, view, split), random.Random())
    except InputError as error:
        return gr.skip(), gr.skip(), {"problem": str(error)}
    return shuffled["source"], shuffled, None


def _unshuffle(view: SplitView) -> tuple[Any, ...]:
    return view["original"]["source"], view["original"], view["original"]["split"], None


def _open_file(upload: str) -> tuple[Any, ...]:
    path = Path(upload)
    try:
        with open_binary(path) as stream:
            return "\n".join(read_passage(stream, path.name).splitlines()), None
    except InputError as error:
        return gr.skip(), {"problem": str(error)}
    finally:
        path.unlink(missing_ok=True)  # Gradio's temporary copy
