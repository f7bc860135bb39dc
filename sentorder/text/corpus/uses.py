"""What commands want of a file: a corpus, some tasks, or one passage."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from sentorder.errors import InputError
from sentorder.files.opening import opened
from sentorder.text.corpus.entries import Choices, Entry, Scan
from sentorder.text.corpus.extras import MAX_ALSO
from sentorder.text.corpus.reader import is_paste, read_entries
from sentorder.text.limits import MAX_CHARACTERS, MAX_ITEMS, MIN_ITEMS, checked_items
from sentorder.text.numbering import without_labels
from sentorder.text.paste import Split

MAX_TASKS = 200_000
MAX_KEY_LENGTH = 200
MAX_PASSAGE_BYTES = 20_000_000  # a Word file may be mostly pictures

_COUNTED = 1000  # passages


def read_corpus(path: Path, name: str | None = None) -> Iterator[Entry]:
    """Stream a file's passages, each in its true order. A bad row stops it. Errors call the file `name`."""
    name = name or str(path)
    for entry in read_entries(path, name, scan := Scan()):
        scan.left_out.clear()
        if entry.problem:
            raise InputError(f"{name}, {entry.place}: {entry.problem}")
        yield _in_true_order(_unlabelled(entry))


@dataclass
class Found(Scan):
    entries: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # one for each passage that cannot be a task


def read_tasks(data: bytes, name: str, choices: Choices | None = None, limit: int = MAX_TASKS) -> Found:
    """Every passage that can be ordered, and what is wrong with the others."""
    found = Found(choices or Choices())
    for number, entry in enumerate(read_entries(data, name, found, is_bounded=True), start=1):
        if number > limit:
            raise InputError(f"The file has more than the limit of {limit:,} passages. Split it.")
        try:
            _check_task(entry)
            found.entries.append(_unlabelled(entry)._replace(text="", paste=None))
        except InputError as error:
            found.problems.append(f"{entry.place}: {error}")
    if not found.entries and not found.problems:
        raise no_passages(name)
    if kept := list(dict.fromkeys(name[:40] for entry in found.entries for name in entry.metadata)):
        found.note(f"Kept as metadata: {', '.join(kept[:20])}{' and more' * (len(kept) > 20)}.")
    if found.left_out:
        examples = ", ".join(f"“{line[:60]}”" for line in found.left_out[:3])
        more = f" and {len(found.left_out) - 3:,} more" if len(found.left_out) > 3 else ""
        found.note(f"Left out as titles or remarks: {examples}{more}.")
    return found


def read_passage(stream: BinaryIO, name: str, split: Split = "auto") -> str | list[str]:
    """A file's one passage: a text to paste, or sentences that the file has already split."""
    if len(data := stream.read(MAX_PASSAGE_BYTES + 1)) > MAX_PASSAGE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_PASSAGE_BYTES // 10**6} MB. Use sentorder batch.")
    with opened(data, name) as content:
        if not isinstance(content, list) and is_paste(text := content.read(2 * MAX_CHARACTERS), name):
            if len(text) > 2 * MAX_CHARACTERS:
                raise InputError(
                    f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters. Order it in parts."
                )
            return text
    entries = list(islice(read_entries(data, name, Scan(Choices(split=split)), is_bounded=True), _COUNTED + 1))
    if not entries:
        raise no_passages(name)
    if len(entries) > 1:
        count = f"over {_COUNTED:,}" if len(entries) > _COUNTED else len(entries)
        raise InputError(f"{name} has {count} passages. Give one, or order them all with sentorder batch.")
    if entries[0].problem:
        raise InputError(f"{name}, {entries[0].place}: {entries[0].problem}")
    (entry,) = entries
    if entry.text and entry.title and entry.title not in entry.text:
        return f"# {entry.title.lstrip('# ')}\n{entry.text}"  # `parse` will name it
    return entry.text or entry.sentences


def no_passages(name: str) -> InputError:
    return InputError(f"{name} has no passages. Give a passage a row, or leave an empty line between passages.")


def _in_true_order(entry: Entry) -> Entry:
    if not entry.gold:
        return entry
    place = {index: place for place, index in enumerate(entry.gold)}
    also = [[place[index] for index in order] for order in entry.also]
    suggestion = entry.suggestion and [place[index] for index in entry.suggestion]
    return entry._replace(sentences=entry.ordered, gold=None, paragraphs=None, also=also, suggestion=suggestion)


def _unlabelled(entry: Entry) -> Entry:
    """The labels run through the passage, or start again in each paragraph."""
    sentences = without_labels(entry.sentences)
    if not entry.paragraphs:
        return entry if sentences == entry.sentences else entry._replace(sentences=sentences)
    rest = iter(sentences)
    paragraphs = [without_labels(list(islice(rest, len(paragraph)))) for paragraph in entry.paragraphs]
    return entry._replace(sentences=list(chain.from_iterable(paragraphs)), paragraphs=paragraphs)


def _check_task(entry: Entry) -> None:
    if entry.problem:
        raise InputError(entry.problem)
    if not MIN_ITEMS <= (size := len(entry.sentences)) <= MAX_ITEMS:
        raise InputError(
            f"It has {size:,} sentence{'s' * (size != 1)}, and a passage needs {MIN_ITEMS} to {MAX_ITEMS}."
        )
    checked_items(entry.sentences)
    if len(entry.also) >= MAX_ALSO:
        raise InputError(f"It has {len(entry.also) + 1:,} right orders, and the limit is {MAX_ALSO}. Remove some.")
    if entry.key and (len(entry.key) > MAX_KEY_LENGTH or not entry.key.isprintable()):
        raise InputError(f"The id must be plain text of at most {MAX_KEY_LENGTH} characters. Shorten it.")
