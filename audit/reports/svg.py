"""Inline SVG that fits any width while its lettering keeps its size.

Across, everything is placed by percentage; down, by pixels. The stylesheet's classes do the rest.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Literal

from markupsafe import Markup

from audit.reports.text import text

Point = tuple[float, float]
_UNITS = 1000  # Across a stretched path.


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` on to places from `start` to `end`."""

    low: float
    high: float
    start: float = 0.0
    end: float = 1.0

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def ticks(self, most: int = 6, least_step: float = 0) -> list[float]:
        """Return round values within the scale."""
        rough = max((self.high - self.low) / most, least_step)
        power = 10.0 ** floor(log10(rough))
        step = next(power * k for k in (1, 2, 5, 10) if power * k >= rough * (1 - 1e-9))
        return [i * step for i in range(ceil(self.low / step), floor(self.high / step + 1e-9) + 1)]


def count_labels(ticks: Sequence[float]) -> list[str]:
    """Return counts short enough to stand side by side on a phone."""
    if max(ticks, default=0) >= 1e6 and all(round(tick) % 1000 == 0 for tick in ticks):
        return [f"{tick / 1e6:,.7g}m" if tick else "0" for tick in ticks]
    return [f"{tick:,.0f}" for tick in ticks]


class Drawing:
    def __init__(self, title: str, description: str, height: float, kind: str = "") -> None:
        self._head = (
            f'<svg class="chart {kind}" role="img" width="100%" height="{height:.0f}">'
            f"<title>{text(title)}</title><desc>{text(description)}</desc>"
        )
        self._height = height
        self._parts: list[str] = []

    def line(self, start: Point, end: Point, style: str) -> None:
        self._parts.append(
            f'<line class="{style}" x1="{start[0]:.2%}" y1="{start[1]:.1f}" '
            f'x2="{end[0]:.2%}" y2="{end[1]:.1f}"/>'
        )

    def path(self, points: Iterable[Point], style: str) -> None:
        steps = " ".join(f"{x * _UNITS:.1f},{y:.1f}" for x, y in points)
        self._parts.append(
            f'<svg viewBox="0 0 {_UNITS} {self._height:.0f}" height="{self._height:.0f}" '
            f'preserveAspectRatio="none"><polyline class="{style}" points="{steps}"/></svg>'
        )

    def mark(self, at: Point, shape: str) -> None:
        self._parts.append(f'<svg x="{at[0]:.2%}" y="{at[1]:.1f}">{_SHAPES[shape]}</svg>')

    def label(
        self,
        at: Point,
        words: str,
        style: str = "",
        anchor: Literal["start", "middle", "end"] = "middle",
        nudge: int = 0,
    ) -> None:
        self._parts.append(
            f'<text class="{style}" x="{at[0]:.2%}" y="{at[1]:.1f}" dx="{nudge}" '
            f'text-anchor="{anchor}">{text(words)}</text>'
        )

    def label_beside(self, at: Point, words: str, style: str = "") -> None:
        """Write on whichever side of a place has more room."""
        if at[0] > 0.5:
            self.label(at, words, style, "end", -7)
        else:
            self.label(at, words, style, "start", 7)

    def axis(self, y: float, ticks: Sequence[tuple[float, str]], caption: str) -> None:
        self.line((0, y), (1, y), "axis")
        crowded = sum(len(words) + 2 for _, words in ticks) > 34
        for i, (x, words) in enumerate(ticks):
            self.line((x, y), (x, y + 4), "axis")
            self.label((x, y + 18), words, "tick spare" if crowded and i % 2 else "tick")
        self.label((0.5, y + 36), caption, "tick")

    def grid(self, levels: Iterable[tuple[float, str]]) -> None:
        for y, words in levels:
            self.line((0, y), (1, y), "grid")
            self.label((0, y + 4), words, "tick", "end", -7)

    def finished(self, key: Sequence[tuple[str, str]] = ()) -> Markup:
        return legend(key) + Markup(self._head + "".join(self._parts) + "</svg>")


AXIS_HEIGHT = 42
_SHAPES = {
    "dot": '<circle class="dot" r="4.5"/>',
    "ring": '<circle class="ring" r="4"/>',
    "triangle": '<path class="pointer" d="M0 -3l5 9h-10z"/>',
    "square": '<path class="pointer" d="M-4 -4h8v8h-8z"/>',
}


def legend(key: Sequence[tuple[str, str]]) -> Markup:
    """Return a key from pairs of a line's style, or a mark's shape, and its meaning."""
    items = []
    for style, meaning in key:
        sample = f'<line class="{style}" x1="0" y1="6" x2="30" y2="6"/>'
        if style in _SHAPES:
            sample = f'<svg x="20" y="5">{_SHAPES[style]}</svg>'
        items.append(
            f'<li><svg width="30" height="12" aria-hidden="true">{sample}</svg>{text(meaning)}</li>'
        )
    return Markup(f'<ul class="key">{"".join(items)}</ul>' if items else "")
