"""Fits the draft checker's drafts.json, on passages with planted faults. `refit.py` runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.progress import track
from scipy.optimize import minimize
from scipy.special import logsumexp

from sentorder.calibration import Detector, DraftCalibration
from sentorder.decoding.draft import detected, place_terms, weighed_moves
from sentorder.decoding.draft_evidence import DraftEvidence, Features, Variant
from sentorder.decoding.homes import Read, home_features
from sentorder.decoding.odd_one_out import stray_marks
from sentorder.decoding.reading import Reading
from sentorder.models.model_set import ModelSet
from sentorder.search import Pins
from sentorder.text.limits import MAX_ITEMS
from training import planted
from training.calibration.fitting import PENALTY, fit_logistic, rounded

PARAGRAPHS, ESSAYS = 80, 40  # of each corpus
FALSE_ALARMS = {"moves": 0.055, "strays": 0.01, "breaks": 0.005, "paragraph_moves": 0.1}  # of the clean passages
THRESHOLDS = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75]  # for all but moves. The first with enough precision is taken
PRECISION = 0.75


class Candidates(NamedTuple):
    """The candidates' features, and which candidate is right, if any."""

    features: Mapping[int, Features]
    right: int | None = None


class Moves(NamedTuple):
    variants: list[Variant]
    right: int | None


@dataclass
class Cases:
    """By the kind of finding."""

    all: dict[str, list]
    clean: dict[str, list]

    def add(self, kind: str, case: Candidates | Moves, *, is_clean: bool = False) -> None:
        self.all.setdefault(kind, []).append(case)
        if is_clean:
            self.clean.setdefault(kind, []).append(case)


def draft_calibration(models: ModelSet, corpora: Path, share: float) -> DraftCalibration:
    return fit(read_cases(models, corpora, share))


def read_cases(models: ModelSet, corpora: Path, share: float) -> Cases:
    cases = Cases({}, {})
    for paragraph in track(planted.paragraphs(corpora, "valid", round(share * PARAGRAPHS)), "Checking paragraphs"):
        _add_paragraph(cases, partial(Reading, models, in_use={}), paragraph)
    for essay in track(planted.essays(corpora, "valid", round(share * ESSAYS)), "Checking essays"):
        _add_essay(cases, partial(Reading, models, in_use={}), essay)
    return cases


def fit(cases: Cases) -> DraftCalibration:
    (odd_one_out,) = _fit_softmax(cases.all["odd_one_out"])
    return DraftCalibration(
        moves=_move_detector(cases, "moves"),
        paragraph_moves=_move_detector(cases, "paragraph_moves"),
        strays=_mark_detector(cases, "strays"),
        breaks=_mark_detector(cases, "breaks"),
        homes=_mark_detector(cases, "homes"),
        places=_fit_softmax(cases.all["places"]),
        odd_one_out=odd_one_out,
    )


def _add_paragraph(cases: Cases, read: Read, paragraph: planted.Paragraph) -> None:
    for items in (paragraph.clean, paragraph.moved):
        evidence, is_clean = DraftEvidence(read(items)), items is paragraph.clean
        cases.add("moves", _moves(evidence, paragraph.clean), is_clean=is_clean)
        cases.add("strays", Candidates(evidence.strays(Pins())), is_clean=is_clean)
        if is_clean:
            cases.add("breaks", Candidates(evidence.breaks(Pins())), is_clean=True)
    cases.add("strays", Candidates(DraftEvidence(read(paragraph.foreign.items)).strays(Pins()), paragraph.foreign.at))
    others = list(paragraph.clean)
    new = others.pop(at := paragraph.foreign.at % len(others))
    cases.add("places", Candidates(place_terms(read([*others, new])), at))


def _add_essay(cases: Cases, read: Read, essay: planted.Essay) -> None:
    for items in (essay.texts, essay.moved):
        moves = _moves(DraftEvidence(read(items)), essay.texts)
        cases.add("paragraph_moves", moves, is_clean=items is not essay.moved)
    merged = DraftEvidence(read(essay.merged.items))
    cases.add("breaks", Candidates(merged.breaks(Pins()), essay.merged.at))
    cases.add("strays", Candidates(merged.strays(Pins())))
    (host, at), (home, position) = essay.host, essay.home
    with_stray = DraftEvidence(read(host))
    cases.add("strays", Candidates(with_stray.strays(Pins()), at))
    marks = np.take(stray_marks(with_stray.passes), with_stray.places)
    cases.add("odd_one_out", Candidates({item: [mark] for item, mark in enumerate(marks)}, at))
    cases.add("homes", Candidates(home_features(read, host[at], essay.others), home))
    cases.add("places", Candidates(place_terms(read([*essay.others[home], host[at]])), position))
    cases.add("homes", Candidates(home_features(read, essay.foreign, essay.others)))


def _moves(evidence: DraftEvidence, truth: list[str]) -> Moves:
    variants, items = evidence.variants(Pins()), evidence.items
    texts = [[items[item] for item in variant.order] for variant in variants]
    return Moves(variants, texts.index(truth) if truth in texts else None)


def _move_detector(cases: Cases, kind: str) -> Detector:
    marked = [Candidates({i: one.features for i, one in enumerate(own)}, right) for own, right in cases.all[kind]]
    open_to_all = Detector(_fit_softmax(marked), 0.0)
    proposed = (weighed_moves(variants, open_to_all)[0] for variants, _ in cases.clean[kind])
    best = [moves[0].probability if moves else 0.0 for moves in proposed]
    return Detector(open_to_all.weights, _threshold(best, kind))


def _mark_detector(cases: Cases, kind: str) -> Detector:
    rows = [(own, item == right) for features, right in cases.all[kind] for item, own in features.items()]
    weights = fit_logistic([own for own, _ in rows], [is_it for _, is_it in rows])
    detectors = [Detector(weights, threshold) for threshold in THRESHOLDS]
    precise = next((one for one in detectors if _is_precise(one, cases.all[kind])), detectors[-1])
    if kind not in FALSE_ALARMS:
        return precise
    best = [max(detected(features, precise, MAX_ITEMS)[1]) for features, _ in cases.clean[kind]]
    return Detector(weights, max(precise.threshold, _threshold(best, kind)))


def _is_precise(detector: Detector, cases: Sequence[Candidates]) -> bool:
    found = [(shown[0], right) for own, right in cases if (shown := detected(own, detector, MAX_ITEMS)[0])]
    return sum(first == right for first, right in found) >= PRECISION * len(found)


def _threshold(false_alarms: Sequence[float], kind: str) -> float:
    return round(float(np.quantile(false_alarms, 1 - FALSE_ALARMS[kind])), 4)


def _fit_softmax(cases: Sequence[Candidates]) -> list[float]:
    """The weights that best pick the right candidate, where it is among them."""
    tables = [
        (np.array([*own.values()]), np.array(own[right])) for own, right in cases if right is not None and right in own
    ]

    def loss(weights: np.ndarray) -> float:
        return sum(logsumexp(rows @ weights) - right @ weights for rows, right in tables) + PENALTY * weights @ weights

    return rounded(minimize(loss, np.zeros(len(tables[0][1]))).x)
