"""Custom components, each some scripts and a style sheet in this folder.

Gradio evaluates whatever passes through its templates, so ours are empty. A script builds its
own elements from the component's value and writes users' text with `textContent` alone.
"""

from pathlib import Path

import gradio as gr

_HERE = Path(__file__).parent

STYLE_SHEETS = sorted(_HERE.rglob("*.css"))


def component(element_id: str, scripts: list[str]) -> gr.HTML:
    """Its value is a JSON object. It is no subclass, since Gradio would write a stub into the installed package."""
    code = "\n".join((_HERE / f"{name}.js").read_text("utf-8") for name in ["dom", *scripts])
    return gr.HTML(html_template="", js_on_load=code, apply_default_css=False, elem_id=element_id)
