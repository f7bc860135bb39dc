"""Telling an exam's own words from a story's, for a line that its place beside a list leaves undecided."""

import re

from sentorder.text.language import ENGLISH, language_of
from sentorder.text.sentences import ends_sentence

QUESTION_NUMBER = (
    r"\*{0,2}(?:(?:Q(?:ue?s?|n)?|No)\.? ?(?:No\.? ?)?|[A-Z][^\W\d]{2,11} |[#(\[])?\d{1,3}(?:[~–-]\d{1,3})?"
    r"(?: ?[.:)\]．、]|(?= *$))\*{0,2}|Q(?:\.? ?\d{1,3}\b|[.:)])"
)

_SUBJECT = re.compile(
    r"\b(?:(?:re-?)?(?:arrang|order(?! to| that))|sequenc|(?:un)?(?:jumbl|scrambl)"
    r"|sentences?\b|paragraph)"
)
_CUE = re.compile(
    r"\b(?:following|below|above|given|these|correct|right|proper|logical|coherent|meaningful|best|labell?ed"
    r"|options?|answers?|questions?|choose|select|identify|read|write|put|number|marks?|parts|steps|events"
    r"|statements|story|passage|text|your?|which|what|first|second|third|fourth|last|next|happen(?:s|ed)|odd"
    r"|example|note|how|done for)\b"
)
_COMMAND = re.compile(
    r"(?:now |then |please )?(?:choose|select|identify|read|write|put|number|mark the|note|answer|look|use|make"
    r"|help|sort|cut|copy|place|drag|find|decide|complete|form)\b(?! (?:was|is|had|has|\w+ed)\b)"
)
_RUBRIC = re.compile(
    rf"\W*(?:{_COMMAND.pattern}|(?:re-?)?(?:arrange|order)\b|un(?:jumb|scramb)le\b)(?!.*\bsaid\b)"
    r".*\b(?:sentences|paragraphs|following|below|these|story|events)\b"
)
_STRAY = re.compile(
    r"\bodd[ -](?:sentence|statement|one|man[ -]out)\b(?<!^the odd one)"
    r"|\b(?:irrelevant|unrelated|out[ -]of[ -]context|extra) (?:sentence|statement)\b"
    r"|\b(?:which|one|sentence|statement)\b.{0,60}(?:n[o'’]t (?:belong|fit)|irrelevant|unrelated|out of context)"
)
_NARRATION = re.compile(r"\b(?:we|our|my|he|she)\b")
_HEADING = re.compile(r"\W*(?:directions?|instructions?)\b ?(?:[:(]|for\b)")
_IN_OTHER_LANGUAGES = re.compile(
    r"reihenfolge|\bordne|\bsätze|nummerier|\borden(?:a|e|ar)?\b|oraciones|\bordre\b|\b(?:ri)?ordin[ae]\b|\bordem\b"
    r"|\bfrases\b|volgorde|kolejno|\bzdania|поряд[ко]|предложени|sırala|cümle|sắp xếp|thứ tự|\burutk?an|kalimat"
    r"|순서|배열|문장|顺序|排序|排列|句子|並べ|順番|क्रम|वाक्य|رتب|ترتيب|เรียง|σειρά"
)


def is_instruction(text: str) -> bool:
    """Whether `text` speaks of ordering sentences. A story can too, so this alone must leave nothing out."""
    text = text.lower()
    if _HEADING.match(text) or (len(text) < 300 and _IN_OTHER_LANGUAGES.search(text)):
        return True
    subjects = 0 if _NARRATION.search(text) else len(_SUBJECT.findall(text))
    return subjects > 0 and subjects + len(_CUE.findall(text)) >= max(2, len(text.split()) / 10)


def is_rubric(line: str) -> bool:
    """Whether a line is surely no story's, with no list to show it: it commands, and names what to order."""
    return len(line) < 300 and bool(
        _HEADING.match(text := line.lower()) or (_RUBRIC.match(text) and is_instruction(text))
    )


def asks_for_a_stray(text: str) -> bool:
    """Of text that stands beside the items. A story may be called The Odd One Out."""
    return bool(_STRAY.search(text.lower()))


def is_task(text: str) -> bool:
    """Whether `text` tells the pupil what to do, as a recipe's step does not."""
    return bool(_COMMAND.match(text.lower()) and _CUE.search(text.lower()))


def is_story(text: str, language: str) -> bool:
    """Whether `text` could belong with items in this language, and does not address the pupil."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    if not words or not ends_sentence(text) or is_instruction(text):
        return False
    if (language_of(text) == ENGLISH) != (language == ENGLISH) and (language == ENGLISH or len(words) > 12):
        return False
    text = text.lower()
    cues = len(_CUE.findall(text)) + len(_SUBJECT.findall(text))
    return not _COMMAND.match(text) and (cues < max(2, len(words) / 7) or bool(_NARRATION.search(text)))
