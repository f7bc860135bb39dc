"""A run made of predictions, and the check that keeps a corpus's own from being passed over."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sentorder.errors import InputError, shown
from sentorder.evaluation.metadata import is_prediction
from sentorder.evaluation.predictions.matching import Document, match
from sentorder.evaluation.predictions.rows import Row
from sentorder.evaluation.records import Record
from sentorder.evaluation.runs import Plan, Run
from sentorder.evaluation.samples import sample_for
from sentorder.search.orders import true_positions
from sentorder.text.corpus import Entry, Scan, read_corpus, read_entries
from sentorder.text.corpus.names import plain_name

NAMED_PROBLEMS = 10


class WhoseOrdersError(InputError):
    """The corpus brings predictions, and nothing says whether to score those or the models."""


def refusing_predictions(documents: Iterable[Entry], name: str) -> Iterator[Entry]:
    for document in documents:
        if field := _prediction_field(document):
            raise WhoseOrdersError(
                f"{name}, {document.place}: it has a field {shown(field)}. To score that, give this file as your "
                "own predictions (--predictions). To score the models, ignore the field (--ignore-predictions)."
            )
        yield document


def check_has_predictions(documents: Iterable[Document], name: str) -> None:
    """For a corpus that is given as its own predictions. Its sentences would score 100%."""
    if not any(_prediction_field(one.entry) or "order" in map(plain_name, one.entry.metadata) for one in documents):
        raise InputError(f'{name} has no field "prediction" or "order". Give the predictions as a file of their own.')


def read_documents(path: Path, name: str) -> Iterator[Document]:
    both = zip(read_corpus(path, name), read_entries(path, name, Scan()), strict=True)
    for number, (entry, listed) in enumerate(both):
        yield Document(number, entry, listed.sentences, listed.gold or list(range(len(entry.sentences))))


def score(
    documents: Sequence[Document],
    rows: Sequence[Row],
    corpus: str,
    name: str,
    *,
    limit: int | None = None,
    seed: int = 0,
    where: Sequence[str] = (),
    skip_unusable: bool = False,
    remedy: str = "give --skip-unusable",
) -> tuple[Run, list[str]]:
    """The run on the sample that the models would get, and what is wrong with the rows, which is otherwise refused."""
    entries = (document.entry._replace(id=str(document.number)) for document in documents)
    sample = sample_for(None, entries, corpus, limit, seed, where=where)
    matches, records, problems = match(documents, rows), [], {}
    for puzzle in sample.puzzles:
        entry = documents[number := int(puzzle.id)].entry
        if order := matches.orders.get(number):
            records.append(Record.of(replace(puzzle, id=entry.id), true_positions(order, puzzle.shuffled)))
        else:
            missing = f"id {shown(entry.id)}" if entry.key else f"the corpus's {entry.place}"
            problems[number] = matches.problems.get(number, f"{missing}: it has no prediction.")
    named = [*matches.strays, *(problems[number] for number in sorted(problems))]
    if not records or (named and not skip_unusable):
        advice = f"\nMend that, or {remedy} to score the {len(records):,} usable rows alone." if records else ""
        raise InputError(f"{name} does not fit {corpus}.\n{listed(named)}{advice}")
    if all(row.unread for row in rows) and all(record.is_right() for record in records):
        raise InputError(
            f'The "sentences" of {name} are the true orders. If {shown(rows[0].unread)} is the output, call it '
            '"prediction". If not, remove it.'
        )
    plan = Plan.of(corpus, sample, seed, None, [], None)
    return Run(replace(plan, predictions=name, sample_size=len(records), unusable=len(problems)), records), named


def listed(problems: Sequence[str]) -> str:
    more = len(problems) - NAMED_PROBLEMS
    lines = [problem[0].upper() + problem[1:] for problem in problems[:NAMED_PROBLEMS]]
    return "\n".join(lines + [f"And {more:,} more."] * (more > 0))


def _prediction_field(document: Entry) -> str | None:
    """Label Studio gives every task a list of "predictions", which holds no bare order."""
    for name, value in document.metadata.items():
        if is_prediction(name) and value and not (isinstance(value, list) and isinstance(value[0], dict)):
            return name
    return None
