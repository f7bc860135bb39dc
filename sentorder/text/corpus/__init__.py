"""Files of passages, in every form that any command or page takes. A module reads each form."""

from sentorder.text.corpus.entries import Choices, Entry, Passages, Scan
from sentorder.text.corpus.reader import read_entries
from sentorder.text.corpus.uses import MAX_TASKS, Found, no_passages, read_corpus, read_passage, read_tasks

__all__ = [
    "MAX_TASKS",
    "Choices",
    "Entry",
    "Found",
    "Passages",
    "Scan",
    "no_passages",
    "read_corpus",
    "read_entries",
    "read_passage",
    "read_tasks",
]
