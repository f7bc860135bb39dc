"""CoVer (Jia et al. 2023) as a verifier: its terms, and the score from 0 to 1 that they make."""

from collections.abc import Mapping, Sequence
from functools import cache

from sentorder.calibration import logistic
from sentorder.errors import InputError
from sentorder.models.cover.encoder import EncoderCover
from sentorder.models.cover.evidence import EncoderReader, EvidenceReader, JointReader, LanguageModelReader
from sentorder.models.cover.graph import CoherenceGraph
from sentorder.models.cover.joint import JointGraph
from sentorder.search import Prefix, Verdict
from sentorder.systems.base import Passes, VerifierModel
from sentorder.systems.joint import JointProposer

_MEANINGS = {
    "likelihood": "the prefix’s log-likelihood, less that of each sentence alone",
    "graph": "the logit of CoVer’s graph",
}
_NO_GRAPH = (
    "These models have no CoVer graph for their Joint. Choose the verifier auto or lm, "
    "or train cover-joint into their folder and refit its calibration."
)


class Cover(VerifierModel):
    def __init__(self, reader: EvidenceReader, weights: Mapping[str, float], coherence: Sequence[float]) -> None:
        self.reader, self.tokenizer, self._weights, self._coherence = reader, reader.tokenizer, weights, coherence
        self._baseline = cache(reader.baseline)  # asked for later, when its items have shared a pass with others
        self.meanings = {name: (weight, _MEANINGS[name]) for name, weight in weights.items()}

    def __call__(self, prefixes: Sequence[Prefix], /) -> list[Verdict]:
        verdicts = []
        for prefix, evidence in zip(prefixes, self.reader(prefixes), strict=True):
            terms = {name: weight * getattr(evidence, name) for name, weight in self._weights.items()}
            features = coherence_features(sum(terms.values()), len(prefix), self._baseline())
            verdicts.append(Verdict(terms, logistic(self._coherence, features)))
        return verdicts

    def prepare(self, prefixes: Sequence[Prefix]) -> None:
        self.reader.prepare(prefixes)

    def node_shares(self, prefix: Prefix) -> list[float]:
        return self.reader.node_shares(prefix)


def on_joint(passes: Passes) -> Cover:
    models, joint = passes.models, JointProposer(passes)
    if not (models.graph_fits_joint and (fitted := models.calibration.on_joint)):
        raise InputError(_NO_GRAPH)
    reader = JointReader(models.get(JointGraph), joint.tokenizer, joint.states())
    return Cover(reader, {"graph": fitted.graph}, fitted.coherence)


def on_lm(passes: Passes) -> Cover:
    models, fitted = passes.models, passes.models.calibration
    reader = LanguageModelReader(models.get(CoherenceGraph), models.language_model, passes.items)
    return Cover(reader, {"likelihood": fitted.likelihood, "graph": fitted.graph}, fitted.coherence)


def on_encoder(passes: Passes) -> Cover:
    reader = EncoderReader(passes.models.get(EncoderCover), passes.items)
    return Cover(reader, {"graph": 1.0}, passes.models.paper_systems.encoder_coherence)


def coherence_features(verifier_total: float, length: int, baseline: tuple[float, float]) -> list[float]:
    """Among a passage's prefixes of one length, only the verifier's total varies: what is shown is what ranked.

    The baseline takes out what the passage gains in any order, merely by keeping to one topic.
    """
    likelihood, logit = baseline
    return [1.0, verifier_total / length, 1 / length, likelihood * (length - 1) / length, logit]
