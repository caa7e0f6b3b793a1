"""A forecast as it is typed: by itself, or as an audit's prior."""

from collections.abc import Sequence

from audit.errors import AuditError
from audit.ledger import events
from audit.readers.amounts import parse_share, parse_whole
from audit.stats.estimates.forecast import Forecast, Poll


def _parse_poll(text: str) -> Poll:
    if text.count("/") != 1:
        raise AuditError(
            f'--poll: "{text}" is not a poll. Give those who chose the candidate, then all who '
            "were asked, as in 190/400."
        )
    return Poll(*(parse_whole(count, "--poll") for count in text.split("/")))


def parse_forecast(
    mean: str, sd: str, polls: Sequence[str], options: tuple[str, str] = ("--mean", "--sd")
) -> Forecast:
    return Forecast(
        float(parse_share(mean, options[0])),
        float(parse_share(sd, options[1])),
        tuple(map(_parse_poll, polls)),
    )


def forecast_prior(
    forecast: str, polls: Sequence[str]
) -> tuple[tuple[float, float], events.LoggedForecast]:
    """Return the Beta(α, β) for MEAN,SD and the polls, and the forecast as it is logged."""
    if forecast.count(",") != 1:
        raise AuditError(
            f'--forecast: "{forecast}" is not a mean and a standard deviation. '
            "Write it as 52.4%,4.1% or 0.524,0.041."
        )
    mean, sd = forecast.split(",")
    parsed = parse_forecast(mean, sd, polls, ("--forecast", "--forecast"))
    logged = tuple(events.LoggedPoll(yes=yes, asked=asked) for yes, asked in parsed.polls)
    return parsed.as_beta(), events.LoggedForecast(
        mean=repr(parsed.mean), sd=repr(parsed.sd), polls=logged
    )
