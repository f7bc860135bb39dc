"""The scripts and styles in `static/`, which pages share, and in each page's own `static/`.

Gradio evaluates whatever passes through its templates, so ours are empty. A module builds its
own elements and writes users' text as text nodes alone.
"""

from hashlib import sha256
from pathlib import Path

import gradio as gr
from fastapi import APIRouter, HTTPException, Request, Response

_WEB = Path(__file__).parent


def component(folder: str, kind: str | None = None) -> gr.HTML:
    """An element of class `kind`, which the default export of the page's `page.js` fills.

    It has no value and no events, since Gradio would keep in its sessions whatever passed through them.
    """
    load = (_WEB / "static" / "load.js").read_text("utf-8")
    return gr.HTML(html_template="", js_on_load=load, apply_default_css=False, folder=folder, kind=kind or folder)


def styles() -> str:
    """For Gradio to put into each page: they are there at first paint, and it makes them outweigh its own."""
    return "\n".join(path.read_text("utf-8") for path in _files("*.css"))


def module_routes() -> APIRouter:
    """Open to anyone. The modules are read once, so that an upgrade under a running app cannot mix two releases."""
    router = APIRouter()
    modules = {path.relative_to(_WEB).as_posix(): path.read_bytes() for path in _files("*.js")}
    # By content, since an installer need not change a file's date.
    tags = {name: f'"{sha256(code).hexdigest()}"' for name, code in modules.items()}

    @router.get("/modules/{name:path}")
    async def module(name: str, request: Request) -> Response:
        if name not in modules:
            raise HTTPException(404, "There is nothing at this address.")
        headers = {"Cache-Control": "no-cache", "ETag": tags[name]}
        if request.headers.get("If-None-Match") == tags[name]:
            return Response(status_code=304, headers=headers)
        return Response(modules[name], headers=headers, media_type="text/javascript")

    return router


def _files(pattern: str) -> list[Path]:
    """The shared ones first."""
    return [*sorted(_WEB.glob(f"static/{pattern}")), *sorted(_WEB.glob(f"pages/*/static/{pattern}"))]
