"""Numbers in words that do not overstate them."""

from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction

_UPWARD = Context(prec=3, rounding=ROUND_CEILING)


def show_risk(risk: float) -> str:
    """Round up, so that a risk just over the limit never looks as if it had met it."""
    if 0 < risk < 1e-5:
        return "below 0.001%"
    return f"{_UPWARD.plus(Decimal(f'{100 * risk:.12g}')).normalize():f}%"


def show_chance(chance: float, *, certain: bool = False) -> str:
    """Never show 0 or 100%, unless every ballot has been read."""
    if certain:
        return f"{chance:.0%}"
    if chance <= 0.001:
        return "below 0.1%"
    return "above 99.9%" if chance >= 0.999 else f"{chance:.1%}"


def show_limit(limit: float) -> str:
    return f"{Decimal(f'{100 * limit:.10g}'):f}%"


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def show_hours(hours: float) -> str:
    """An estimate of work is rough, so it is given in whole minutes or whole hours."""
    minutes = max(round(60 * hours), 1)
    return plural(minutes, "minute") if minutes < 120 else plural(round(hours), "hour")


def show_share(share: Fraction) -> str:
    if 2 * share == 1:
        return "half"
    return f"{float(share * 100):g}%" if (share * 1000).denominator == 1 else str(share)
