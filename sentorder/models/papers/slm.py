"""SLM (Golestani et al. 2021): predict each sentence's successor as an embedding, and compare by cosine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize
from torch.nn.utils.rnn import pad_sequence

from sentorder.models.backbones import load_encoder
from sentorder.models.checkpoints import Storable
from sentorder.models.papers.predictors import PREDICTORS
from sentorder.models.papers.sbert_wk import FIRST_LAYER, sbert_wk
from sentorder.models.tokens import Encoded, like_length_batches, shorten
from sentorder.runtime.devices import pass_tokens

PASS_TOKENS = 768
SHARPNESS = 20  # turns cosines into logits


class Slm(Storable):
    kind = "slm"

    centre: Tensor
    spread: Tensor

    def __init__(
        self,
        base: str,
        pooling: str = "sbert-wk",
        tune_encoder: bool = False,
        predictor: str = "universal-transformer",
        search: str = "exact",
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        self.settings = {
            "base": base,
            "pooling": pooling,
            "tune_encoder": tune_encoder,
            "predictor": predictor,
            "search": search,
            "dropout": dropout,
        }
        self.encoder, self.tokenizer = load_encoder(base)
        self.encoder.requires_grad_(tune_encoder)
        getattr(self.encoder, "embeddings", self.encoder.get_input_embeddings()).requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))
        self.dropout = nn.Dropout(dropout)
        self.predictor = PREDICTORS[predictor](size, dropout)
        self.output = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, size))

    @classmethod
    def for_inference(cls, path: Path, device: torch.device) -> Self:
        model = super().for_inference(path, device)
        for module in model.encoder.modules():
            if hasattr(module, "wo") and not isinstance(module.wo, nn.Linear):
                module.wo.weight = None  # T5 looks for it, in a packed layer too
        return model

    def encode(self, items: Sequence[str]) -> Encoded:
        start, end = self.tokenizer.special["cls"], self.tokenizer.special["sep"]  # only BERT's kin have these
        return [[token for token in (start, *shorten(ids), end) if token is not None] for ids in self.tokenizer(items)]

    def embed(self, items: Encoded) -> Tensor:
        """(n, size): each item read alone. Those of like length share a pass."""
        limit = pass_tokens(PASS_TOKENS, self.centre.device)
        batches = like_length_batches(range(len(items)), lambda item: len(items[item]), limit)
        embeddings = torch.cat([self._pooled([items[item] for item in batch]) for batch in batches])
        return embeddings[torch.tensor([item for batch in batches for item in batch]).argsort()]

    def _pooled(self, items: Encoded) -> Tensor:
        rows, device = [torch.tensor(ids) for ids in items], self.centre.device
        ids = pad_sequence(rows, batch_first=True, padding_value=self.tokenizer.special["pad"] or 0).to(device)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True).to(device)
        layers = self.encoder(input_ids=ids, attention_mask=mask, output_hidden_states=True).hidden_states
        if self.settings["pooling"] == "mean":
            return (layers[-1].float() * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        with torch.autocast(ids.device.type, enabled=False):  # QR needs fp32
            return sbert_wk(torch.stack(layers[min(FIRST_LAYER, len(layers) - 3) :], dim=2).float(), mask)

    def standardise_on(self, embeddings: Tensor) -> None:
        self.centre.copy_(embeddings.mean(0))
        self.spread.copy_(embeddings.std(0).clamp(min=1e-4))

    def forward(self, documents: Tensor) -> Tensor:
        """From (documents, n, size) embeddings, each one's (n, n) scaled cosines of i's predicted successor and j."""
        items = (documents - self.centre) / self.spread
        predictions = self.output(self.predictor(self.dropout(items))).float()
        return SHARPNESS * (normalize(predictions, dim=-1) @ normalize(items, dim=-1).mT).float()
