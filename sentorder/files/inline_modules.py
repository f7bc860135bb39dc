"""ES modules inside one HTML file, which then works from a disk and asks for nothing."""

import json
import re
from base64 import b64encode
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_SPECIFIER = re.compile(r'(?<= from ")\.\.?/[^"]+\.js(?=";$)', re.MULTILINE)  # as Biome formats it


def inline_modules(entry: Path) -> str:
    """Script elements that run `entry`. The page's content security policy must allow inline and `data:` scripts."""
    urls: dict[str, str] = {}

    def add(path: Path) -> str:
        """A `data:` URL has no folder to be relative to, so each module gets a name in an import map."""
        name = path.resolve().relative_to(_PACKAGE).as_posix()
        if name not in urls:
            code = _SPECIFIER.sub(lambda found: add(path.parent / found[0]), path.read_text("utf-8"))
            urls[name] = f"data:text/javascript;base64,{b64encode(code.encode()).decode()}"
        return name

    start = f'<script type="module">import "{add(entry)}";</script>'
    return f'<script type="importmap">{json.dumps({"imports": urls})}</script>\n{start}'
