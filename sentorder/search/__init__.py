"""The search for an order, and its trace. NumPy only."""

from sentorder.search.beam import Beam, Proposer, Verdict, Verifier, beam_search
from sentorder.search.chain import ChainProposer, ChainScores
from sentorder.search.constraints import Pins
from sentorder.search.trace import Candidate, Prefix, Step, Trace

__all__ = [
    "Beam",
    "Candidate",
    "ChainProposer",
    "ChainScores",
    "Pins",
    "Prefix",
    "Proposer",
    "Step",
    "Trace",
    "Verdict",
    "Verifier",
    "beam_search",
]
