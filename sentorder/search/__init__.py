"""The search for an order, and its trace. NumPy only."""

from sentorder.search.beam import Beam, Proposer, Search, Verdict, Verifier
from sentorder.search.chain import ChainProposer, ChainScores, NearestNeighbour
from sentorder.search.constraints import Pins
from sentorder.search.runoff import REREAD, Runoff
from sentorder.search.topological import LookAhead, PairProposer
from sentorder.search.trace import PRECEDENCE, Candidate, Prefix, Step, Trace

__all__ = [
    "PRECEDENCE",
    "REREAD",
    "Beam",
    "Candidate",
    "ChainProposer",
    "ChainScores",
    "LookAhead",
    "NearestNeighbour",
    "PairProposer",
    "Pins",
    "Prefix",
    "Proposer",
    "Runoff",
    "Search",
    "Step",
    "Trace",
    "Verdict",
    "Verifier",
]
