"""A recipe: everything that decides what a training run produces."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
)

from sentorder.errors import InputError
from sentorder.files.decoding import DecodedText
from sentorder.files.opening import open_binary
from sentorder.learning.corpora import Paragraphs, corpus_files, read_documents
from sentorder.runtime.paths import fingerprint


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class _HeadSettings(_Table):
    base: str
    head_size: PositiveInt | None = None


class _JointSettings(_HeadSettings):
    rank: PositiveInt | None = None


class _GraphSettings(_Table):
    size: PositiveInt | None = None
    dropout: float | None = Field(None, ge=0, lt=1)
    skip_edges: bool | None = None
    paragraph_node: bool | None = None


class _LanguageCoverSettings(_GraphSettings):
    base: str
    layer: PositiveInt


class _EncoderCoverSettings(_GraphSettings):
    base: str
    sentence_nodes: Literal["alone", "in-context"] | None = None


class _BersonSettings(_Table):
    base: str | None = None
    size: int | None = Field(None, gt=0, multiple_of=8)
    dropout: float | None = Field(None, ge=0, lt=1)


class _SlmSettings(_Table):
    base: str
    pooling: Literal["sbert-wk", "mean"] | None = None
    tune_encoder: bool | None = None
    predictor: Literal["universal-transformer", "bilstm"] | None = None
    search: Literal["exact", "greedy"] | None = None
    dropout: float | None = Field(None, ge=0, lt=1)


Kind = Literal["joint", "cover-joint", "cover-lm", "pairwise", "berson", "cover-encoder", "slm"]

_SETTINGS: dict[Kind, type[_Table]] = {
    "joint": _JointSettings,
    "cover-joint": _GraphSettings,
    "cover-lm": _LanguageCoverSettings,
    "pairwise": _HeadSettings,
    "berson": _BersonSettings,
    "cover-encoder": _EncoderCoverSettings,
    "slm": _SlmSettings,
}


class Schedule(_Table):
    """All that the training loop needs to know."""

    epochs: PositiveInt = 1
    batch_size: PositiveInt = 1
    learning_rate: PositiveFloat
    base_learning_rate: NonNegativeFloat = 0.0
    weight_decay: NonNegativeFloat = 0.01
    warmup: float = Field(0.05, ge=0, le=1)
    seed: int = 0
    cooldown: tuple[PositiveInt, PositiveInt] | None = None  # cuts a run short: the rate falls to 0 between these steps
    average_after: NonNegativeInt | None = None  # the result is the mean of the weights over the later steps

    @field_validator("cooldown")
    @classmethod
    def _runs_forward(cls, cooldown: tuple[int, int] | None) -> tuple[int, int] | None:
        if cooldown and cooldown[0] >= cooldown[1]:
            raise ValueError("the first step must come before the second")
        return cooldown

    def fingerprint(self) -> str:
        """The same wherever the corpora lie, when a cooldown is added to a run under way, and when keys are added."""
        return fingerprint(self.model_dump(exclude={"data", "cooldown"}, exclude_defaults=True))


class Recipe(Schedule):
    model: Kind
    settings: dict[str, Any] = {}  # the model's constructor arguments
    start_from: Kind | None = None
    corpora: dict[str, PositiveFloat] = Field(min_length=1)  # file -> its share of the tokens
    data: Path  # the folder that the files are in
    tokens: PositiveInt  # how much text is drawn from the corpora
    batch_size: PositiveInt
    lower_case: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}  # corpus -> the share that Joint sees so
    permutation: Literal["gradual", "random"] = "gradual"  # CoVer's wrong orders
    near_misses: NonNegativeInt = 0  # more of them: so many of Joint's best wrong orders
    pair_loss_weight: NonNegativeFloat = 0.5  # BERSON's λ, when it trains its own encoder

    @classmethod
    def load(cls, path: Path, data: Path | None = None) -> "Recipe":
        """Corpus files are looked for in `data`, or else beside the recipe."""
        with open_binary(path) as file:
            text = DecodedText(file, str(path)).read()
        try:
            fields = tomllib.loads("\n".join(text.splitlines()))
            recipe = cls.model_validate(fields | {"data": data or path.parent / str(fields.get("data", ""))})
            _SETTINGS[recipe.model].model_validate(recipe.settings, strict=True)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML: {error}.") from None
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].lower()}" for fault in error.errors())
            raise InputError(f"{path} is not a valid recipe. {'; '.join(faults)}.") from None
        for name in recipe.corpora:
            corpus_files(recipe.data, name)
        if unknown := recipe.lower_case.keys() - recipe.corpora.keys():
            raise InputError(f"{path} is not a valid recipe. lower_case: {min(unknown)} is not among the corpora.")
        return recipe

    def token_budgets(self) -> Iterator[tuple[str, list[Paragraphs], float]]:
        """Each corpus's name and documents, with the number of tokens to draw from them."""
        for name, share in self.corpora.items():
            yield name, read_documents(self.data, name), self.tokens * share / sum(self.corpora.values())
