"""The wrong orders that Joint likes best, which are those that a verifier has to tell from the truth."""

from collections.abc import Sequence

from sentorder.decoding.reading import read_ahead
from sentorder.learning.objectives.base import Setup
from sentorder.models.joint.network import Joint
from sentorder.models.model_set import ModelSet
from sentorder.options import Options
from sentorder.search import REREAD, Prefix


def near_misses(setup: Setup, documents: Sequence[list[str]]) -> list[list[Prefix]]:
    """For each document, the best first. The Joint is that of the run's folder, or else the shipped one."""
    models = ModelSet(setup.weight_file(Joint.kind).parent, str(setup.device))
    found = []
    for reading in read_ahead(models, documents, Options(verify=False)):
        orders = (finalist.prefix for finalist in reading.order(verify=False, weights={REREAD: 0}).trace.finalists)
        wrong = [order for order in orders if [reading.items[item] for item in order] != reading.items]
        found.append(wrong[: setup.recipe.near_misses])
        setup.on_progress("Finding near misses", len(found), len(documents))
    return found
