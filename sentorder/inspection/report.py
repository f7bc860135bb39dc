"""One self-contained HTML file: the inspector's own views, with the runs inside it."""

import re
from collections.abc import Sequence
from pathlib import Path

from sentorder.inspection import trace_file
from sentorder.inspection.run import Inspection

# The scripts that show a finished run. They ask nothing of a server.
_VIEWS = "runs pieces figure bars tooltip verdict steps tree arcs cover_graph preferences comparison player viewer"
VIEW_SCRIPTS = [f"inspect/{name}" for name in _VIEWS.split()]

_HERE = Path(__file__).parent
_WEB = _HERE.parent / "web"  # read as files: importing it would load Gradio


def report_html(runs: Sequence[Inspection]) -> str:
    scripts = [_WEB / "components" / f"{name}.js" for name in ["dom", *VIEW_SCRIPTS]]
    styles = [_WEB / "page.css", *sorted((_WEB / "components" / "inspect").glob("*.css"))]
    parts = {
        "styles": "\n".join(path.read_text("utf-8") for path in styles),
        "scripts": "\n".join(path.read_text("utf-8") for path in scripts),
        "trace": trace_file.dumps(runs).replace("<", "\\u003c"),  # no sentence can end its element
        "plain": runs[0].result._repr_html_(),
    }
    return re.sub(r"@@(\w+)@@", lambda slot: parts[slot[1]], (_HERE / "report.html").read_text("utf-8"))
