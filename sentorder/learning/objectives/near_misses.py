"""The wrong orders that Joint likes best, which are those that a verifier has to tell from the truth."""

from collections.abc import Sequence

import torch
from torch import Tensor

from sentorder.decoding.reading import Reading
from sentorder.learning.objectives.base import Setup
from sentorder.models.joint.network import Joint
from sentorder.models.model_set import ModelSet
from sentorder.runtime.paths import digest
from sentorder.search import REREAD, Prefix


def with_joint(setup: Setup) -> ModelSet:
    """The Joint is that of the run's folder, or else the shipped one."""
    return ModelSet(setup.weight_file(Joint.kind).parent, str(setup.device))


def wrong_orders(reading: Reading, count: int) -> list[Prefix]:
    """Of a document in its true order. The best come first."""
    orders = (finalist.prefix for finalist in reading.order(verify=False, weights={REREAD: 0}).trace.finalists)
    return [order for order in orders if [reading.items[item] for item in order] != reading.items][:count]


def as_orders(cached: Tensor) -> list[Prefix]:
    return [*map(tuple, cached.int().tolist())]


def near_misses(setup: Setup, documents: Sequence[list[str]]) -> list[list[Prefix]]:
    """They are cached, so that a resumed run need not search again."""
    models, count = with_joint(setup), setup.recipe.near_misses
    found = setup.cached(
        ["near misses", digest(models.path(Joint.kind)), count],
        documents,
        lambda document: [torch.tensor(wrong_orders(Reading(models, document), count))],
    )
    return [as_orders(orders) for (orders,) in found]
