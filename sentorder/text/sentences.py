"""Splitting prose into sentences: sentencex's cuts, with the ones it misses added and its false ones dropped."""

import re
from itertools import pairwise

import sentencex

CLOSERS = "\"'”’»)]"
_FOOTNOTES = r"(?:\[\w{1,3}\])*"
_STOP = re.compile(rf"[.!?…。！？।؟][{re.escape(CLOSERS)}*_]*{_FOOTNOTES}$")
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
_INCH_MARK = re.compile(r'(?<=\d)"')


def ends_sentence(text: str) -> bool:
    end = text.rstrip()[-40:]
    return bool(_STOP.search(end)) and not _ABBREVIATION.search(end)


def split_sentences(line: str) -> list[str]:
    """The sentences of one line whose only white space is plain spaces. No character but a space is lost."""
    masked = _LAST_WORD.sub(lambda word: "9" * len(word[0]), _mask_inch_marks(line))
    cuts = {boundary["end_index"] for boundary in sentencex.get_sentence_boundaries("en", masked)}
    cuts |= {
        match.end() for match in _MISSED_CUTS.finditer(masked) if not _NOT_PROSE.search(_word_at(line, match.start()))
    }
    kept = [0]
    for cut in sorted(cuts):
        if _is_boundary(line[kept[-1] : cut].rstrip(), line[cut : cut + 80].lstrip()):
            kept.append(cut)
    return [sentence for start, end in pairwise([*kept, len(line)]) if (sentence := line[start:end].strip())]


def _mask_inch_marks(line: str) -> str:
    """sentencex takes the stretch between two inch marks for a quotation."""
    return line if re.search(r'(?<!\S)"\w', line) else _INCH_MARK.sub("x", line)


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
