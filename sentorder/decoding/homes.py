"""The paragraph, if any, in which a stray sentence belongs."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sentorder.calibration import Detector, logistic
from sentorder.decoding.draft import likely_places, place
from sentorder.decoding.draft_evidence import DraftEvidence, Features, moved
from sentorder.decoding.reading import Reading
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS

READ_PARAGRAPHS = 3  # those that share most words with it
STEM_LETTERS = 5

Read = Callable[[Sequence[str]], Reading]


@dataclass(frozen=True)
class Home:
    paragraph: int
    position: int  # the number of its sentences before this one
    probability: float  # that this is the paragraph


def find_home(read: Read, sentence: str, paragraphs: Sequence[Sequence[str]], detector: Detector) -> Home | None:
    odds = {i: logistic(detector.weights, own) for i, own in home_features(read, sentence, paragraphs).items()}
    if not odds or odds[best := max(odds, key=odds.__getitem__)] < detector.threshold:
        return None
    reading = read([*paragraphs[best], sentence])
    return Home(best, reading.run(lambda: place(reading))[0].position, odds[best])


def home_features(read: Read, sentence: str, paragraphs: Sequence[Sequence[str]]) -> dict[int, Features]:
    """Joint tries the sentence in the likeliest paragraphs, and says how much of a stray it is there."""
    likeness = _likeness(sentence, [" ".join(paragraph) for paragraph in paragraphs])
    with_room = [index for index, paragraph in enumerate(paragraphs) if _has_room(paragraph, sentence)]
    tried = sorted(with_room, key=lambda index: -likeness[index])[:READ_PARAGRAPHS]
    marks = {index: _stray_mark(read, [*paragraphs[index], sentence]) for index in tried}
    return {
        index: [1.0, mark, mark - min(marks.values()), likeness[index], max(likeness) - likeness[index]]
        for index, mark in marks.items()
    }


def _has_room(paragraph: Sequence[str], sentence: str) -> bool:
    return 0 < len(paragraph) < MAX_ITEMS and sum(map(len, [*paragraph, sentence])) <= MAX_CHARACTERS


def _stray_mark(read: Read, items: Sequence[str]) -> float:
    """Of the last item, in its best place among the others."""
    position = likely_places(reading := read(items))[0]
    draft = DraftEvidence(reading, moved(len(items), len(items) - 1, position))
    return reading.run(lambda: draft.written.stray[position])


def _likeness(sentence: str, paragraphs: Sequence[str]) -> list[float]:
    """The share of the sentence's words that each paragraph has. Words that are rare in the document count more."""
    own, *others = ({word[:STEM_LETTERS] for word in re.findall(r"\w+", t.lower())} for t in (sentence, *paragraphs))
    counts = Counter(word for words in others for word in words & own)
    rarity = {word: math.log((len(others) + 1) / max(counts[word], 1)) for word in own}
    return [sum(rarity[word] for word in words & own) / (sum(rarity.values()) or 1) for words in others]
