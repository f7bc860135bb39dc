"""How often each verifier's CoVer score ranks two texts as people's coherence ratings do.

python training/benchmarks/ratings.py CORPORA

No text is in two pairs, so the pairs are independent. A pair has two different ratings.
"""

import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer
from rich.progress import track

from sentorder import Orderer
from sentorder.evaluation.uncertainty import wilson
from sentorder.systems import VERIFIERS
from sentorder.text.limits import MAX_ITEMS, MIN_ITEMS
from training.benchmarks.variants import with_interval

Row = dict[str, Any]
Preference = tuple[list[str], list[str]]  # the more coherent text, and the less


def rows(folder: Path) -> Iterator[Row]:
    for file in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def voted(pairs: Iterable[Row]) -> Iterator[Preference]:
    return ((row["a"], row["b"]) if row["preferred"] == "a" else (row["b"], row["a"]) for row in pairs)


def rated(texts: Iterable[Row], rng: random.Random) -> Iterator[Preference]:
    """Random pairs within each group."""
    groups = defaultdict(list)
    for row in texts:
        groups[row.get("group")].append(row)
    for group in groups.values():
        rng.shuffle(group)
        for pair in zip(group[0::2], group[1::2], strict=False):
            worse, better = sorted(pair, key=lambda row: row["coherence"])
            if worse["coherence"] < better["coherence"]:
                yield better["sentences"], worse["sentences"]


def main(corpora: Path, pairs: int = 100) -> None:
    orderer, rng = Orderer(), random.Random(0)
    sets = {
        "coherence_summeval": rated(rows(corpora / "coherence_summeval"), rng),
        "coherence_cohesentia": rated(rows(corpora / "coherence_cohesentia"), rng),
        "coherence_lmvlm": voted(rows(corpora / "coherence_lmvlm")),
    }
    print(f"| Ratings | Pairs | {' | '.join(VERIFIERS)} |\n|{'---|' * (2 + len(VERIFIERS))}")
    for name, preferences in sets.items():
        usable = [pair for pair in preferences if all(MIN_ITEMS <= len(text) <= MAX_ITEMS for text in pair)]
        sample = rng.sample(usable, min(pairs, len(usable)))
        hits = dict.fromkeys(VERIFIERS, 0)
        for better, worse in track(sample, name):
            for verifier in VERIFIERS:
                hits[verifier] += orderer.score(better, verifier=verifier) > orderer.score(worse, verifier=verifier)
        cells = (f"{with_interval(wilson(own, len(sample)))} |" for own in hits.values())
        print(f"| `{name}` | {len(sample)} |", *cells, flush=True)


if __name__ == "__main__":
    typer.run(main)
