"""Times all of the draft checker's checks on essays of 1,500 words, with warm models. Run it on an idle machine.

python training/benchmarks/essay.py CORPORA
"""

import time
from pathlib import Path

import typer

import sentorder
from sentorder.documents import Document
from training import planted

WORDS = 1500


def essay(paragraphs: list[planted.Paragraph]) -> str:
    """In turn, two are clean, one has a moved sentence, and one a stray."""
    texts: list[str] = []
    while sum(len(text.split()) for text in texts) < WORDS:
        one = paragraphs.pop()
        texts.append(" ".join([one.clean, one.clean, one.moved, one.foreign.items][len(texts) % 4]))
    return "\n\n".join(texts)


def seconds(document: Document, orderer: sentorder.Orderer) -> tuple[float, float, int]:
    """Until the first finding and until the last, and the number of proposals."""
    start, findings = time.perf_counter(), document.check(orderer, paragraph_order=True, missing_breaks=True)
    first = next(findings)
    until_first = time.perf_counter() - start
    proposals = sum(len(finding.proposals) for finding in [first, *findings])
    return until_first, time.perf_counter() - start, proposals


def main(corpora: Path, essays: int = 3) -> None:
    orderer = sentorder.Orderer()
    orderer.check(["This warms the models up.", "It takes a moment.", "Then they are ready."])
    paragraphs = [one for one in planted.paragraphs(corpora, "test", 25 * essays) if one.corpus == "openstax"]
    print(f"| Words | Paragraphs | Proposals | First finding | All | Again, unchanged |\n|{'---|' * 6}")
    for _ in range(essays):
        document = sentorder.read_document(essay(paragraphs))
        (first, whole, proposals), again = seconds(document, orderer), seconds(document, orderer)[1]
        times = (f"{one:.1f} s |" for one in (first, whole, again))
        print(f"| {document.words} | {len(document.paragraphs)} | {proposals} |", *times, flush=True)


if __name__ == "__main__":
    typer.run(main)
