"""The CoVer paper's ablations on `roc`, each trained on the frozen language model's states at one small budget.

python training/benchmarks/ablations.py CORPORA WORK

Each graph picks one of Joint's best orders by its logit alone, as in Algorithm 1, so no weight has to be fitted.
"""

from collections import defaultdict
from pathlib import Path

import torch
import typer
from rich.progress import track

from sentorder.decoding.reading import Reading
from sentorder.learning.recipe import Recipe
from sentorder.models.checkpoints import load_model
from sentorder.models.cover.graph import CoherenceGraph
from sentorder.models.language_model.prefix_tree import LanguageModel, PrefixTree
from sentorder.models.model_set import ModelSet
from sentorder.models.versions import LM_COVER
from sentorder.search import REREAD
from training.benchmarks.variants import print_comparison, trained
from training.corpora import puzzles

CANDIDATES = 8
RECIPE = Path(__file__).parents[1] / "recipes" / "cover-lm.toml"


def recipes(corpora: Path, tokens: int) -> dict[str, Recipe]:
    mixed = Recipe.load(RECIPE, corpora).model_copy(update={"tokens": tokens})
    whole = mixed.model_copy(update={"corpora": {"roc/train.jsonl.gz": 1}})
    return {
        "The whole graph, on `roc`": whole,
        "No skip edges": whole.model_copy(update={"settings": whole.settings | {"skip_edges": False}}),
        "No paragraph node": whole.model_copy(update={"settings": whole.settings | {"paragraph_node": False}}),
        "Random permutation": whole.model_copy(update={"permutation": "random"}),
        "All corpora": mixed,
    }


def main(corpora: Path, work: Path, tokens: int = 25_000, documents: int = 300) -> None:
    folders = {name: trained(recipe, work) for name, recipe in recipes(corpora, tokens).items()}
    models = ModelSet()
    graphs = {name: load_model(CoherenceGraph, folder / LM_COVER).to(models.device) for name, folder in folders.items()}
    any_graph = next(iter(graphs.values()))
    language_model = LanguageModel(any_graph.base, any_graph.layer, models.device, states_only=True)
    results = defaultdict(list)
    for puzzle in track(puzzles(corpora / "roc" / "test.jsonl.gz", documents), "Ordering"):
        trace = Reading(models, puzzle.shuffled).order(verify=False, weights={REREAD: 0}).trace
        finalists = trace.finalists[:CANDIDATES]
        paths = PrefixTree(language_model, puzzle.shuffled).read([finalist.prefix for finalist in finalists])
        with torch.inference_mode():
            states = [torch.stack([item.states for item in path]) for path in paths]
            choices = {name: int(graph(states).argmax()) for name, graph in graphs.items()}
        for name, choice in (choices | {"No graph: Joint's best": 0}).items():
            results[name].append(([puzzle.shuffled[item] for item in finalists[choice].prefix], puzzle.truth))
    print_comparison(results)


if __name__ == "__main__":
    typer.run(main)
