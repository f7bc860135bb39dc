"""One retraining, from labelled passages to a new version."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from shutil import copyfile
from typing import Any

from sentorder.decoding.reading import Reading
from sentorder.learning.objectives.base import OnProgress
from sentorder.learning.retraining import gate, job, tuning
from sentorder.learning.retraining.dataset import (
    LEARNED,
    Labelled,
    general_set,
    learned_by,
    to_hold_out,
    to_learn,
    within_budget,
)
from sentorder.learning.retraining.gate import Attempt, Trial
from sentorder.models import versions
from sentorder.models.checkpoints import load_model
from sentorder.models.cover.graph import CoherenceGraph
from sentorder.models.cover.joint import JointGraph
from sentorder.models.joint.network import Joint
from sentorder.models.model_set import ADAPTER, ModelSet
from sentorder.models.tokens import token_count
from sentorder.models.versions import CALIBRATION, JOINT, LM_COVER
from sentorder.runtime.json_files import write_json
from sentorder.runtime.paths import SHIPPED_MODELS

# With a budget of 1, these are sized for a run of about ten minutes on two slow cores.
LEARNED_TOKENS = 17_000
HELD_OUT_TOKENS = 5_000
LONGEST_PASSAGE = 1024  # tokens. It bounds the memory


def fitted(joint: Joint, passage: Labelled) -> Labelled:
    """As much of its opening as Joint can train on."""
    ends = accumulate(map(len, joint.encode(passage.sentences)))
    return passage.opening(sum(end <= min(joint.window - 1, LONGEST_PASSAGE) for end in ends))


def make_version(
    labelled: Sequence[Labelled], budget: float, device: str | None, current: job.Job, collections: Sequence[str] = ()
) -> str:
    """Train, compare, keep the result as a version, and promote it if it passed. The job must be `running`."""
    staged = versions.root() / "unfinished"
    versions.discard(staged)  # what a crash left
    try:
        record = _train_and_compare(labelled, budget, device, staged, current)
        record["collections"] = list(collections)
        current.version = versions.add(staged, record | {"seconds": round(time.time() - current.started, 1)})
    finally:
        with suppress(OSError):  # or it would hide why the run ended
            versions.discard(staged)
    if record["passed"]:  # it beat its parent, which says nothing of a version that was chosen in the meantime
        versions.promote(current.version, instead_of=record["parent"])
    return current.version


def try_both(before: ModelSet, after: ModelSet, truth: list[str], also: Sequence[Sequence[int]] = ()) -> Trial:
    items = sorted(truth)  # so that not even a tie can give the order away
    attempts = [
        Attempt.of(reading.order(verify=verify), truth, also)
        for reading in (Reading(before, items), Reading(after, items))
        for verify in (True, False)
    ]
    return Trial(*attempts)


def _train_and_compare(
    labelled: Sequence[Labelled], budget: float, device: str | None, staged: Path, current: job.Job
) -> dict[str, Any]:
    parent = versions.active()
    source = versions.folder(parent) or SHIPPED_MODELS
    before = ModelSet(source, device)
    joint = before.get(Joint)

    def tokens(passage: Labelled) -> int:
        return token_count(joint.encode(passage.sentences))

    learned = learned_by(source)
    chosen = within_budget(
        to_learn(labelled, learned), budget * LEARNED_TOKENS, lambda passage: tokens(fitted(joint, passage))
    )
    held_out = within_budget(to_hold_out(labelled), budget * HELD_OUT_TOKENS, tokens)
    taught = [_with_suggestion(before, fitted(joint, passage)) for passage in current.track(job.PREPARING, chosen)]
    _train(taught, before, staged, current)
    write_json(staged / LEARNED, {"digests": sorted(learned | {passage.digest for passage in chosen})})
    before.calibration.save(staged / CALIBRATION)
    if before.adapter_path:
        copyfile(before.adapter_path, staged / ADAPTER)
    after = ModelSet(staged, device, share=before)
    judged = current.track(job.COMPARING, held_out + general_set())
    trials = [try_both(before, after, one.sentences, one.also) for one in judged]
    pairs = [(trial.before, trial.after) for trial in trials]
    on_held_out, on_general = gate.compare(pairs[: len(held_out)]), gate.compare(pairs[len(held_out) :])
    passed, reason = gate.judge(on_held_out, on_general)
    return {
        "parent": parent,
        "generation": versions.generation(parent),
        "passed": passed,
        "reason": reason,
        "held_out": on_held_out,
        "general": on_general,
        "confidence_shift": _adjust_confidence(after, trials, staged),
        "trained_on": len(taught),
        "mistakes": sum(bool(passage.mistake) for passage in taught),
        "losses": current.losses,
    }


def _with_suggestion(models: ModelSet, passage: Labelled) -> Labelled:
    """A task may be answered before the model gets to it. Joint's order, which is quick to find, then stands in."""
    if passage.suggestion:
        return passage
    return replace(passage, suggestion=Reading(models, passage.sentences).order(verify=False, effort="fast").order)


def _train(labelled: Sequence[Labelled], before: ModelSet, staged: Path, current: job.Job) -> None:
    """A graph on the language model does not depend on Joint, so it is kept as it is."""

    def reporting(own: str) -> OnProgress:
        return lambda stage, done, total, loss=None: current.report(own, done, total, loss)

    proposer = tuning.ProposerTuning(load_model(Joint, before.path(Joint.kind)), labelled)
    tuning.tune(proposer, before.device, staged / JOINT, reporting(job.PROPOSER))
    del proposer  # it holds the encoder in fp32
    if before.verifier == "joint":
        passages = current.track(job.READING, labelled)
        tuning.tune_verifier(before.path(JointGraph.kind), staged, passages, before.device, reporting(job.VERIFIER))
    else:
        copyfile(before.path(CoherenceGraph.kind), staged / LM_COVER)


def _adjust_confidence(models: ModelSet, trials: Sequence[Trial], staged: Path) -> float:
    """This changes no order, so the passages that judged the model can serve here too."""
    shift = gate.confidence_shift([trial.after for trial in trials])
    unverified_shift = gate.confidence_shift([trial.unverified_after for trial in trials])
    models.calibration.shifted(shift, unverified_shift).save(staged / CALIBRATION)
    return shift
