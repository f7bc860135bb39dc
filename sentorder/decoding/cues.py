"""Why one sentence follows another: the word without which Joint is least sure that it does.

Only words that can point back are tried. Leaving out any other weakens a join too, by breaking the sentence.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import torch

from sentorder.models.model_set import ModelSet
from sentorder.runtime.devices import fast_inference, finite

LEAST_STRENGTH = 2.0  # of a join that is worth explaining, in the logits of `_strengths`
LEAST_LOSS = 1.0  # of strength without the word
MOST_TRIED = 6
POINTERS_REACH, OPENERS_REACH = 8, 3  # words from the start. Later ones mostly point within their own sentence
SHORTEST_REPEAT = 4  # letters

_WORD = re.compile(r"[^\W_]+")
_POINTERS = re.compile(
    "he|she|they|him|her|them|his|its|their|this|these|those|such|both|another|others?|same|latter|former"
    "|however|therefore|thus|instead|also|too|again|then|later|afterwards?|meanwhile|finally|eventually"
)
_OPENERS = re.compile(
    "it|that|but|so|yet|still|next|second(ly)?|third(ly)?|hence|moreover|furthermore|nevertheless|nonetheless"
    "|consequently|similarly|likewise|conversely|otherwise|besides|example|instance|result|contrast|addition"
)
_EMPTY = re.compile(
    "that|with|from|have|been|were|will|would|could|should|when|where|which|while|what|there|than|into|about|some"
    "|more|most|many|very|only|over|after|before|because|does|each|your|just|like|such|through|between|being"
)


@dataclass(frozen=True)
class Cue:
    item: int  # the later sentence
    word: str
    start: int  # of the word in that sentence
    end: int
    repeats: bool  # whether it takes up a word of the earlier sentence
    text: str


def find_cue(models: ModelSet, items: Sequence[str], earlier: int, later: int) -> Cue | None:
    """None if Joint doubts the join, or if no word stands out."""
    before, sentence = items[earlier], items[later]
    if not (words := _candidates(before, sentence)[:MOST_TRIED]):
        return None
    versions = [sentence, *(sentence[: word.start()] + sentence[word.end() :] for word in words)]
    whole, *without = _strengths(models, before, versions)
    if whole < LEAST_STRENGTH or whole - min(without) < LEAST_LOSS:
        return None
    word = words[without.index(min(without))]
    repeats = not (_POINTERS.fullmatch(word[0].lower()) or _OPENERS.fullmatch(word[0].lower()))
    link = "take up a word of" if repeats else "point back to"
    return Cue(later, word[0], *word.span(), repeats, f"“{word[0]}” seems to {link} the sentence before.")


def _candidates(before: str, sentence: str) -> list[re.Match[str]]:
    earlier = {_stem(word) for word in _WORD.findall(before.lower())}

    def can_point_back(place: int, word: str) -> bool:
        if _POINTERS.fullmatch(word):
            return place < POINTERS_REACH
        if _OPENERS.fullmatch(word):
            return place < OPENERS_REACH
        return len(word) >= SHORTEST_REPEAT and _stem(word) in earlier and not _EMPTY.fullmatch(word)

    return [word for place, word in enumerate(_WORD.finditer(sentence)) if can_point_back(place, word[0].lower())]


def _stem(word: str) -> str:
    return word.removesuffix("s")


def _strengths(models: ModelSet, before: str, versions: Sequence[str]) -> list[float]:
    """How strongly Joint holds that each version comes directly after `before`. It sees them the other way round."""
    joint = models.marking_joint
    earlier, *later = joint.encode([before, *versions])
    with fast_inference(models.device):
        logits = joint.heads(torch.stack(list(joint.item_states([[version, earlier] for version in later]))))
    follows, first = logits.follows[:, 1, 0] - logits.last[:, 1], logits.first[:, 1] - logits.first[:, 0]
    return finite(follows + first + logits.precedes[:, 1, 0]).tolist()
