"""Tables as LaTeX, as Markdown and for a terminal. Every cell and caption stays text."""

import re
from collections.abc import Iterable

from sentorder.evaluation.paper.tables import Table

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": "$<$", ">": "$>$", "τ": r"$\tau$", "−": "$-$", "–": "--", "’": "'", '"': "''", "`": r"\`{}"}
)


def latex(tables: Iterable[Table]) -> str:
    return "\n".join(["% Needs \\usepackage{booktabs}.", *map(_latex_table, tables)])


def markdown(tables: Iterable[Table]) -> str:
    return "\n".join(map(_markdown_table, tables))


def plain(rows: list[list[str]]) -> str:
    return "\n".join("  ".join(row) for row in _padded([list(map(_one_line, row)) for row in rows]))


FORMATS = {"tex": latex, "md": markdown}  # by a file's ending


def _latex_table(table: Table) -> str:
    """A starred table spans both columns of a paper, and is an ordinary one in a single column."""
    head, *body = (f"    {' & '.join(row)} \\\\" for row in _padded([[*map(_for_latex, row)] for row in table.rows]))
    lines = [
        r"\begin{table*}",
        r"  \centering\small\setlength{\tabcolsep}{4pt}",
        rf"  \begin{{tabular}}{{l{'r' * (len(table.rows[0]) - 1)}}}",
        *(r"    \toprule", head, r"    \midrule", *body, r"    \bottomrule"),
        r"  \end{tabular}",
        rf"  \caption{{{_for_latex(table.caption)}}}",
        rf"  \label{{tab:{table.key.replace('_', '-')}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _markdown_table(table: Table) -> str:
    head, *body = _padded([[*map(_for_markdown, row)] for row in table.rows])
    rule = ["-" * len(head[0]), *("-" * max(1, len(cell) - 1) + ":" for cell in head[1:])]
    return "\n".join([_for_markdown(table.caption), "", *(f"| {' | '.join(row)} |" for row in [head, rule, *body]), ""])


def _for_latex(text: str) -> str:
    """At the start of a row, the command before it would take [ or * for its argument."""
    return re.sub(r"^[\[*]", r"{\g<0>}", _one_line(text).translate(_LATEX))


def _for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_|~$&]|<(?! )|\](?=\()", r"\\\g<0>", _one_line(text))


def _one_line(text: str) -> str:
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())


def _padded(rows: list[list[str]]) -> list[list[str]]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [[title.ljust(first), *map(str.rjust, cells, widths)] for title, *cells in rows]
