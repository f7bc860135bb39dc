"""A run of one system over a sample, and the files that keep runs.

A file is JSON Lines: the plan, a record a document, then how it ended. It grows a line at a time, so a crash
loses one document at most.
"""

import json
import re
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from sentorder.errors import InputError, check_format
from sentorder.evaluation.metadata import Filter
from sentorder.evaluation.records import Record
from sentorder.evaluation.samples import Sample
from sentorder.options import Options
from sentorder.runtime.paths import home, make_private
from sentorder.systems import METHODS, is_own, titles

FORMAT_VERSION = 2  # format 1 lacks only fields that have defaults
CORRECTIONS = "Corrections"  # the corpus of a run on the store
SYSTEM_OPTIONS = ("method", "verify", "verifier", "effort", "beam_size")


@dataclass(frozen=True)
class Plan:
    corpus: str
    options: dict[str, Any]  # none for predictions
    seed: int
    sample_size: int
    too_short: int
    too_long: int
    beam_sizes: list[int]
    models: str | None  # the version of the weights
    started: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    learned: int = 0  # documents that were left out, since the model was retrained on them
    disputed: int = 0  # and corrections, since their annotators are tied
    unusable: int = 0  # and documents that have no usable prediction
    where: list[str] = field(default_factory=list)  # the conditions on metadata that the documents meet
    predictions: str | None = None  # the file that the orders came from, if no model made them here

    @classmethod
    def of(
        cls, corpus: str, sample: Sample, seed: int, options: Options | None, beam_sizes: list[int], models: str | None
    ) -> "Plan":
        system = {name: getattr(options, name) for name in SYSTEM_OPTIONS if options}
        sizes = len(sample.puzzles), sample.too_short, sample.too_long
        return cls(corpus, system, seed, *sizes, beam_sizes, models, learned=sample.learned, where=sample.where)

    @property
    def series(self) -> str:
        """What a report calls the run's own orders."""
        return "predictions" if self.predictions else "verified" if self.options["verify"] else "unverified"

    @property
    def verifier(self) -> str:
        """What its effect is called after."""
        return name if is_own(name := self.options.get("verifier", "")) else "CoVer"

    @property
    def system(self) -> str:
        """Such as "B-TSort + CoVer (encoder), beam 8"."""
        if self.predictions:
            return re.sub(r"(?i)(?<=.)(?:\.(?:jsonl?|[ct]sv|txt|xlsx|gz|bz2|zip)){1,2}$", "", self.predictions)
        method, verify, verifier, effort, beam_size = (self.options[name] for name in SYSTEM_OPTIONS)
        name = titles(METHODS).get(method, method)
        name += f" + {self.verifier}" + f" ({verifier})" * (not is_own(verifier)) if verify else " alone"
        return ", ".join(filter(None, [name, effort != "balanced" and effort, beam_size and f"beam {beam_size}"]))


@dataclass(frozen=True)
class Ending:
    state: str  # "finished", "cancelled" or "failed"; "interrupted" if the file has no ending
    problem: str | None = None


@dataclass(frozen=True)
class Run:
    plan: Plan
    records: list[Record]
    ending: Ending = Ending("finished")

    @property
    def several_right(self) -> int:
        return sum(bool(record.also) for record in self.records)

    def narrowed(self, where: Sequence[str]) -> "Run":
        """To the documents whose metadata meets these conditions."""
        wanted = Filter(where)
        records = [record for record in self.records if wanted(record.metadata)]
        if not records:
            raise wanted.miss("this run") if where else InputError("The run has no document, so it has no figures.")
        return replace(self, plan=replace(self.plan, where=[*self.plan.where, *where]), records=records)


class RunFiles:
    """The runs in SENTORDER_HOME, by number."""

    def __init__(self) -> None:
        self._folder = home() / "evaluations"
        self._erased: dict[int, set[str]] = defaultdict(set)  # by run, which may yet come to those passages
        self._writing = threading.Lock()

    def path(self, number: int) -> Path:
        return self._folder / f"{number}.jsonl"

    def numbers(self) -> list[int]:
        """The latest first."""
        stems = (path.stem for path in self._folder.glob("*.jsonl"))
        return sorted((int(stem) for stem in stems if stem.isdecimal() and stem == str(int(stem))), reverse=True)

    def changed(self, number: int) -> int | None:
        """When the run's file was last written, if it is still there."""
        try:
            return self.path(number).stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def create(self, plan: Plan) -> int:
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        for number in count(max(self.numbers(), default=0) + 1):
            try:
                self._write(number, {"format": FORMAT_VERSION, **asdict(plan)}, "x")
                break
            except FileExistsError:  # another process took this number
                continue
        make_private()
        return number

    def add(self, number: int, entry: Record | Ending) -> None:
        with self._writing:
            if not self._is_erased(number, row := asdict(entry)):
                self._write(number, row, "a")

    def erase(self, passages: set[str]) -> None:
        """Takes the passages with these keys out of the runs on corrections, running or not."""
        for number in self.numbers():
            with self._writing, suppress(FileNotFoundError):
                with (path := self.path(number)).open("rb") as file:
                    if _row(plan := file.readline()).get("corpus") != CORRECTIONS:
                        continue
                    lines = file.readlines()
                self._erased[number] |= passages
                kept = [line for line in lines if (row := _row(line)) and not self._is_erased(number, row)]
                if kept != lines:
                    (partial := path.with_suffix(".partial")).touch(0o600)
                    partial.write_bytes(b"".join([plan, *kept]))
                    partial.replace(path)

    def save(self, run: Run) -> int:
        number = self.create(run.plan)
        for record in run.records:
            self.add(number, record)
        self.add(number, run.ending)
        return number

    def load(self, number: int) -> Run:
        path = self.path(number)
        try:
            *lines, _unfinished = path.read_bytes().split(b"\n")
            plan, *rows = map(json.loads, lines)
            check_format(path, plan.pop("format"), FORMAT_VERSION)
            ending = Ending(**rows.pop()) if rows and "state" in rows[-1] else Ending("interrupted")
            return Run(Plan(**plan), [_checked(Record(**row)) for row in rows], ending)
        except InputError:
            raise
        except FileNotFoundError:
            raise InputError(f"There is no run {number}. It may have been deleted.") from None
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            raise InputError(f"{path} is damaged. Delete the run and start it again.") from None

    def delete(self, number: int) -> None:
        self.path(number).unlink(missing_ok=True)

    def _is_erased(self, number: int, row: Mapping[str, Any]) -> bool:
        from sentorder.store.tasks import passage_key  # the database's libraries are slow to import

        return passage_key(row.get("items", ())) in self._erased[number]

    def _write(self, number: int, row: Mapping[str, Any], mode: str) -> None:
        with self.path(number).open(mode, encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(row) + "\n")


def _row(line: bytes) -> dict[str, Any]:
    """Empty if it is damaged."""
    with suppress(ValueError, TypeError):
        return dict(json.loads(line))
    return {}


def _checked(record: Record) -> Record:
    orders = [*record.right_orders, record.order, record.unverified or record.order, *record.beams.values()]
    if len(record.items) < 2 or any(sorted(order) != list(range(len(record.items))) for order in orders):
        raise ValueError("not an order of the items")
    return record
