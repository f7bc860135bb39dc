"""The page's layout."""

import json
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gradio as gr

from sentorder.errors import InputError
from sentorder.files.opening import open_binary
from sentorder.options import EFFORTS, Options
from sentorder.runtime.paths import ASSETS
from sentorder.systems import METHODS, VERIFIERS, titles
from sentorder.text.corpus import read_passage
from sentorder.text.limits import MAX_ITEMS, MIN_ITEMS
from sentorder.text.paste import Split
from sentorder.web.browser_code import calling, component
from sentorder.web.pages.order.split_view import SplitView, current_view, shuffled_view
from sentorder.web.services import Services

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
_SHORTCUT = Path(__file__).parent / "static" / "shortcut.js"


def build(services: Services) -> None:
    examples = json.loads((ASSETS / "examples" / "examples.json").read_text("utf-8"))
    gr.HTML(_MASTHEAD, elem_id="masthead", js_on_load=_SHORTCUT.read_text("utf-8"))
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
                effort = _choice("Effort", {name: name.title() for name in EFFORTS}, Options.effort, _EFFORT_INFO)
                method = _choice(
                    "Method", titles(METHODS), Options.method, "Joint is the best. The others are the papers'."
                )
                verifier = _choice(
                    "CoVer's backbone", titles(VERIFIERS), Options.verifier, "The language model is the better."
                )
            split = component("order", "split", event="unshuffle")
        with gr.Column(scale=6, min_width=300):
            result = component("order", "result")

    paste = [text, split, unit]
    gr.on([order_button.click, text.submit], None, [*paste, effort, method, verifier], js=calling("order", "order"))
    gr.on([text.change, unit.change], _resplit, paste, split, trigger_mode="always_last", **_QUIET)
    draft_button.click(None, [text, unit], js=calling("order", "checkDraft"))
    shuffle_button.click(_shuffle, paste, [text, split, result], **_QUIET)
    split.unshuffle(_unshuffle, split, [*paste, result], **_QUIET)
    open_button.upload(_open_file, open_button, [text, result], **_QUIET)
    for button, example in example_buttons.items():
        button.click(lambda example=example: (example, "auto", None), None, [text, unit, result], **_QUIET)


def _choice(label: str, titled: Mapping[str, str], default: str, info: str) -> gr.Radio:
    return gr.Radio([(title, name) for name, title in titled.items()], value=default, label=label, info=info)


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
            found = read_passage(stream, path.name)
        return "\n".join(found.splitlines() if isinstance(found, str) else found), None
    except InputError as error:
        return gr.skip(), {"problem": str(error)}
    finally:
        path.unlink(missing_ok=True)  # Gradio's temporary copy
