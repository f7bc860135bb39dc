"""Random base models that are small enough to train in a test."""

import torch
from texts import BAKING, GARDEN
from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers
from transformers import (
    AlbertConfig,
    AlbertModel,
    DebertaV2Config,
    DebertaV2Model,
    LlamaConfig,
    LlamaForCausalLM,
    MistralConfig,
    MistralForCausalLM,
    ModernBertConfig,
    ModernBertForMaskedLM,
    PreTrainedTokenizerFast,
)

SPECIAL = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "bos", "mask")}


def save_tiny_bases(folder):
    words = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Split(Regex(r"\w+|[^\w ]+"), "removed", invert=True)  # keeps line breaks
    words.train_from_iterator(BAKING + GARDEN, trainers.WordLevelTrainer(special_tokens=list(SPECIAL.values())))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, **SPECIAL)
    shape = {"vocab_size": len(tokenizer), "hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    ids = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
    torch.manual_seed(0)
    bases = {
        "encoder": AlbertModel(
            AlbertConfig(**shape, embedding_size=16, num_hidden_layers=2, max_position_embeddings=256)
        ),
        "deberta": DebertaV2Model(
            DebertaV2Config(
                **shape,
                num_hidden_layers=2,
                max_position_embeddings=256,
                relative_attention=True,
                pos_att_type=["p2c", "c2p"],
            )
        ),
        "lm": LlamaForCausalLM(LlamaConfig(**shape, num_hidden_layers=4, initializer_range=0.2)),
        "mistral": MistralForCausalLM(
            MistralConfig(**shape, num_hidden_layers=4, num_key_value_heads=1, initializer_range=0.2)
        ),
        "modernbert": ModernBertForMaskedLM(
            ModernBertConfig(**shape, **ids, num_hidden_layers=3, local_attention=16, initializer_range=0.2)
        ),
    }
    for name, model in bases.items():
        model.save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return {name: str(folder / name) for name in bases}
