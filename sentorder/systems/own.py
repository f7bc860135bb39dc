"""A user's own proposer, as a row of the table."""

from collections.abc import Callable
from dataclasses import replace

from sentorder.search import Pins, Proposer
from sentorder.systems import Method
from sentorder.systems.base import Proposal, ProposerModel

ProposerFor = Callable[[list[str]], Proposer]  # reads a passage's items


def own_method(read: ProposerFor, like: Method) -> Method:
    """It is searched and ranked as the method `like` is."""

    class OwnProposer(ProposerModel):
        def propose(self, pins: Pins, is_verified: bool) -> Proposal:
            return Proposal(read(list(self.passes.items)))

    return replace(like, title="Your own proposer", code=OwnProposer, kinds=())
