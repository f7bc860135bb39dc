"""Noticing text that is not English."""

import re
import unicodedata
from collections.abc import Sequence

NOT_ENGLISH = "This text does not look like English. The models know English only, so the order may be poor."

_CLEAR_LEAD = 12.0  # in log-probability; names and very short texts give another language a smaller one


def language_notes(items: Sequence[str]) -> list[str]:
    import py3langid  # loads NumPy and a model

    text = " ".join(items)[:3000].lower()
    letters = [character for character in text if character.isalpha()]
    if not letters:
        return []
    # An accented name or a refrain would decide alone, so each word counts once, and without its accents.
    plain = unicodedata.normalize("NFKD", text)
    words = dict.fromkeys(re.findall("[a-z]+", re.sub("[\u0300-\u036f]", "", plain)))
    scores = dict(py3langid.rank(f" {' '.join(words)} "))
    other_script = sum(character > "\u024f" for character in letters) > len(letters) / 2
    return [NOT_ENGLISH] if other_script or max(scores.values()) - scores["en"] > _CLEAR_LEAD else []
