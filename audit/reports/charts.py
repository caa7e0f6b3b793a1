"""The charts. Lines differ by their dashes and marks by their shapes, never by colour alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, log10

from markupsafe import Markup

from audit.numerals import show_limit, show_risk
from audit.reports.svg import AXIS_HEIGHT, Drawing, Point, Scale, count_labels

_LEAST_RISK = 1e-5  # Where the risk's scale ends.
_RISK_BOTTOM = 164  # Pixels down to the axis.
_MOST_POINTS = 800  # On a line: about one to a pixel.
_LONGEST_LABEL = 38
_Depth = Callable[[float], float]


@dataclass(frozen=True)
class Curve:
    label: str
    style: str  # "solid", "dashed", "dotted" or "chain".
    points: Sequence[Point]


@dataclass(frozen=True)
class Pointer:
    label: str
    shape: str  # "dot", "ring", "triangle" or "square".
    value: float


@dataclass(frozen=True)
class DensityRow:
    """Densities that share a baseline and a vertical scale."""

    label: str
    curves: Sequence[Curve]
    marks: Sequence[Pointer] = ()


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def _count_ticks(scale: Scale) -> list[tuple[float, str]]:
    ticks = scale.ticks(7, least_step=1)
    return list(zip(map(scale, ticks), count_labels(ticks), strict=True))


def density_key(rows: Sequence[DensityRow]) -> list[tuple[str, str]]:
    lines = {curve.style: curve.label for row in rows for curve in row.curves}
    return list((lines | {mark.shape: mark.label for row in rows for mark in row.marks}).items())


def density_chart(
    rows: Sequence[DensityRow],
    across: Scale,
    *,
    title: str,
    description: str,
    caption: str,
    line: tuple[float, str] | None = None,
    row_height: int = 84,
    shares: bool = False,
    keyed: bool = True,
) -> Markup:
    """Draw rows of densities over one axis, with an upright line through them all."""
    top = 18 if line else 0
    bottom = top + row_height * len(rows)
    drawing = Drawing(title, description, bottom + 10 + AXIS_HEIGHT)
    for i, row in enumerate(rows, 1):
        base = top + row_height * i
        peak = max(height for curve in row.curves for _, height in curve.points) or 1.0
        up = Scale(0, peak, base, base - row_height + (16 if row_height > 60 else 12))
        drawing.line((0, base), (1, base), "grid")
        for curve in sorted(row.curves, key=lambda curve: curve.style != "solid"):
            points = [(across(x), up(height)) for x, height in curve.points if across.holds(x)]
            if points and curve.style == "solid":
                drawing.path([(points[0][0], base), *points, (points[-1][0], base)], "area")
            drawing.path(points, curve.style)
        for mark in row.marks:
            drawing.mark((across(mark.value), base), mark.shape)
    if line:
        drawing.line((across(line[0]), 2), (across(line[0]), bottom + 10), "finish")
        drawing.label_beside((across(line[0]), 13), line[1], "finish-label")
    for i, row in enumerate(rows):
        if row_height > 60:
            drawing.label((0, top + row_height * i + 22), _short(row.label), "row-label", "start")
        else:  # A low row has no room above its curves, so its name goes at the emptier end.
            left = across(max(row.curves[-1].points, key=lambda point: point[1])[0]) > 0.6
            at = (0 if left else 1, top + row_height * (i + 1) - 14)
            drawing.label(at, _short(row.label), "row-label", "start" if left else "end")
    ticks = _count_ticks(across)
    if shares:
        ticks = [(across(tick), f"{100 * tick:.8g}%") for tick in across.ticks(8)]
    drawing.axis(bottom + 10, ticks, caption)
    return drawing.finished(density_key(rows) if keyed else ())


def _risk_frame(title: str, told: str, least_risk: float, limit: float) -> tuple[Drawing, _Depth]:
    """Return a chart on a scale of powers of ten with its limit drawn, and each risk's depth."""
    decades = ceil(-log10(min(limit / 2, max(least_risk, _LEAST_RISK))))
    down = Scale(0, decades, 24, _RISK_BOTTOM)
    description = f"The limit is {show_limit(limit)}. The risk after {told}."
    drawing = Drawing(title, description, _RISK_BOTTOM + AXIS_HEIGHT, "ruled")
    drawing.grid((down(i), show_limit(10.0**-i)) for i in range(0, decades + 1, ceil(decades / 5)))
    level = down(-log10(limit))
    drawing.line((0, level), (1, level), "finish")
    below = level + 16 if level + 20 < _RISK_BOTTOM else level - 6
    drawing.label((0, below), f"Risk limit {show_limit(limit)}", "finish-label", "start", 4)
    return drawing, lambda risk: down(-log10(max(risk, 10.0**-decades)))


def _label_risk(drawing: Drawing, at: Point, risk: float, level: float) -> None:
    """Write a risk above its point, or below where the limit's line would run through it."""
    x, y = at
    clear = y + 19 if 0 < y - level < 26 and y + 22 < _RISK_BOTTOM else y - 10
    drawing.label((x, clear), show_risk(risk), "value", "end" if x > 0.85 else "start")


def risk_by_draw_chart(
    risks: Sequence[float], ends: Sequence[int], limit: float, caption: str
) -> Markup:
    """Draw the risk after each draw. `ends` are the numbers of draws at which rounds closed."""
    path = [1.0, *risks]
    told = "; ".join(f"{end:,} were read, {show_risk(path[end])}" for end in ends)
    drawing, depth = _risk_frame("The risk, draw by draw", told, min(path), limit)
    across = Scale(0, len(risks))
    shown = sorted({*range(0, len(path), ceil(len(path) / _MOST_POINTS)), *ends})
    drawing.path([(across(draws), depth(path[draws])) for draws in shown], "solid")
    for end in ends:
        drawing.mark((across(end), depth(path[end])), "dot" if path[end] <= limit else "ring")
    _label_risk(drawing, (1, depth(path[-1])), path[-1], depth(limit))
    drawing.axis(_RISK_BOTTOM, _count_ticks(across), caption)
    return drawing.finished(
        [("ring", "End of a round, above the limit"), ("dot", "End of a round, within the limit")]
    )


def risk_chart(risks: Sequence[tuple[int, float]], limit: float) -> Markup:
    """Draw the risk after each round, given with its number."""
    told = "; ".join(f"round {number}, {show_risk(risk)}" for number, risk in risks)
    least = min(risk for _, risk in risks)
    drawing, depth = _risk_frame("The risk, round by round", told, least, limit)
    across = Scale(-0.25, len(risks) + 0.45)
    steps = [("Start", 1.0), *((str(number), risk) for number, risk in risks)]
    points = [(across(i), depth(risk)) for i, (_, risk) in enumerate(steps)]
    drawing.path(points, "solid")
    for i, ((_, risk), (x, y)) in enumerate(zip(steps, points, strict=True)):
        if len(steps) < 40 or i == len(risks):
            drawing.mark((x, y), "dot" if risk <= limit else "ring")
        if i == len(risks) or (i and len(risks) <= 5):
            _label_risk(drawing, (x, y), risk, depth(limit))
    ticks = [(x, words) for (x, _), (words, _) in zip(points, steps, strict=True)]
    drawing.axis(_RISK_BOTTOM, ticks[:: ceil(len(ticks) / 10)], "Round")
    return drawing.finished([("ring", "Above the limit"), ("dot", "Within the limit")])


def chance_chart(
    curves: Sequence[Curve],
    *,
    title: str,
    description: str,
    caption: str,
    dots: Sequence[Point] = (),
    line: tuple[float, str] | None = None,
) -> Markup:
    """Draw chances against a number of ballots."""
    bottom = 200
    across = Scale(0, max(x for curve in curves for x, _ in curve.points) or 1)
    up = Scale(0, 1, bottom, 20 if line else 10)
    drawing = Drawing(title, description, bottom + AXIS_HEIGHT, "ruled")
    drawing.grid((up(i / 4), f"{i / 4:.0%}") for i in range(5))
    for curve in curves:
        drawing.path([(across(x), up(y)) for x, y in curve.points], curve.style)
    if line:
        drawing.line((across(line[0]), 2), (across(line[0]), bottom), "finish")
        drawing.label_beside((across(line[0]), 13), line[1], "finish-label")
    for x, y in dots:
        drawing.mark((across(x), up(y)), "dot")
    drawing.axis(bottom, _count_ticks(across), caption)
    key = [(curve.style, curve.label) for curve in curves]
    if dots:
        key.append(("dot", "Sizes in the table"))
    return drawing.finished(key)
