"""What pupils read, in a file for each language. The translations are model-written."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = {"en": "English", "es": "Español", "de": "Deutsch", "fr": "Français"}


@cache
def phrases(language: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{language}.toml").read_text("utf-8"))


def in_any_language(name: str) -> str:
    """A pattern for the words of a phrase, up to its first blank to fill or its colon."""
    starts = {re.split("[{:]", phrases(language)[name])[0].strip() for language in LANGUAGES}
    return f"(?:{'|'.join(map(re.escape, sorted(starts)))})"
