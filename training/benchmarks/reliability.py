"""Draws the confidence's reliability plot from what `records.py` has kept of the default system.

python training/benchmarks/reliability.py CORPORA assets/reliability.png
"""

from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import typer
from playwright.sync_api import sync_playwright

from sentorder.models.model_set import ModelSet
from training.benchmarks.records import DEFAULT, read_rows, record_file
from training.benchmarks.tables import Results, calibration_error

SYMBOLS = {"roc": "square", "nips": "diamond", "wikipedia": "triangle-up"}
FEWEST_DOCUMENTS = 15  # a bin with fewer is not drawn
SIZE = {"width": 640, "height": 520}


def curve(name: str, outcomes: np.ndarray, **style: object) -> go.Scatter:
    """`outcomes` has a row for each document: its confidence, and whether it is right."""
    bins = np.minimum((outcomes[:, 0] * 10).astype(int), 9)
    x, y = np.array([outcomes[bins == b].mean(0) for b in range(10) if (bins == b).sum() >= FEWEST_DOCUMENTS]).T
    title = f"{name}: {len(outcomes):,} documents, error {calibration_error(*outcomes.T):.3f}"
    print(title)
    return go.Scatter(x=x, y=y, name=title, mode="lines+markers", **style)


def main(corpora: Path, picture: Path, chromium: str | None = None) -> None:
    models, outcomes = ModelSet(), {}
    for name in SYMBOLS:
        run = Results(name, DEFAULT, read_rows(record_file(models, corpora / name / "test.jsonl.gz", DEFAULT)))
        outcomes[name] = np.column_stack([run.confidences(models), [record.is_right() for record in run.records]])
    curves = [
        curve(name, own, marker_symbol=SYMBOLS[name], marker_size=8, line_width=1) for name, own in outcomes.items()
    ]
    figure = go.Figure([*curves, curve("All", np.vstack([*outcomes.values()]), line={"color": "black", "width": 3})])
    figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": "grey", "dash": "dot"})
    figure.update_xaxes(title="Confidence", range=[0, 1], tickformat=".0%")
    figure.update_yaxes(title="Orders that are exactly right", range=[0, 1], tickformat=".0%")
    figure.update_layout(template="plotly_white", legend={"x": 0.02, "y": 0.98}, margin={"t": 20, "r": 30}, **SIZE)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_content(figure.to_html(config={"staticPlot": True}))
        page.locator(".plotly-graph-div").screenshot(path=picture)


if __name__ == "__main__":
    typer.run(main)
