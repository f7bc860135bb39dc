"""The first page: paste, order, adjust, copy."""

import json
import random
from pathlib import Path
from typing import Any

import gradio as gr

from sentorder.errors import InputError, ModelError
from sentorder.paths import ASSETS
from sentorder.result import separator
from sentorder.text.files import open_binary, read_passage
from sentorder.text.limits import MAX_ITEMS, MIN_ITEMS
from sentorder.text.paste import LEFT_OUT
from sentorder.web.components import component
from sentorder.web.services import Services
from sentorder.web.split_view import SplitView, current_view, passage_of, shuffled_view

_MASTHEAD = """
<h1>sent<span>order</span></h1>
<p>Paste shuffled sentences and get them back in order. Your text stays on this computer.</p>
"""
_PLACEHOLDER = (
    f"Paste {MIN_ITEMS} to {MAX_ITEMS} sentences: a paragraph, one a line, or an exam question. Ctrl+Enter orders them."
)
_QUIET: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}


def build(services: Services) -> None:
    engine = services.engine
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
            with gr.Row():
                order_button = gr.Button("Order", variant="primary", scale=2, min_width=90, elem_id="order")
                shuffle_button = gr.Button("Shuffle", min_width=90)
                open_button = gr.UploadButton("Open…", min_width=90)
            with gr.Row(elem_id="examples"):
                example_buttons = {gr.Button(f"Try {name}", size="sm"): example for name, example in examples.items()}
            split = component("split", ["split_editor"])
        with gr.Column(scale=6, min_width=300):
            result = component("result", ["sortable", "beam_steps", "ordered_list"])

    def order(text: str, view: SplitView | None, progress: gr.Progress = gr.Progress()) -> dict[str, Any]:  # noqa: B008
        try:
            view = current_view(text, view)
            passage = passage_of(view)
            if not engine.is_ready:
                progress(None, "Loading the models. The first time, this downloads 320 MB.")
            ordered = engine.orderer().order(passage, on_progress=progress)
        except (InputError, ModelError) as error:
            return {"problem": str(error)}
        original = ((view or {}).get("original") or {}).get("items")
        notes = [note for note in ordered.notes if not note.startswith(LEFT_OUT)]  # the split shows those
        return ordered.to_dict() | {"separator": separator(ordered.items), "original": original, "notes": notes}

    gr.on(
        [order_button.click, text.submit],
        order,
        [text, split],
        result,
        api_visibility="private",
        trigger_mode="always_last",
        concurrency_limit=8,
        scroll_to_output=True,
    )
    text.change(_resplit, [text, split], split, trigger_mode="always_last", concurrency_limit=8, **_QUIET)
    shuffle_button.click(_shuffle, [text, split], [text, split, result], **_QUIET)
    split.unshuffle(_unshuffle, split, [text, split, result], **_QUIET)
    open_button.upload(_open_file, open_button, [text, result], **_QUIET)
    for button, example in example_buttons.items():
        button.click(lambda example=example: (example, None), None, [text, result], **_QUIET)


def _resplit(text: str, view: SplitView | None) -> Any:
    current = current_view(text, view)
    return gr.skip() if current is view else current


def _shuffle(text: str, view: SplitView | None) -> tuple[Any, ...]:
    try:
        shuffled = shuffled_view(current_view(text, view), random.Random())
    except InputError as error:
        return gr.skip(), gr.skip(), {"problem": str(error)}
    return shuffled["source"], shuffled, None


def _unshuffle(view: SplitView) -> tuple[Any, ...]:
    return view["original"]["source"], view["original"], None


def _open_file(upload: str) -> tuple[Any, ...]:
    path = Path(upload)
    try:
        with open_binary(path) as stream:
            return "\n".join(read_passage(stream, path.name).splitlines()), None
    except InputError as error:
        return gr.skip(), {"problem": str(error)}
    finally:
        path.unlink(missing_ok=True)  # Gradio's temporary copy
