"""Saved traces: a run, and perhaps its what-if, as versioned JSON."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sentorder.errors import InputError, check_format
from sentorder.files.decoding import decoded
from sentorder.files.opening import refuse_unread_kinds
from sentorder.inspection.run import Inspection
from sentorder.inspection.truth import checked_labels, checked_truth
from sentorder.inspection.verdict import Diagnosis, netted
from sentorder.text.limits import check_characters, checked_items

FORMAT_VERSION = 2
MAX_BYTES = 80_000_000  # two runs of the most items at the widest beam
MAX_CONTAINERS = 1_500_000  # lists and objects

_CONSENSUS = "in this older trace, either Joint’s log-probability or a scaled consensus of sampled orders"
_REMEDY = "Choose a file that “Save trace” wrote."


class _File(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    runs: Annotated[list[Inspection], Field(min_length=1, max_length=2)]


def dumps(runs: Sequence[Inspection]) -> str:
    return json.dumps({"format": FORMAT_VERSION, "runs": [run.to_dict() for run in runs]}, separators=(",", ":"))


def loads(data: bytes, name: str = "The file") -> list[Inspection]:
    """The runs in a saved trace. `name` is what errors call it."""
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 1_000_000} MB for a trace. {_REMEDY}")
    containers = data.count(b"[") + data.count(b"{")
    if containers > MAX_CONTAINERS or containers + data.count(b",") > 100_000 + 20 * data.count(b":"):
        raise InputError(f"{name} holds more lists and numbers than the limit for a trace. {_REMEDY}")
    try:
        refuse_unread_kinds(data, name)
        fields = json.loads(decoded(data, name).read())
    except InputError:
        raise InputError(f"{name} is not text, so it is not a trace. {_REMEDY}") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{name} is not JSON, or is cut short: it breaks at {place}. {_REMEDY}") from None
    except (ValueError, RecursionError):
        fields = None
    version = fields.get("format") if isinstance(fields, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(f'{name} is not a sentorder trace: it has no "format" number. {_REMEDY}')
    check_format(name, version, FORMAT_VERSION)
    try:
        runs = _File.model_validate(_from_format_1(fields) if version == 1 else fields).runs
        for run in runs:
            _check(run)
            if run.diagnosis:
                run.diagnosis.joins[:] = netted(run.diagnosis.joins)  # older traces have the start apart
        _require(len({len(run.items) for run in runs}) == 1, "its two runs are of different passages")
        return runs
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))[:100]}: {first['msg'].removeprefix('Value error, ')}"
    except InputError as error:
        cause = str(error)
    raise InputError(f"{name} is a damaged trace ({cause.rstrip('.')}). {_REMEDY}")


def _from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Its options could weigh a judge's term. The term stays in the trace, and its weight becomes a note."""
    with suppress(KeyError, TypeError, AttributeError):  # what is damaged is named later
        for run in fields["runs"]:
            if "judge" in (weights := run["options"]["weights"] or {}):
                run["notes"].append(f"The judge’s term had the weight {weights.pop('judge')}.")
            if len(run["items"]) >= 10 and (run["options"]["method"], run["options"]["verify"]) == ("joint", True):
                run["meanings"] = {"proposer": _CONSENSUS}
    return fields


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise InputError(fault)


def _check(run: Inspection) -> None:
    """What the views rely on, beyond the types."""
    size = len(checked_items(run.items))
    checked_labels(run.labels, size)
    check_characters(
        "".join([*run.notes, *run.meanings, *run.meanings.values(), run.options.method, run.options.verifier])
    )
    run.options.check(run.items)
    _require([len(row) for row in run.preferences] == [size] * size, f"the preferences are not {size} by {size}")
    _require(len(run.trace.steps) == size, f"it has {len(run.trace.steps)} steps for {size} items")
    parents: set[tuple[int, ...]] = {()}
    for number, step in enumerate(run.trace.steps, start=1):
        _require(step.candidates and step.candidates[0].kept, f"step {number} does not begin with a kept prefix")
        for candidate in step.candidates:
            *parent, item = candidate.prefix or [-1]
            is_extension = tuple(parent) in parents and 0 <= item < size and item not in parent
            _require(is_extension, f"step {number} has a prefix that does not extend a kept one by a new item")
        parents = {candidate.prefix for candidate in step.kept}
    nodes_match = all(len(shares) == len(key.split()) + 1 for key, shares in run.shares.items())
    _require(nodes_match, "a graph's shares do not match its prefix")
    if run.diagnosis:
        _check_diagnosis(run.diagnosis, run)


def _check_diagnosis(diagnosis: Diagnosis, run: Inspection) -> None:
    size = len(run.items)

    def are_within(numbers: Iterable[int | None], low: int) -> bool:
        return all(number is None or low <= number < low + size for number in numbers)

    truth = checked_truth(diagnosis.truth, size)
    path = [list(candidate.prefix) for candidate in diagnosis.path]
    joined = [item for join in diagnosis.joins for item in (join.item, join.after, join.truly_after)]
    _require(
        path == [truth[:length] for length in range(1, len(path) + 1)]
        and (len(path) == size or (diagnosis.gap is None and len(path) < size))
        and are_within([diagnosis.step, diagnosis.unoffered_step], 1)
        and are_within([*joined, *(diagnosis.rival or [])], 0),
        "the verdict does not match the true order",
    )
