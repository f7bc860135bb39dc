"""What a textbook holds besides running prose. These are rules about wording, mostly for English, and no model."""

import re
from collections.abc import Callable, Sequence

from sentorder.files.sheets import CAPTION
from sentorder.text.rubric import is_rubric

FEWEST_SENTENCES, MOST_SENTENCES, MOST_WORDS = 3, 12, 300

_APPARATUS = re.compile(
    r"(?i)[\W\d]*(?:(?:[\w-]+ ){0,2}(?:questions|exercises)|(?:practice )?problems|activit(?:y|ies)|homework|quiz"
    r"|(?:exercise|activity|task) [\d.]+(?:\W.*)?|(?:check|test) your \w+|answers?(?: key)?|solutions to .*"
    r"|glossary|key (?:terms|words)|vocabulary|references|bibliography|works cited|further reading|(?:foot|end)notes"
    r"|index|(?:table of )?contents|acknowledge?ments"
    r"|aufgaben|übungen|fragen|glossar|literatur(?:verzeichnis)?|ejercicios|actividades|preguntas|glosario"
    r"|bibliograf[ií]a|exercices|glossaire|lexique|bibliographie)\W*"
)
_OBJECTIVES = re.compile(
    r"(?i)by the end of this \w+|after (?:studying|reading|completing) this \w+|learning (?:objectives|outcomes|goals)"
    r"|(?:students|pupils|learners) (?:will|should) be able to|in this (?:chapter|unit|lesson),? you will"
)
_COMMAND = re.compile(
    r"(?:(?:Now|Then|Next|First|Finally|Please|In pairs|In groups|With a partner),? )?"
    r"(?i:analy[sz]e|answer|ask|calculate|check|choose|circle|click|compare|complete|contrast|copy|define|describe"
    r"|discuss|draw|explain|fill|find|give|identify|justify|label|list|listen|look|match|name|outline|read|record"
    r"|share|show|sketch|state|summari[sz]e|talk|tick|underline|use|view|visit|watch|work|write)"
    r" (?:the|an?|this|these|each|all|your|how|why|what|which|whether|in|at|to|with|about|down|and|one|two|three"
    r"|four|five|them|it|out|some|examples?|reasons|\d)\b(?![^,]{0,40} (?:is|are|was|were) (?:an?|the)\b)"
)
_QUESTION = re.compile(r"^[^\"“‘«„]*[?？]\)?$")
_TERM = re.compile(r"(?:[^\W\d][\w'’()-]* ?){1,4}(?::| [–—-]) \w")
_SOURCE = re.compile(r"\b[A-Z][\w'’-]+, [A-Z]\.|\bdoi\b|\bISBN\b|\bpp\. ?\d|\d+\(\d+\)[:,]|Retrieved |\bPress[.,]")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_PICTURE = re.compile(
    r"\((?i:(?:photo |image )?credit)\b|^(?:This|The) (?:figure|diagram|photo(?:graph)?|map|graph|image) shows\b"
)
_LINK = re.compile(r"https?://|www\.|\b(?:Watch|Visit|View|Click) (?:this|the|here)\b")
_BULLET = re.compile(r"^[•*-] ", re.MULTILINE)
_SIGNS = re.compile(r"[=<>{}\\|^_$∑∫√≤≥≈→]")
_END = re.compile(r"[.!?…。！？।؟][^\w:]*(?:[\d⁰¹²³⁴-⁹,]{1,9}|\[[^\]]*\])?$")


def is_apparatus(heading: str) -> bool:
    """Whether it heads questions, a glossary, references or the like."""
    return bool(_APPARATUS.fullmatch(heading))


def reason_against(sentences: Sequence[str], written: str = "") -> str:
    """Why a passage would make a poor exercise, or nothing. As `written`, it may have bullets and a lead-in too."""
    text, size = " ".join(sentences), len(sentences)

    def count(test: Callable[[str], object]) -> int:
        return sum(bool(test(sentence)) for sentence in sentences)

    questions, commands = count(_QUESTION.match), count(lambda one: _COMMAND.match(one) or is_rubric(one))
    unfinished = size - count(lambda one: _END.search(one[-40:]))
    signs = [
        (CAPTION.match(text) or _PICTURE.search(text), "It looks like a caption."),
        (_OBJECTIVES.match(written or text), "It looks like learning objectives."),
        (len(_SOURCE.findall(text)) >= max(1, len(text) / 200) and _YEAR.search(text), "It looks like references."),
        (re.match("[⁰¹²³⁴-⁹†]", text), "It looks like a footnote."),
        (count(_TERM.match) > max(1, size / 2), "It looks like a glossary or a list of terms."),
        ("___" in text, "It has blanks to fill in."),
        (questions >= size / 2, "Half or more of it is questions."),
        (commands and commands + questions >= size / 2, "It looks like tasks or instructions."),
        (_LINK.search(text), "It sends the reader to a link."),
        (size < FEWEST_SENTENCES, f"It has only {'one sentence' if size == 1 else 'two sentences'}."),
        (unfinished > size / 2, "It looks like a list or a table."),
        (len(_BULLET.findall(written)) > 1, "It is a list with bullets."),
        (len(_SIGNS.findall(text)) > size or "\ufffd" in text, "It has formulas, code or unreadable signs."),
        (text.endswith(":"), "It leads into something that follows."),
        (_is_cut_off(sentences), "It starts or ends in the middle of a sentence."),
        (size > MOST_SENTENCES, f"It has {size} sentences, more than {MOST_SENTENCES}."),
        (len(text.split()) > MOST_WORDS, f"It has more than {MOST_WORDS} words."),
        (len(set(sentences)) < size, "It repeats a sentence."),
    ]
    return next((reason for is_there, reason in signs if is_there), "")


def _is_cut_off(sentences: Sequence[str]) -> bool:
    starts_low = sentences[0].split()[0].islower() and not sentences[-1][0].islower()
    return starts_low or not _END.search(sentences[-1][-40:])
