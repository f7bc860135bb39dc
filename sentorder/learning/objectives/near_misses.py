"""The wrong orders that Joint likes best, which are those that a verifier has to tell from the truth."""

from collections.abc import Sequence

from sentorder.decoding.reading import Reading, read_ahead
from sentorder.learning.objectives.base import Setup
from sentorder.models.joint.network import Joint
from sentorder.models.model_set import ModelSet
from sentorder.options import Options
from sentorder.search import REREAD, Prefix


def with_joint(setup: Setup) -> ModelSet:
    """The Joint is that of the run's folder, or else the shipped one."""
    return ModelSet(setup.weight_file(Joint.kind).parent, str(setup.device))


def wrong_orders(reading: Reading, count: int) -> list[Prefix]:
    """Of a document in its true order. The best come first."""
    orders = (finalist.prefix for finalist in reading.order(verify=False, weights={REREAD: 0}).trace.finalists)
    return [order for order in orders if [reading.items[item] for item in order] != reading.items][:count]


def near_misses(setup: Setup, documents: Sequence[list[str]]) -> list[list[Prefix]]:
    found = []
    for reading in read_ahead(with_joint(setup), documents, Options(verify=False)):
        found.append(wrong_orders(reading, setup.recipe.near_misses))
        setup.on_progress("Finding near misses", len(found), len(documents))
    return found
