"""Pydantic models that convert nothing, and refuse bad input in one sentence."""

import json
from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic.fields import FieldInfo

from sentorder.errors import InputError

_EXPECTED = {  # by the start of pydantic's name for the error
    "string_type": "text",
    "string_unicode": "text without broken characters",
    "int_": "a whole number",
    "float_": "a number",
    "finite_number": "a number",
    "bool_": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
    "model_": "an object",
    "greater_than_equal": "at least {ge:,.0f}",
    "less_than_equal": "at most {le:,.0f}",
}


class StrictModel(BaseModel):
    """The keys in `passed_on` are taken unchecked, as `others`, for a class such as `Options` that checks its own."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, extra="allow")
    passed_on: ClassVar[Collection[str]] = ()
    null_is_left_out: ClassVar[bool] = True

    @classmethod
    def checked(cls, given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(sentence(error.errors()[0])) from None

    @property
    def others(self) -> dict[str, Any]:
        return self.model_extra or {}

    @model_validator(mode="wrap")
    @classmethod
    def _validate(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        if not isinstance(given, dict):
            return validate(given)
        known = [*cls.model_fields, *cls.passed_on]
        if unknown := [key for key in given if key not in known]:
            remedy = f"Choose from: {', '.join(known)}" if known else "This request takes none"
            raise InputError(f"Unknown option {unknown[0][:40]!r}. {remedy}.")
        if cls.null_is_left_out:
            required = [name for name, field in cls.model_fields.items() if field.is_required()]
            given = {key: value for key, value in given.items() if value is not None or key in required}
        try:
            return validate(given)
        except ValidationError as error:
            raise InputError(sentence(error.errors()[0], cls.model_fields)) from None


def sentence(error: Mapping[str, Any], fields: Mapping[str, FieldInfo] = {}) -> str:
    """One of pydantic's errors, in users' words."""
    kind, context, given = error["type"], error.get("ctx", {}), error["input"]
    if kind == "value_error":
        return str(context["error"])
    field, *within = error["loc"] or ["The value"]
    info = fields.get(field, FieldInfo())
    name = f"{info.title} ({field})" if info.title else field
    if within:
        name = f"Entry {within[0] + 1} of {name}"
    if kind == "missing":
        return f'Give "{field}": it is missing.'
    if kind == "literal_error":
        choices = context["expected"].replace("'", "").replace(" or ", ", ")
        return f"Unknown {field} {_shown(given)}. Choose from: {choices}."
    if kind == "too_long":
        return f"{name} has {len(given):,} entries, and the limit is {context['max_length']:,}."
    expected = next((words for start, words in _EXPECTED.items() if kind.startswith(start)), None)
    bounds = [getattr(rule, bound) for bound in ("ge", "le") for rule in info.metadata if hasattr(rule, bound)]
    if len(bounds) == 2:
        expected = "{} from {:,} to {:,}".format("a whole number" if info.annotation is int else "a number", *bounds)
    if not expected:
        return f"{name} cannot be {_shown(given)}."
    return f"{name} must be {expected.format(**context)}, not {_shown(given)}."


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    text = repr(value) if isinstance(value, str) else json.dumps(value)
    return text if len(text) <= 40 else f"{text[:40]}…"
