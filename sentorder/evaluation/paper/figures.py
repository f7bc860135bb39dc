"""A chart as a vector figure that fills one column of a paper, and that reads in grey too."""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from reportlab.graphics import renderPDF, renderSVG
from reportlab.graphics.shapes import Drawing, Group, Line, PolyLine, Rect, String
from reportlab.graphics.widgets.markers import makeMarker
from reportlab.lib.colors import Color, HexColor, black
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from sentorder.evaluation.charts import Chart, Series
from sentorder.evaluation.report import NEAREST

MEDIA_TYPES = {"pdf": "application/pdf", "svg": "image/svg+xml"}
WIDTH, LEFT, BOTTOM, PLOT_HEIGHT = 240, 38, 28, 110  # in points
SIZE, LINE = 7, 10  # of text
GRID = HexColor("#dddddd")

_EMBEDDED = TTFont("Vera", "Vera.ttf")  # publishers refuse a PDF without its fonts
pdfmetrics.registerFont(_EMBEDDED)
_drawing = threading.Lock()  # a font keeps the state of the document that is being written


class Look(NamedTuple):
    line: Color
    dash: tuple[float, ...] | None
    marker: str
    bar: Color


_OWN = Look(HexColor("#0f766e"), None, "FilledCircle", HexColor("#0f5f59"))
LOOKS = {
    "verified": _OWN,
    "predictions": _OWN,
    "unverified": Look(HexColor("#b45309"), (4, 2), "FilledSquare", HexColor("#fcd9a0")),
    "baseline": Look(HexColor("#6d28d9"), (6, 2, 1, 2), "FilledDiamond", HexColor("#a78bfa")),
    "preferences": Look(HexColor("#1d4ed8"), (3, 1.5, 1, 1.5), "FilledTriangle", black),
    "confidence": Look(HexColor("#57534e"), (1, 1.5), "FilledCross", black),
}


def render(chart: Chart, kind: str, figures: Mapping[str, Any]) -> bytes:
    """`kind` is "pdf" or "svg". What the chart's report, `figures`, says of several right orders stands under it."""
    notes = [note for note in figures["notes"] if note.startswith(NEAREST)]
    with _drawing:
        if kind == "svg":
            return renderSVG.drawToString(_Figure(chart, "Helvetica", notes).drawing).encode()
        return renderPDF.drawToString(_Figure(chart, _EMBEDDED.fontName, notes).drawing, invariant=True)


class _Figure:
    def __init__(self, chart: Chart, font: str, notes: Sequence[str]) -> None:
        self._chart, self._font, self._shapes = chart, font, Group()
        has_confidence = any(one.look == "confidence" for one in chart.series)
        self._right = WIDTH - (LEFT if has_confidence else 4)
        self._slot = (self._right - LEFT) / len(chart.buckets)
        values = [rate["value"] for one in chart.series if one.look != "confidence" for rate in one.rates]
        height_of = self._y_axis(_ticks(values), chart.y, is_left=True)
        confidence_height_of = (
            self._y_axis([0.5, 0.75, 1], "Confidence", is_left=False) if has_confidence else height_of
        )
        self._x_axis()
        for number, one in enumerate(chart.series):
            self._plot(one, number, confidence_height_of if one.look == "confidence" else height_of)
        top = self._legend()
        lines = [line for note in notes for line in simpleSplit(note, font, SIZE, WIDTH - 4)]
        for number, line in enumerate(lines):
            self._shapes.add(self._text(2, -LINE * number - SIZE, line))
        self._shapes.translate(0, LINE * len(lines))
        self.drawing = Drawing(WIDTH, top + LINE * len(lines), self._shapes, initialFontName=font)

    def _text(self, x: float, y: float, text: str, anchor: str = "start") -> String:
        """The embedded font has Western letters only."""
        text = "".join(sign if sign.isprintable() else " " for sign in text)
        if self._font == _EMBEDDED.fontName:
            text = "".join(
                sign if ord(sign) in _EMBEDDED.face.charToGlyph else "?" for sign in text.replace("τ", "tau")
            )
        return String(x, y, text, fontName=self._font, fontSize=SIZE, textAnchor=anchor)

    def _y_axis(self, ticks: list[float], title: str, *, is_left: bool) -> Callable[[float], float]:
        def height_of(value: float) -> float:
            return BOTTOM + PLOT_HEIGHT * (value - ticks[0]) / (ticks[-1] - ticks[0])

        for tick in ticks:
            y, label = round(height_of(tick), 1), f"{tick if self._chart.is_mean else 100 * tick:g}"
            x, anchor = (LEFT - 4, "end") if is_left else (self._right + 4, "start")
            self._shapes.add(self._text(x, y - 2.5, label, anchor))
            if is_left:
                self._shapes.add(Line(LEFT, y, self._right, y, strokeColor=GRID if tick else black, strokeWidth=0.4))
        upright = Group(self._text(0, 0, title if self._chart.is_mean else f"{title}, %", "middle"))
        upright.translate(10 if is_left else WIDTH - 6, BOTTOM + PLOT_HEIGHT / 2)
        upright.rotate(90)
        self._shapes.add(upright)
        return height_of

    def _x_axis(self) -> None:
        for place, bucket in enumerate(self._chart.buckets):
            self._shapes.add(self._text(LEFT + (place + 0.5) * self._slot, BOTTOM - 11, bucket.capitalize(), "middle"))
        self._shapes.add(self._text((LEFT + self._right) / 2, 4, self._chart.x, "middle"))

    def _plot(self, series: Series, number: int, height_of: Callable[[float], float]) -> None:
        places = (self._chart.buckets.index(rate["bucket"]) for rate in series.rates)
        points = [
            (LEFT + (place + 0.5) * self._slot, height_of(rate["value"]))
            for place, rate in zip(places, series.rates, strict=True)
        ]
        if self._chart.lines:
            self._line(series, points, points)
            return
        count = len(self._chart.series)
        width = min(0.8 * self._slot / count, 28)
        for x, y in points:
            self._bar(series, x + (number - count / 2) * width, min(y, height_of(0)), width, abs(y - height_of(0)))

    def _line(self, series: Series, points: list[tuple[float, float]], marked: list[tuple[float, float]]) -> None:
        look = LOOKS[series.look]
        self._shapes.add(PolyLine(points, strokeColor=look.line, strokeDashArray=look.dash, strokeWidth=1))
        for x, y in marked:
            marker = makeMarker(look.marker, x=x, y=y, size=4, fillColor=look.line, strokeColor=look.line)
            self._shapes.add(marker.draw())

    def _bar(self, series: Series, *box: float) -> None:
        self._shapes.add(Rect(*box, fillColor=LOOKS[series.look].bar, strokeWidth=0.4))

    def _legend(self) -> int:
        """In rows above the plot. Returns its top."""
        rows: list[list[tuple[Series, String]]] = [[]]
        x = 4.0
        for series in self._chart.series:
            label = self._text(0, 0, series.name if len(series.name) <= 48 else f"{series.name[:47]}…")
            width = 30 + pdfmetrics.stringWidth(label.text, _EMBEDDED.fontName, SIZE)  # the wider font
            if rows[-1] and x + width > WIDTH:
                rows.append([])
                x = 4
            label.x = x + 22
            rows[-1].append((series, label))
            x += width
        top = BOTTOM + PLOT_HEIGHT + 8 + LINE * len(rows)
        for number, row in enumerate(rows, start=1):
            for series, label in row:
                x, label.y = label.x, top - LINE * number + 2
                self._shapes.add(label)
                if self._chart.lines:
                    self._line(series, [(x - 22, label.y + 2.5), (x - 4, label.y + 2.5)], [(x - 13, label.y + 2.5)])
                else:
                    self._bar(series, x - 14, label.y - 0.5, 10, 6)
        return top


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers around zero and all the values."""
    low, high = min(0, *values), max(0.01, *values)
    step = next(step for step in (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if high - low <= 5 * step)
    return [round(step * count, 3) for count in range(math.floor(low / step), math.ceil(round(high / step, 6)) + 1)]
