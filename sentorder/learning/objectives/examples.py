"""What Joint learns from: passages cut from documents, and shown shuffled or as drafts."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sentorder.learning.corpora import Paragraphs
from sentorder.learning.sampling import shuffled
from sentorder.text.limits import MAX_ITEMS

WHOLE_PARAGRAPHS_SHARE, LONG_SHARE = 0.07, 0.2  # of the passages; the rest are about a paragraph long
DRAFT_SHARE, STRAY_SHARE = 0.2, 0.18
NEAR_STRAY_SHARE = 0.5  # of the strays: from elsewhere in the same document
MOVE_ODDS = (48, 44, 8)  # of a draft with no move, one and two
STRAY = UNKNOWN = -1


class Cut(NamedTuple):
    items: list[str]
    opens: list[int]  # 1 where the item opens a paragraph, 0 where not, or UNKNOWN
    far_sentence: str | None  # from elsewhere in the document


class Example(NamedTuple):
    items: list[str]  # as the model sees them
    places: list[int]  # each item's place in the author's order, or STRAY
    opens: list[int]
    is_draft: bool

    def opening(self, size: int) -> "Example":
        """Without the items that the author put after the first `size`."""
        kept = [index for index, place in enumerate(self.places) if place < size]
        items, places, opens = self.items, self.places, self.opens
        return Example([items[i] for i in kept], [places[i] for i in kept], [opens[i] for i in kept], self.is_draft)


def cuts(paragraphs: Paragraphs, rng: random.Random) -> Iterator[Cut]:
    """Single paragraphs, longer runs of sentences, and runs of whole paragraphs as items."""
    at = 0
    while at < len(paragraphs):
        draw, start = rng.random(), at
        if draw < WHOLE_PARAGRAPHS_SHARE and len(paragraphs) - at >= 3:
            at += rng.randint(3, 8)
            items = [" ".join(paragraph) for paragraph in paragraphs[start:at]]
            opens = [UNKNOWN] * len(items)
        else:
            is_long = draw < WHOLE_PARAGRAPHS_SHARE + LONG_SHARE
            wanted = int(6 * (MAX_ITEMS / 6) ** rng.random() ** 1.5) if is_long else rng.choice((3, 3, 4, 4, 5))
            items, opens = [], []
            while at < len(paragraphs) and len(items) < wanted:
                items += paragraphs[at]
                opens += [1] + [0] * (len(paragraphs[at]) - 1)
                at += 1
            opens = opens if len(paragraphs) > 1 else [UNKNOWN] * len(items)
        far = [*paragraphs[: max(0, start - 2)], *paragraphs[at + 2 :]]
        if len(items) > 1:
            yield Cut(items[:MAX_ITEMS], opens[:MAX_ITEMS], rng.choice(rng.choice(far)) if far else None)


def shuffled_cuts(documents: Sequence[Paragraphs], rng: random.Random) -> list[Cut]:
    return shuffled([cut for paragraphs in documents for cut in cuts(paragraphs, rng)], rng)


def shown(cut: Cut, other: Cut, lower_case: float, rng: random.Random) -> Example:
    """Shuffled, or as a draft. A stray may come from `other`."""
    stray = cut.far_sentence if cut.far_sentence and rng.random() < NEAR_STRAY_SHARE else rng.choice(other.items)
    has_stray = rng.random() < STRAY_SHARE and len(cut.items) > 2 and stray not in cut.items
    is_draft = rng.random() < DRAFT_SHARE * (2 if has_stray else 1)
    places = list(range(len(cut.items)))
    if not is_draft:
        rng.shuffle(places)
    elif not has_stray:
        for _ in range(rng.choices((0, 1, 2), MOVE_ODDS)[0]):
            old, new = rng.sample(range(len(places)), 2)
            places.insert(new, places.pop(old))
    if has_stray:
        places.insert(rng.randint(0, len(places)), STRAY)
    texts, opens = [*cut.items, stray], [*cut.opens, UNKNOWN]  # STRAY indexes the last
    texts = [text.lower() for text in texts] if rng.random() < lower_case else texts
    return Example([texts[place] for place in places], places, [opens[place] for place in places], is_draft)
