"""The SLM paper's Table 2 on `roc`: each recipe in slm-variants/ at one small budget, with either search.

python training/benchmarks/slm_variants.py CORPORA WORK
"""

from collections import defaultdict
from pathlib import Path

import typer
from rich.progress import track

from sentorder.decoding.reading import Reading
from sentorder.learning.recipe import Recipe
from sentorder.models.model_set import ModelSet
from sentorder.models.papers.slm import Slm
from training.benchmarks.variants import print_comparison, trained
from training.corpora import puzzles

FOLDER = Path(__file__).parents[1] / "recipes" / "slm-variants"
RECIPES = ("wk-transformer", "mean-transformer", "wk-bilstm", "mean-bilstm", "tuned-wk-transformer")


def main(corpora: Path, work: Path, documents: int = 300) -> None:
    results = defaultdict(list)
    for name in RECIPES:
        models = ModelSet(trained(Recipe.load(FOLDER / f"{name}.toml", corpora), work))
        for puzzle in track(puzzles(corpora / "roc" / "test.jsonl.gz", documents), name):
            for search in ("exact", "greedy"):
                models.get(Slm).settings["search"] = search
                result = Reading(models, puzzle.shuffled).order(method="slm", verify=False)
                results[f"`{name}`, {search}"].append((result.sentences, puzzle.truth))
    print_comparison(results)


if __name__ == "__main__":
    typer.run(main)
