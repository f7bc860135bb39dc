"""In place of the models: checks that follow from the words, so that a test can plant each kind of finding.

A sentence's first word is its topic, and its second sorts it into place. One with "anew" opens a paragraph.
"""

from collections import Counter
from dataclasses import asdict

from sentorder.decoding.cues import Cue
from sentorder.decoding.draft import DraftCheck, Move, moved
from sentorder.decoding.homes import Home

ALL_KINDS = {"paragraph_order": True, "missing_breaks": True}
PLANTED = "\n\n".join(
    [
        "Bees arrive. Bees bathe. Owls bathe. Bees chat.",  # a sentence of the next paragraph
        "Owls arrive. Owls chat.",
        "Pigs chat. Pigs arrive. Pigs bathe.",  # one out of order
        "Rats arrive. Octopuses bathe. Rats chat.",  # one from nowhere
        "Yaks arrive. Yaks bathe anew. Yaks chat.",  # a missing break
        "Ants arrive. Ants bathe.",  # a paragraph out of order
    ]
)
MENDED = "\n\n".join(
    [
        "Ants arrive. Ants bathe.",
        *(f"{animals} arrive. {animals} bathe. {animals} chat." for animals in ("Bees", "Owls", "Pigs")),
        "Rats arrive. Octopuses bathe. Rats chat.",
        "Yaks arrive.",
        "Yaks bathe anew. Yaks chat.",
    ]
)


def topic(sentence):
    return sentence.split()[0]


class FakeOrderer:
    def __init__(self):
        self.asked = []

    def check(self, items, *, pins=(), are_paragraphs=False):
        self.asked.append(items)
        size, main = len(items), Counter(map(topic, items)).most_common(1)[0][0]
        strays = [] if are_paragraphs else [i for i, item in enumerate(items) if topic(item) != main]
        strays = [item for item in strays if item not in dict(pins)]
        breaks = [] if are_paragraphs else [i for i, item in enumerate(items) if i and "anew" in item]
        keys = [topic(item) if are_paragraphs else item.split()[1][0] for item in items]
        orders = {(item, to): list(moved(size, item, to)) for item in range(size) for to in range(size)}
        mending = [move for move, order in orders.items() if [keys[i] for i in order] == sorted(keys) != keys]
        moves = []
        for item, to in [] if strays else mending[:1]:
            word = topic(items[item])
            moves.append(Move(item, to, orders[item, to], 0.7, Cue(item, word, 0, 4, False, "") if to else None))
        return DraftCheck(
            items=items,
            coherence=0.5,
            joins=[0.9] * (size - 1),
            moves=moves,
            strays=strays,
            breaks=[] if strays or moves else breaks,
            stray_probabilities=[0.9 * (i in strays) for i in range(size)],
            break_probabilities=[0.8 * (i in breaks) for i in range(size)],
        )

    def find_home(self, sentence, paragraphs):
        self.asked.append((sentence, len(paragraphs)))
        homes = (i for i, paragraph in enumerate(paragraphs) if topic(paragraph[0]) == topic(sentence))
        return next((Home(i, sum(other < sentence for other in paragraphs[i]), 0.9) for i in homes), None)

    def answer(self, route):
        """For a page's /api/check and /api/home."""
        body = route.request.post_data_json
        if "sentence" in body:
            route.fulfill(json={"home": (home := self.find_home(**body)) and asdict(home)})
        else:
            route.fulfill(json=self.check(**body).to_dict())
