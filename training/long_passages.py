"""Writes train-long.jsonl.gz beside train.jsonl.gz: passages of several paragraphs, for joint-further.toml.

python training/long_passages.py CORPORA
"""

import gzip
import json
import random
from pathlib import Path

import typer
from corpora import sources

NAMES = ("openstax", "storybooks", "fairytale")  # their paragraphs follow each other
SHORTEST, LONGEST = 10, 24


def main(corpora: Path) -> None:
    rng = random.Random(0)
    for name in NAMES:
        with gzip.open(corpora / name / "train-long.jsonl.gz", "wt", encoding="utf-8") as rows:
            for source in sources(corpora / name / "train.jsonl.gz"):
                length = rng.randint(SHORTEST, LONGEST)
                for start in range(0, len(source.sentences) - SHORTEST + 1, length):
                    row = {"id": f"{source.id}-{start}", "sentences": source.sentences[start : start + length]}
                    rows.write(json.dumps(row) + "\n")


if __name__ == "__main__":
    typer.run(main)
