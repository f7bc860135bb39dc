"""CoVer's objectives: rank each order of a document above the less coherent ones."""

from collections.abc import Iterable, Sequence
from itertools import islice

import torch
from torch import Tensor

from sentorder.decoding.reading import Reading
from sentorder.learning.objectives.base import Objective, Setup
from sentorder.learning.objectives.near_misses import as_orders, near_misses, with_joint, wrong_orders
from sentorder.learning.objectives.permutations import Contrast
from sentorder.learning.sampling import shuffled
from sentorder.models.cover.encoder import EncoderCover
from sentorder.models.cover.graph import CoherenceGraph, Graph
from sentorder.models.cover.joint import JointGraph, with_paragraph
from sentorder.models.joint.network import Joint
from sentorder.models.language_model.prefix_tree import LanguageModel, PrefixTree
from sentorder.models.tokens import Encoded
from sentorder.runtime.paths import digest

MARGIN = 0.1
FLAT_LOGIT, FLAT_PENALTY = 4.0, 0.01  # past this the sigmoid has no slope, so training could not come back
SCALING_EXAMPLES = 32

Example = tuple[list[str], Contrast]


def margin_loss(better: Tensor, worse: Tensor) -> Tensor:
    """The paper's ranking loss, from the logits of more and of less coherent texts."""
    return (MARGIN - better.sigmoid() + worse.sigmoid()).relu().mean()


def contrast_loss(graph: Graph, contrasts: Iterable[tuple[Contrast, Tensor]]) -> Tensor:
    """Each contrast comes with the (stages, length, 2, size) states of its stages' first items."""
    prefixes: list[Tensor] = []
    pairs = []
    for contrast, states in contrasts:
        pairs += [(len(prefixes) + a, len(prefixes) + b) for a, b in contrast.ranked_pairs(states.shape[1])]
        prefixes += states.to(graph.centre)
    logits = graph(prefixes)
    better, worse = torch.tensor(pairs or [(0, 0)]).T  # a pair of equals has no gradient
    return margin_loss(logits[better], logits[worse]) + FLAT_PENALTY * (logits.abs() - FLAT_LOGIT).relu().mean()


def prefix_loss(graph: Graph, contrasts: Iterable[tuple[Contrast, Tensor]]) -> Tensor:
    """Stages count whole, and cut off after a random item."""
    cuts = [
        (c, own[:, :end]) for c, own in contrasts for end in {own.shape[1], int(torch.randint(1, own.shape[1], ()))}
    ]
    return contrast_loss(graph, cuts)


def stage_states(language_model: LanguageModel, items: list[str], contrast: Contrast) -> Tensor:
    stages = PrefixTree(language_model, items).read(contrast.stages)
    return torch.stack([torch.stack([item.states for item in stage]) for stage in stages])


class JointCoverObjective(Objective):
    """On the frozen Joint's cached states. One reading of a document gives them and its near misses."""

    def __init__(self, setup: Setup) -> None:
        recipe, models = setup.recipe, with_joint(setup)
        joint, documents = digest(models.path(Joint.kind)), setup.documents(models.get(Joint).encode)

        def read(document: list[str]) -> list[Tensor]:
            reading = Reading(models, document)
            return [reading.joint_states(), torch.tensor(wrong_orders(reading, recipe.near_misses))]

        examples = [
            (Contrast.draw(len(states), recipe.permutation, setup.rng, as_orders(misses)), states)
            for states, misses in setup.cached([joint, recipe.near_misses], documents, read)
        ]
        model = JointGraph(joint, node_size=examples[0][1].shape[-1], **recipe.settings)
        model.standardise_on(torch.cat([with_paragraph(states.float()) for _, states in examples]))
        setup.warm_start(model)
        super().__init__(model, setup.batches(examples))

    def forward(self, batch: Sequence[tuple[Contrast, Tensor]]) -> Tensor:
        return prefix_loss(self.model, [(c, with_paragraph(own.float()[torch.tensor(c.stages)])) for c, own in batch])


class CoverObjective(Objective):
    """On the frozen language model's cached states."""

    def __init__(self, setup: Setup) -> None:
        base, layer = setup.recipe.settings["base"], setup.recipe.settings["layer"]
        language_model = LanguageModel(base, layer, setup.device, states_only=True)
        examples = _examples(setup, setup.documents(language_model.encode))
        cached = setup.cached([base, layer], examples, lambda example: [stage_states(language_model, *example)])
        states = [own for (own,) in cached]
        model = CoherenceGraph(node_size=states[0].shape[-1], **setup.recipe.settings)
        model.standardise_on(torch.cat([stages[0] for stages in states]).float())
        setup.warm_start(model)
        super().__init__(model, setup.batches([(c, own) for (_, c), own in zip(examples, states, strict=True)]))

    def forward(self, batch: Sequence[tuple[Contrast, Tensor]]) -> Tensor:
        return prefix_loss(self.model, batch)


class EncoderCoverObjective(Objective):
    """An encoder must read each prefix anew, so a document's stages are cut at one length: for half, not at all.

    Without a `base_learning_rate` the encoder stays as it is, and its states are cached.
    """

    def __init__(self, setup: Setup) -> None:
        model = EncoderCover(**setup.recipe.settings).to(setup.device).eval()
        setup.warm_start(model)
        super().__init__(model, [], base=model.encoder)
        examples = [
            (document, contrast._replace(stages=[stage[:length] for stage in contrast.stages]))
            for document, contrast in _examples(setup, setup.documents(model.encode))
            for length in [setup.rng.choice([len(document), setup.rng.randint(1, len(document))])]
            if contrast.ranked_pairs(length)
        ]
        is_frozen = setup.recipe.base_learning_rate == 0
        start = setup.recipe.start_from and digest(setup.weight_file(setup.recipe.start_from))
        reader = [setup.recipe.settings["base"], model.settings["sentence_nodes"], start]
        cached = setup.cached(
            reader, examples if is_frozen else examples[:SCALING_EXAMPLES], lambda e: self._states([e])
        )
        if setup.recipe.start_from != model.kind:
            model.graph.standardise_on(torch.cat([states[0] for (states,) in cached]).float())
        known = [states for (states,) in cached] if is_frozen else [None] * len(examples)
        self.batches = setup.batches(list(zip(examples, known, strict=True)))

    def forward(self, batch: Sequence[tuple[Example, Tensor | None]]) -> Tensor:
        examples = [example for example, _ in batch]
        states = [own for _, own in batch if own is not None] or self._states(examples)
        return contrast_loss(self.model.graph, zip((contrast for _, contrast in examples), states, strict=True))

    def _states(self, examples: Sequence[Example]) -> list[Tensor]:
        """The encoder reads all their stages together."""
        items: Encoded = []
        stages = []
        for document, contrast in examples:
            stages += [[len(items) + item for item in stage] for stage in contrast.stages]
            items += self.model.encode(document)
        states = iter(self.model.states(items, self.model.alone(items), stages))
        return [torch.stack([*islice(states, len(contrast.stages))]) for _, contrast in examples]


def _examples(setup: Setup, documents: Sequence[list[str]]) -> list[Example]:
    documents, permutation = shuffled(documents, setup.rng), setup.recipe.permutation
    misses = near_misses(setup, documents) if setup.recipe.near_misses else [[] for _ in documents]
    return [(d, Contrast.draw(len(d), permutation, setup.rng, own)) for d, own in zip(documents, misses, strict=True)]
