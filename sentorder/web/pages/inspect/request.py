"""What to inspect. Items may be named as a person would name them."""

from dataclasses import replace
from typing import Any, NamedTuple

from sentorder.inspection.truth import checked_labels, checked_truth, named_order, named_truth
from sentorder.options import Options
from sentorder.runtime.validation import StrictModel
from sentorder.text.naming import item_names
from sentorder.text.paste import Passage
from sentorder.web.api import OPTION_NAMES, PassageBody


class Question(NamedTuple):
    passage: Passage
    truth: list[int] | None
    options: Options


class OptionsBody(StrictModel):
    passed_on = OPTION_NAMES  # `prefix` may be names too


class SearchBody(PassageBody):
    labels: list[str] | None = None
    doubts: list[str] | None = None  # about the paste that the items came from
    truth: Any = None  # indices, names such as "2 3 1", or true for the order given
    options: OptionsBody = OptionsBody()

    def search(self) -> Question:
        passage = self.passage()
        if self.text is None:
            passage = replace(passage, labels=self.labels, doubts=self.doubts or [])
        size, truth = len(passage.items), self.truth
        names = item_names(size, checked_labels(passage.labels, size))
        chosen: dict[str, Any] = {"first": passage.first, "last": passage.last} | self.options.others
        if isinstance(chosen.get("prefix"), str):
            chosen["prefix"] = named_order(chosen["prefix"], names, "The forced prefix")
        options = Options(**chosen)
        options.check(passage.items)
        if truth is True:
            truth = range(size)
        elif isinstance(truth, str):
            truth = named_truth(truth, names, options.first, options.last)
        return Question(passage, None if truth is None else checked_truth(truth, size), options)
