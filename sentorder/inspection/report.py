"""One self-contained HTML file: the inspector's own views, with the runs inside it."""

import re
from collections.abc import Sequence
from pathlib import Path

from sentorder.files.inline_modules import inline_modules
from sentorder.inspection import trace_file
from sentorder.inspection.run import Inspection

_HERE = Path(__file__).parent
_WEB = _HERE.parent / "web"  # read as files: importing it would load Gradio
_VIEWS = _WEB / "pages" / "inspect" / "static"


def report_html(runs: Sequence[Inspection]) -> str:
    styles = [_WEB / "static" / "base.css", *sorted(_VIEWS.glob("*.css"))]
    parts = {
        "styles": "\n".join(path.read_text("utf-8") for path in styles),
        "scripts": inline_modules(_VIEWS / "report.js"),
        "trace": trace_file.dumps(runs).replace("<", "\\u003c"),  # no sentence can end its element
        "plain": runs[0].result._repr_html_(),
    }
    return re.sub(r"@@(\w+)@@", lambda slot: parts[slot[1]], (_HERE / "report.html").read_text("utf-8"))
