"""What stands before a list's first item and after its last."""

import re
from collections.abc import Sequence
from itertools import groupby

from sentorder.text.choices import LABEL, SEQUENCE
from sentorder.text.language import ENGLISH, language_of
from sentorder.text.passage import Item, Piece, Role
from sentorder.text.rubric import QUESTION_NUMBER, is_instruction, is_story, is_task
from sentorder.text.sentences import ends_sentence, split_sentences
from sentorder.text.wraps import unwrap

_ANSWER_WORD = (
    r"(?:(?:The )?(?:Correct|Right|Your) (?i:answer|option|order|sequence)|The (?i:answer)|Answers?(?: [Kk]ey)?|Ans|ANS"
    r"|ANSWER|Key|Sol(?:ution)?|Explanation|Lösung|Antwort|Respuesta|Réponse|Resposta|Risposta|Cevap|Đáp án|Jawaban"
    r"|Ответ|정답|해설|答案|正解|उत्तर|(?m:^)ans(?:wer)?)"
)
ANSWER = re.compile(
    rf"(?<![^\s*【\[]){_ANSWER_WORD}(?:\** ?(?:[:：=】\]]|_{{2}})"
    rf"|(?: is)?[ .–-]{{1,3}}(?:[Oo]ption )?(?:{LABEL} ?)?(?:{SEQUENCE})\.?(?= *$|(?<=\)) ))",
    re.MULTILINE,
)
_PAST = re.compile(r"\b(?:was|were|had|\w{3,}ed)\b")
_NUMBER = re.compile(rf"(?:{QUESTION_NUMBER})(?: +|$)")


def read_head(text: str, language: str, *, has_options: bool = False) -> list[Item | Piece]:
    """Number, title and instruction. Prose that could belong with the items is one: the given opening."""
    lines = [line.strip() for line in text.split("\n")]
    units = unwrap(lines)
    if lines[-1]:  # the items begin on this line, so no break shows where an instruction ends
        units[-1:] = _instruction_and_rest(units[-1], language)
    parts: list[Item | Piece] = []
    for unit in units:
        number = _NUMBER.match(unit)
        rest = unit[number.end() :] if number else unit
        was_instructed = any(isinstance(part, Piece) and part.role == "instruction" for part in parts[-9:])
        may_open = was_instructed or _may_open_alone(rest, language, has_options)
        if may_open and is_story(rest, language):
            parts += [Piece(number[0].strip(), "number")] if number else []
            parts.append(Item(rest, pin="first"))
        else:
            is_title = not is_instruction(rest) and not ends_sentence(rest)
            role: Role = "number" if not rest else "title" if is_title else "instruction"
            parts += (
                [Piece(number[0].strip(), "number"), Piece(rest, role)]
                if number and role == "title"
                else [Piece(unit, role)]
            )
    return _with_one_opening(parts)


def last_item_lines(block: Sequence[str], language: str, *, has_options: bool, wraps: bool) -> tuple[list[str], str]:
    """The last item's own lines, and the text after them. `wraps` says that other items take several lines."""
    breaks = range(1, len(block))
    size = next((at for at in breaks if _stands_apart(block, at, language, has_options, wraps)), len(block))
    own, after = list(block[:size]), list(block[size:])
    *sentences, final = split_sentences(own[-1], language) or [""]
    if sentences and not any(after) and _asks(final, language, has_options):
        own[-1], after = own[-1].removesuffix(final).rstrip(), [final]
    return own, "\n".join(after)


def read_tail(text: str) -> list[Piece]:
    units = unwrap([line.strip() for line in text.split("\n")])
    return [Piece(unit, "question" if is_instruction(unit) or unit[-1] in "?:" else "remark") for unit in units]


def line_pieces(text: str, role: Role) -> list[Piece]:
    """A piece a line. From a printed answer on, all is answer."""
    answer = ANSWER.search(text)
    cut = len(text[: answer.start()].rstrip("*【[")) if answer and role != "another question" else len(text)
    halves: list[tuple[str, Role]] = [(text[:cut], role), (text[cut:], "answer")]
    return [Piece(line.strip(), role) for half, role in halves for line in half.split("\n") if line.strip()]


def _may_open_alone(text: str, language: str, has_options: bool) -> bool:
    """A short line above a list is usually its instruction, whatever its words."""
    sentences = len(split_sentences(text, language))
    return sentences > 2 or (language == ENGLISH and (has_options or sentences > 1 or bool(_PAST.search(text))))


def _stands_apart(block: Sequence[str], at: int, language: str, has_options: bool, wraps: bool) -> bool:
    """Whether the last item is over before this line."""
    has_ended = ends_sentence(block[at - 1])
    if not block[at]:
        return has_ended
    if block[at][0].islower() and not (has_ended and has_options):
        return False
    following = _up_to_a_stop(block[at : at + 8])
    if is_instruction(following) or following.endswith(":"):
        return True
    asks = has_options and following.endswith("?")
    if not has_ended:
        return has_options and not wraps and (asks or not ends_sentence(following))
    if asks:
        return not wraps or not is_story(following, language)
    if not ends_sentence(following):
        return has_options or not wraps
    return is_task(following) or (not wraps and (has_options or "?" in following) and not is_story(following, language))


def _asks(sentence: str, language: str, has_options: bool) -> bool:
    """Whether a sentence on the last item's own line is the question."""
    is_open = sentence[-1] in "?:" or not ends_sentence(sentence)
    if is_instruction(sentence):
        return (
            is_open or (has_options and language_of(sentence) != language) or sentence.startswith(("Choose", "Select"))
        )
    return has_options and is_open and not is_story(sentence, language)


def _up_to_a_stop(lines: Sequence[str]) -> str:
    end = next((at for at, line in enumerate(lines) if not line or ends_sentence(line) or line[-1] == ":"), len(lines))
    return " ".join(lines[: end + 1]).strip()


def _instruction_and_rest(unit: str, language: str) -> list[str]:
    sentences = split_sentences(unit, language)
    size = max((at + 1 for at, sentence in enumerate(sentences) if is_instruction(sentence)), default=0)
    cut = unit.rindex(sentences[size - 1]) + len(sentences[size - 1]) if size else 0
    return [half.strip() for half in (unit[:cut], unit[cut:]) if half.strip()]


def _with_one_opening(parts: Sequence[Item | Piece]) -> list[Item | Piece]:
    """The last stretch of prose is the opening. Any before it only sets the scene."""
    groups = [list(group) for _, group in groupby(parts, lambda part: isinstance(part, Item))]
    opening = next((group for group in reversed(groups) if isinstance(group[0], Item)), None)
    joined: list[Item | Piece] = []
    for group in groups:
        if group is opening:
            joined.append(Item(" ".join(part.text for part in group), pin="first"))
        else:
            joined += [part if isinstance(part, Piece) else Piece(part.text, "remark") for part in group]
    return joined
