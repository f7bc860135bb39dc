"""How each pairing of a method and a verifier ranks a prefix."""

import math
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from sentorder.calibration import System, coherence_features, logistic
from sentorder.options import Options
from sentorder.search import Prefix, Verdict, Verifier

if TYPE_CHECKING:
    from sentorder.models.model_set import ModelSet
    from sentorder.models.passes import Passes


def system(models: "ModelSet", options: Options) -> System:
    """What was fitted for this pairing."""
    calibration = models.calibration
    if options.system == "joint":
        return System(1.0, calibration.unverified_confidence)
    if options.system == "joint+lm":
        return System(1.0, calibration.confidence)
    return models.paper_systems.systems[options.system]


def ranking(passes: "Passes", options: Options) -> tuple[float, Verifier | None]:
    """The weight of the proposer's term, and the verifier that adds the other terms."""
    proposer = options.weight("proposer")
    if not options.verify:
        return proposer, None
    weight = system(passes.models, options).weight
    if options.system == "btsort+encoder":  # Algorithm 1: CoVer alone ranks
        return 0.0, _scaled(cover(passes, "encoder"), 1.0, options)
    if options.system == "berson+encoder":  # the fitted weight is Equation 2's α
        return weight * proposer, _scaled(running_sigmoids(cover(passes, "encoder")), 1.0, options)
    return proposer, _scaled(cover(passes, options.verifier), weight, options)


def cover(passes: "Passes", verifier: str) -> Verifier:
    """CoVer's terms, and the score from 0 to 1 that they make."""
    witness, calibration = passes.witness(verifier), passes.models.calibration
    if verifier == "lm":
        weights, coherence = {"likelihood": calibration.likelihood, "graph": calibration.graph}, calibration.coherence
    else:
        weights, coherence = {"graph": 1.0}, passes.models.paper_systems.encoder_coherence
    baseline = cache(witness.baseline)  # asked for later, when its items have shared a pass with others

    def verify(prefixes: Sequence[Prefix]) -> list[Verdict]:
        verdicts = []
        for prefix, (likelihood, logit) in zip(prefixes, witness(prefixes), strict=True):
            terms = {name: weight * (logit if name == "graph" else likelihood) for name, weight in weights.items()}
            features = coherence_features(sum(terms.values()), len(prefix), baseline())
            verdicts.append(Verdict(terms, logistic(coherence, features)))
        return verdicts

    return verify


def running_sigmoids(verifier: Verifier) -> Verifier:
    """Equation 2: every step adds the sigmoid of its prefix's logit to the running score."""

    def verify(prefixes: Sequence[Prefix]) -> list[Verdict]:
        paths = [[prefix[:end] for end in range(1, len(prefix) + 1)] for prefix in prefixes]
        nodes = list(dict.fromkeys(node for path in paths for node in path))
        verdicts = dict(zip(nodes, verifier(nodes), strict=True))
        sigmoids = {node: (1 + math.tanh(verdict.terms["graph"] / 2)) / 2 for node, verdict in verdicts.items()}
        return [
            Verdict({"graph": sum(sigmoids[node] for node in path)}, verdicts[path[-1]].coherence) for path in paths
        ]

    return verify


def _scaled(verifier: Verifier, weight: float, options: Options) -> Verifier:
    return lambda prefixes: [
        Verdict({name: weight * options.weight(name) * term for name, term in terms.items()}, coherence)
        for terms, coherence in verifier(prefixes)
    ]
