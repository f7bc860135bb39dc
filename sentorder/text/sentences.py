"""Splitting prose into sentences: sentencex's cuts, with the ones it misses added and its false ones dropped."""

import re
from itertools import pairwise

import sentencex

from sentorder.text.language import ENGLISH, language_of
from sentorder.text.masks import CITATIONS, blanked, citations, without_false_quotes

_WINDOW = 8000  # characters; on text with accents, sentencex takes quadratic time
CLOSERS = "\"'”’»)]“‘«›‹」』）"
_STOP = re.compile(rf"[.!?…。！？।؟](?: ?[»›]|[{re.escape(CLOSERS)}*_]){{0,8}}{CITATIONS}?$")
_INNER_STOP = re.compile(r"[^\w\s,'’-][\s,'’-]*+\w")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Fig|Figs|Eq|Vol|Ch|Sec)|\b(?i:e\.g|i\.e|vs|cf|pp|approx))\.$|\bNo\.$"
)
_SPEECH = (
    r"(?:said|says|ask(?:ed|s)|repl(?:ied|ies)|answer(?:ed|s)|shout(?:ed|s)|whisper(?:ed|s)|cr(?:ied|ies)|call(?:ed|s)"
    r"|yell(?:ed|s)|exclaim(?:ed|s)|scream(?:ed|s)|wonder(?:ed|s)|mutter(?:ed|s)|demanded|begged|added|snapped"
    r"|roared|gasped|groaned|inquired|enquired|warned|pleaded|thought|murmured|insisted|announced|repeated|barked)"
)
_DIALOGUE_TAG = re.compile(
    rf"(?!(?:He|She|They|We|It|The|Then|Nobody|No one|Everyone)\b)(?:[A-Z][\w.'’-]* ){{1,3}}(?:\w+ly )?{_SPEECH}\b"
    r"(?! (?:nothing|that|no|yes|it|he|she|they|the|a)\b)(?![,:]? [\"“‘'])"
)
_MISSED_CUTS = re.compile(
    r"(?:(?<=[a-z]{2}\.|\d\d\.|\w\)\.)|(?<=[a-z\d][!?])|(?<=[a-z][.!?]”))"
    r"(?=“?[A-Z][a-z]*[ ,'’])"  # no space after the stop
    r"|(?<=[.!?][)\]]) +(?=[A-Z“\"])"  # after a sentence in brackets
)
_NOT_PROSE = re.compile(r"://|www\.|[@\\_=]|\w\.\w+\.\w")  # addresses and code
# sentencex reads "me.", "ill." and "May." as Maine, Illinois and a shortened month.
_LAST_WORD = re.compile(
    r"(?<![\w.])(?!(?:mrs?|ms|dr|prof|st|mt|vs|cf|viz|ca|esp|incl|approx)\.)"
    r"(?:[a-z]{2,}|May|Jan|Al|Art|OK|Miss|(?<=[a-z] )I)(?=\. +[\"“‘']?[A-Z])"
)
# Its other lists of abbreviations hold such words too, and lack some titles.
_FOREIGN_LAST_WORD = re.compile(
    r"(?<![\w.])(?:no|me|mar|sol|ago|dom|man|art|ill|col|set|sept|usw|etc)(?=\. +\W?[^\W\d])"
)
_FOREIGN_ABBREVIATION = re.compile(r"(?:(?<![\w'’°])[A-ZА-ЯΑ-Ω]|\b(?:MM|Mmes?|Mlles?|Mgr|Ste|Srt?a|Dra|TP|av|apr))\.$")
_GERMAN_ORDINAL = re.compile(
    r"(?i:\b(?:d(?:e[mnrs]|ie|as)|[aiu]m|[ai]ns|vom|zu[mr]|beim|(?:[dkms]?ein|ihr|unser|jed|dies)(?:e[mnrs]?)?)"
    r"|\d\. (?:und|oder|bis)) (?:\d{1,3}|[IVX]{1,5})\.$"
)


def ends_sentence(text: str) -> bool:
    end = text.rstrip()[-200:]
    return bool(_STOP.search(end)) and not _ABBREVIATION.search(end[-20:])


def has_inner_stop(line: str) -> bool:
    """Without one, a line is at most one sentence."""
    return bool(_INNER_STOP.search(line))


def split_sentences(line: str, language: str | None = None) -> list[str]:
    """The sentences of one line whose only white space is plain spaces. No character but a space is lost.

    A line alone may be too short to show its language: pass `language_of` the whole text, where there is one.
    """
    if not has_inner_stop(line):
        return [line.strip()] if line.strip() else []
    language = language or language_of(line)
    cited = citations(line)
    plain = blanked(line, cited)
    after_citation = {index: end for start, end in cited for index in range(start, end)}
    kept = [0]
    for cut in sorted({after_citation.get(cut, cut) for cut in _cuts(plain, language)}):
        before, after = plain[max(kept[-1], cut - 2000) : cut].rstrip(), plain[cut : cut + 80].lstrip()
        if _is_boundary(before, after) and (language == ENGLISH or _is_foreign_boundary(before, after, language)):
            kept.append(cut)
    return [sentence for start, end in pairwise([*kept, len(line)]) if (sentence := line[start:end].strip())]


def _cuts(line: str, language: str) -> set[int]:
    last_word = _LAST_WORD if language == ENGLISH else _FOREIGN_LAST_WORD
    masked = last_word.sub(lambda word: "9" * len(word[0]), without_false_quotes(line))
    missed = [match for match in _MISSED_CUTS.finditer(masked) if not _NOT_PROSE.search(_word_at(line, match.start()))]
    cuts, start = {match.end() for match in missed}, 0
    while start < len(masked):
        found = sentencex.get_sentence_boundaries(language, masked[start : start + _WINDOW])
        ends = [start + boundary["end_index"] for boundary in found]
        if start + _WINDOW >= len(masked):
            return cuts | set(ends)
        cuts.update(ends := ends[: -2 if len(ends) > 2 else -1])  # the window's own end is no cut
        start = ends[-1] if ends and ends[-1] > start + _WINDOW // 4 else start + _WINDOW - 100
    return cuts


def _word_at(line: str, index: int) -> str:
    return line[max(0, index - 60) : index].rpartition(" ")[2] + line[index : index + 60].partition(" ")[0]


def _is_boundary(before: str, after: str) -> bool:
    if re.fullmatch(r"\W*(?:\d{1,2}\W*)?", before) or not re.search(r"\w", after) or after[0] in ",;:":
        return False
    if _ABBREVIATION.search(before[-20:]) and not (before.endswith("No.") and after[0].isalpha()):
        return False
    if after[0].islower() and not re.match(r"[a-z]+[A-Z]", after):  # but "iPhones" can open a sentence
        opens_in_lower_case = before.lstrip("\"'“‘(")[:1].islower()
        return before[-1] in ".!?" and (opens_in_lower_case or bool(re.search(r"[a-z]{4}\.$", before[-5:])))
    return not (re.search(r"[?!—][\"”’']$", before[-2:]) and _DIALOGUE_TAG.match(after))


def _is_foreign_boundary(before: str, after: str, language: str) -> bool:
    end = before[-30:]
    if _FOREIGN_ABBREVIATION.search(end) or re.fullmatch(r"[IVX]{1,5}\.", before):
        return False
    if language == "de" and _GERMAN_ORDINAL.search(end):
        return False
    if end.endswith("」") and after.startswith(("と", "って")):  # Japanese dialogue tags
        return False
    return not after.lstrip("—–- ")[:1].islower() or before.islower()
