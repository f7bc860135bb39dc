"""Deciding a close finish by a score that is too slow to give to every order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from sentorder.search.trace import Candidate, Prefix

REREAD = "reread"  # the term that a runoff adds
PLACES = 3  # an order that trails the finalist in this place is not read


@dataclass(frozen=True)
class Runoff:
    score: Callable[[Prefix], float]  # of a complete order
    margin: float  # an order further behind the leader is not read

    def decided(self, finalists: Sequence[Candidate]) -> list[Candidate]:
        """Both lists have the best first."""
        leader = finalists[0]
        least = max([leader.total - self.margin, *(last.total for last in finalists[PLACES - 1 : PLACES])])
        return sorted((self.scored(one, leader, one.total >= least) for one in finalists), key=lambda one: -one.total)

    def scored(self, order: Candidate, leader: Candidate, is_read: bool = True) -> Candidate:
        """The term is what it gains on the leader, so an order that was not read keeps its distance from that one."""
        gain = (
            self.score(order.prefix) - self.score(leader.prefix) if is_read and order.prefix != leader.prefix else 0.0
        )
        return replace(order, terms={**order.terms, REREAD: gain})
