"""The language of a text. It is English unless it clearly is not."""

import re
import unicodedata
from collections.abc import Sequence

ENGLISH = "en"
NOT_ENGLISH = "This text does not look like English. The models know English only, so the order may be poor."

_CLEAR_LEAD = 12.0  # in log-probability; names and very short texts give another language a smaller one
_ENGLISH_WORD = re.compile(
    r"\b(?:the|and|that|with|this|from|they|she|his|you|were|had|it|its|which|would|their|there|when)\b"
)
_WORDS_PER_ENGLISH_WORD = 10
_LETTER = re.compile(r"[^\W\d_]")


def language_of(text: str, around: str | None = None) -> str:
    """An ISO 639-1 code. Text that is full of English's own small words needs no model.

    `around` is the language of the file that the text is a part of. It holds unless the part shows that it differs.
    """
    text = text[:3000].lower()
    if around == ENGLISH and text.isascii():
        return ENGLISH
    letters = _LETTER.findall(text)
    is_latin = text.isascii() or sum(letter > "\u024f" for letter in letters) <= len(letters) / 2
    if not letters or (is_latin and len(_ENGLISH_WORD.findall(text)) * _WORDS_PER_ENGLISH_WORD >= len(text.split())):
        return ENGLISH
    if around and around != ENGLISH:
        return around

    import py3langid  # loads NumPy and a model

    if is_latin:
        # An accented name or a refrain would decide alone, so each word counts once, and without its accents.
        plain = unicodedata.normalize("NFKD", text)
        words = dict.fromkeys(re.findall("[a-z]+", re.sub("[\u0300-\u036f]", "", plain)))
        scores = dict(py3langid.rank(f" {' '.join(words)} "))
        if max(scores.values()) - scores[ENGLISH] <= _CLEAR_LEAD:
            return ENGLISH
    return next(language for language, _ in py3langid.rank(text) if language != ENGLISH)


def language_notes(items: Sequence[str], around: str | None = None) -> list[str]:
    return [] if language_of(" ".join(items), around) == ENGLISH else [NOT_ENGLISH]
