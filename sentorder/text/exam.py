"""The lines of an exam or worksheet that are not to be ordered: its instruction and its answers."""

import re
from collections.abc import Collection

_PARTS = r"(?:sentences?|steps|events|statements|paragraphs?|parts|lines|fragments|following|story|instructions)"
_QUESTION_NUMBER = r"(?:(?:Q|Question|Task|Exercise)?\.?[ ]?\d+[ ]?[.:)]?[ ]*)?"
_CORRECT = "(?:correct|right|proper|logical|best)"
_LEAD_IN = r"(?:please[ ]|read\b.{0,80}?\b)?"
_INSTRUCTION = re.compile(
    rf"""{_QUESTION_NUMBER}(?:
        (?:directions?|instructions?)\b\ ?[:(]
      | {_LEAD_IN}(?:re-?arrange|re-?order|unscramble|unjumble)\ (?:\w+\ ){{0,4}}{_PARTS}\b
      | {_LEAD_IN}(?:arrange|put|place|order|number|sort|sequence|rewrite|write)\ (?:\w+\ ){{0,4}}
        (?:sentences\b|{_PARTS}\b.{{0,80}}\b(?:order|sequence|paragraph|passage|correctly|logically)\b)
      | .{{0,120}}\b(?:jumbled|labell?ed|given\ below|given\ in\ this\ question)
        .{{0,160}}\b(?:order|sequenced?|(?:re)?arranged?)\b
      | (?:choose|select|find|pick|identify|which|what|the)\b.{{0,60}}\b{_CORRECT}\ (?:order|sequence)
        (?:\ of\ (?:the|these)\ {_PARTS})?(?:\ (?:is|should\ be|would\ be))?\ ?[:?]
      | (?:choose|select)\b.{{0,60}}\b{_CORRECT}\ (?:order|sequence|option|answer)
      | (?:arrange|put|place|number|sort)\ .{{0,60}}\b(?:order|sequence):$
      | (?:name|date|class)\ ?:?\ ?_{{2}}
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_ANSWER_HEADING = re.compile(
    r"(?:(?:correct|right|your|the)\ )?(?:ans|answers?|options?|choices|key|solution|explanation|order|sequence|codes?)"
    r"(?:\ key|\ is)?\ ?(?:[:=–]|-\ |(?<=ans)\.|$|_{2}|\(\w\))",
    re.IGNORECASE,
)
_SYMBOL = r"(?:S\d|\d{1,2}|[A-Za-z]|[ivx]{2,4}|[IVX]{2,4})"
_SEQUENCE = rf"(?:{_SYMBOL}(?:(?: ?[,>→–-]+ ?| ){_SYMBOL})+|[A-Z\d]{{2,10}}|[a-h]{{3,8}}|[p-u]{{3,6}})(?![\w)\]])"
_OPTION_LABEL = r"(?:[(\[]?(?:[A-Za-z1-9]|[ivx]{2,3})(?:[)\]]\.?|[.:]) *)"
_OPTION = re.compile(rf"(?<!\S){_OPTION_LABEL}(?:(?P<sequence>{_SEQUENCE})|(?i:none of (?:these|the above)))[.,;]? *")


def is_instruction(line: str) -> bool:
    return bool(_INSTRUCTION.match(line.strip("*#_ ") if line[:1] in "*#" else line))


def introduces_list(text: str) -> bool:
    """Whether `text` leads into a list, as an instruction or "Steps:" does."""
    text = text.strip()
    return is_instruction(text) or bool(re.fullmatch(rf"\w+:|{_QUESTION_NUMBER}", text) and text)


def is_answer_heading(line: str) -> bool:
    return bool(_ANSWER_HEADING.match(line)) and (line[0].isupper() or (line.startswith("ans") and ":" in line[:9]))


def split_options(line: str) -> tuple[str, list[str]]:
    """Cut answer options such as "(a) PQR (b) QRP" off a line's end. Returns the rest, and the options' sequences."""
    end, sequences = len(line), []
    options = list(_OPTION.finditer(line))
    while options and options[-1].end() == end:
        option = options.pop()
        end = option.start()
        sequences.append(option["sequence"] or "")
    return (line, []) if end and len(sequences) < 2 else (line[:end].rstrip(), sequences)


def names_items(sequence: str, labels: Collection[str]) -> bool:
    """Whether an option such as "QRP" or "2-1-3" is made of these labels."""
    symbols = re.findall(r"\w+" if re.search(r"\W", sequence) else r"S\d|\w", sequence)
    return {symbol.lower() for symbol in symbols} <= {label.lower() for label in labels}
