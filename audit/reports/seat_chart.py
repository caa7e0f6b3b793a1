"""The seats of a majority in order of margin, with the ballots read in each."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from audit.findings.majority import MajorityFigures, SeatStanding
from audit.numerals import plural
from audit.reports.svg import AXIS_HEIGHT, Drawing, Point, Scale, count_labels

# Pixels down to the top and the foot of each half.
_MARGINS, _BALLOTS = (46, 196), (240, 320)


def _bars(heights: Sequence[float], across: Scale, up: Scale, first: int) -> Iterator[Point]:
    """Yield one outline round a bar for each seat, since a parliament has hundreds."""
    yield across(first), up(0)
    for place, height in enumerate(heights, first):
        yield across(place), up(height)
        yield across(place + 1), up(height)
    yield across(first + len(heights)), up(0)


def _half(
    drawing: Drawing, title: str, most: float, top: float, foot: float, *, levels: int
) -> Scale:
    up = Scale(0, max(most, 1), foot, top)
    ticks = up.ticks(levels, least_step=1)
    drawing.grid(zip(map(up, ticks), count_labels(ticks), strict=True))
    drawing.label((0, top - 12), title, "row-label", "start")
    return up


def _shape(standing: SeatStanding) -> str | None:
    if standing.counted:
        return "square"
    return "ring" if any(standing.differences) else None


def seat_chart(figures: MajorityFigures) -> Markup:
    set_up, seats, held = figures.parliament.set_up, figures.standings, figures.parliament.held
    first, across = len(set_up.unopposed), Scale(0, held)  # Unopposed seats are the safest.
    margins, read = [float(each.margin) for each in seats], [each.read for each in seats]
    told = (
        f"The margins run from {margins[0]:,.0f} votes down to {margins[-1]:,.0f}. The last of "
        f"the {set_up.needed:,} seats that are needed has a margin of "
        f"{margins[set_up.needed - first - 1]:,.0f}. {plural(sum(read), 'ballot')} came from "
        f"{plural(sum(map(bool, read)), 'seat')}."
    )
    drawing = Drawing("The seats in order of margin", told, _BALLOTS[1] + AXIS_HEIGHT, "ruled")
    up = _half(drawing, "Margin of the win, in votes", max(margins), *_MARGINS, levels=4)
    drawing.path(_bars(margins, across, up, first), "area")
    drawing.path(list(_bars(margins, across, up, first))[1:-1], "solid")
    up = _half(drawing, "Ballots read", max(read), *_BALLOTS, levels=3)
    drawing.path(_bars(read, across, up, first), "bars")
    for place, each in enumerate(seats, first):
        if shape := _shape(each):
            drawing.mark((across(place + 0.5), up(each.read) - 6), shape)
    line = across(set_up.needed)
    drawing.line((line, 2), (line, _BALLOTS[1]), "finish")
    drawing.label_beside((line, 13), f"{set_up.needed:,} needed", "finish-label")
    ticks = across.ticks(least_step=1)
    places = list(zip(map(across, ticks), count_labels(ticks), strict=True))
    drawing.axis(_BALLOTS[1], places, "Seats, from the safest to the closest")
    key = {"ring": "A ballot differed from the count", "square": "Counted by hand"}
    return drawing.finished([item for item in key.items() if item[0] in map(_shape, seats)])
