"""The rule among the modules that Biome does not check."""

import re
from pathlib import Path

import sentorder

WEB = Path(sentorder.__file__).parent / "web"


def test_a_module_imports_only_its_own_folders_and_the_shared_ones():
    imports = [
        (module, (module.parent / name).resolve())
        for module in WEB.rglob("*.js")
        for name in re.findall(r' from "([^"]+)";', module.read_text("utf-8"))
    ]
    assert imports
    assert [pair for pair in imports if pair[1].parent not in (pair[0].parent, WEB / "static")] == []
