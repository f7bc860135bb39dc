"""How hard a text is to read, as against how hard it is to order."""

import re
import unicodedata
from collections.abc import Sequence

from sentorder.text.language import ENGLISH, language_of

_WORD = re.compile(r"[a-z]+(?:['’][a-z]+)*|\d[\d.,]*")
_VOWELS = re.compile(r"y?[aeiou]+|(?<![aeiou])y")
# An e that is not heard, as in "make", "makes", "baked" and "lately", though it is in "table", "boxes" and "wanted".
_SILENT = re.compile(
    r"[aeiouy](?:[^aeiouy]*[^aeiouyl]|[lr]?l)e(?:ly|ful|ments?|less|ness)?$"
    r"|[aeiouy](?:[^aeiouy]*(?:[^aeiouyscxzghl]|th)|[lr]?l)es$|[aeiouy](?:[^aeiouy]*[^aeiouytdl]|[lr]?l)ed$|[gq]ue[sd]?$"
)
# Two vowels that are heard apart, as in "media", "radio", "actual" and "going", and the m of "organism".
_HEARD = re.compile(r"[^ct]ia|iat|[^cglnstvx]io|[^gq]ua|iu|[aeiou]ing$|[^aeiou]ier|iet|[^aeiou]ea$(?<!\b.ea)|sms?$")


def reading_grade(sentences: Sequence[str]) -> float | None:
    """The Flesch–Kincaid grade, a year of school in the US, from 0 up. None unless the text is English.

    Syllables are counted from the spelling.
    """
    text = " ".join(sentences)
    words = _WORD.findall(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower())))
    if not any(word.isalpha() for word in words) or language_of(text) != ENGLISH:
        return None
    grade = 0.39 * len(words) / len(sentences) + 11.8 * sum(map(syllables, words)) / len(words) - 15.59
    return round(max(grade, 0.0), 1)


def syllables(word: str) -> int:
    """Of an English word in lower case."""
    word = re.sub("['’].*", "", word)
    return max(1, len(_VOWELS.findall(word)) - bool(_SILENT.search(word)) + len(_HEARD.findall(word)))
