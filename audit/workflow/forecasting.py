"""A forecast: by itself, or as an audit's prior."""

from collections.abc import Sequence
from fractions import Fraction

from audit.advice import Field
from audit.errors import AuditError
from audit.ledger.event_parts import LoggedForecast, LoggedPoll
from audit.readers.amounts import parse_share, parse_whole
from audit.stats.estimates.forecast import Forecast, Poll


def parse_poll(text: str) -> tuple[int, int]:
    if text.count("/") != 1:
        raise AuditError(
            f'"{text}" is not a poll.',
            "Give those who chose the candidate, then all who were asked, as in ",
            Field.POLL("190/400"),
            ".",
        )
    yes, asked = text.split("/")
    return parse_whole(yes, "Poll"), parse_whole(asked, "Poll")


def parse_forecast(mean: str, sd: str, polls: Sequence[str]) -> Forecast:
    shares = parse_share(mean, "Mean"), parse_share(sd, "Standard deviation")
    return _forecast(shares, [parse_poll(each) for each in polls])


def _forecast(shares: tuple[Fraction, Fraction], polls: Sequence[tuple[int, int]]) -> Forecast:
    mean, deviation = shares
    return Forecast(float(mean), float(deviation), tuple(Poll(*each) for each in polls))


def forecast_prior(
    shares: tuple[Fraction, Fraction], polls: Sequence[tuple[int, int]]
) -> tuple[tuple[float, float], LoggedForecast]:
    """Return the Beta(α, β) for a mean, a deviation and the polls, and the forecast to log."""
    forecast = _forecast(shares, polls)
    logged = tuple(LoggedPoll(yes=yes, asked=asked) for yes, asked in forecast.polls)
    return forecast.as_beta(), LoggedForecast(
        mean=repr(forecast.mean), sd=repr(forecast.sd), polls=logged
    )
