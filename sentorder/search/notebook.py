"""A search as plain HTML. It has no script, so that it also shows in an untrusted or published notebook."""

from collections.abc import Iterable, Sequence
from html import escape

from sentorder.search.trace import Candidate, Step, Trace

ROWS_A_STEP = 8

_CELL = "padding:2px 8px;text-align:left"


def trace_html(
    trace: Trace, items: Sequence[str], names: Sequence[str], confidence: float | None, notes: list[str], system: str
) -> str:
    """The order, and under it the leading candidates of each step, folded away. `system` is as in `Options`."""
    best, names = trace.finalists[0], [*map(escape, names)]
    verifier = escape(name) if ":" in (name := system.partition("+")[2]) else "CoVer"
    likely = "by its own scores" if ":" in system else "likely to be the author’s order"
    figures = [] if confidence is None else [f"{confidence:.0%} {likely}"]
    figures += [] if best.coherence is None else [f"{verifier} score {best.coherence:.2f}"]
    sentences = _table(["Item", "Sentence"], ([names[item], escape(items[item])] for item in best.prefix))
    remarks = "".join(f"<p><em>{escape(note)}</em></p>" for note in notes)
    steps = "".join(_step(step, names, list(best.prefix), verifier) for step in trace.steps)
    folded = _folded("How the search found it", steps)
    return f"<div><p>{' · '.join(figures)}</p>{sentences}{remarks}{folded}</div>"


def _step(step: Step, names: Sequence[str], order: list[int], verifier: str) -> str:
    leader = step.candidates[0]

    def leads_to_answer(candidate: Candidate) -> bool:
        return list(candidate.prefix) == order[: len(candidate.prefix)]

    def row(candidate: Candidate) -> list[str]:
        is_whole = candidate.terms.keys() == leader.terms.keys()
        numbers = [*map(candidate.terms.get, leader.terms), candidate.total if is_whole else None, candidate.coherence]
        fate = "kept" if candidate.kept else "pruned" if candidate.verified == leader.verified else "not verified"
        return [
            " ".join(names[item] for item in candidate.prefix),
            *("–" if number is None else f"{number:z.2f}" for number in numbers),
            f"{fate} ★" if leads_to_answer(candidate) else fate,
        ]

    shown = [c for place, c in enumerate(step.candidates) if place < ROWS_A_STEP or leads_to_answer(c)]
    titles = ["Order so far", *(escape(term.capitalize()) for term in leader.terms), "Total", verifier, "Fate"]
    summary = f"Step {len(leader.prefix)}: {len(step.kept)} kept of {len(step.candidates)}"
    return _folded(summary, _table(titles, map(row, shown)))


def _folded(summary: str, body: str) -> str:
    return f'<details><summary>{summary}</summary><div style="margin-left:1em">{body}</div></details>'


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="{_CELL}">{cell}</{tag}>' for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    # The classes keep MathJax from reading the text between two dollar signs as a formula.
    return f'<table class="tex2jax_ignore mathjax_ignore">{line("th", titles)}{body}</table>'
