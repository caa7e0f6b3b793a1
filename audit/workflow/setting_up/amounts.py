"""The values of set-up's options, to and from text."""

from fractions import Fraction

from audit.advice import Field, Use
from audit.contests.party_list import parse_divisors
from audit.contests.rankings import CLEANING
from audit.errors import AuditError
from audit.ledger.rules.setting_up import check_limit
from audit.names import fold, pick
from audit.readers.amounts import parse_share, parse_whole, split_pair
from audit.stats.comparison.risk import ACCOUNTS
from audit.stats.stopping_rule import METHOD_NAMES
from audit.workflow.setting_up.request import ShareNeeded

_HIGHEST_ERROR_RATE = Fraction(1, 10)


def _place(field: Field) -> str:
    return field.value.replace("-", " ").capitalize()


def count_of(use: Use) -> int:
    return parse_whole(use.value, _place(Field(use.what.value)))


def at_least_one(use: Use) -> int:
    if count := count_of(use):
        return count
    raise AuditError("0 is too few.", "Give at least 1 for ", use.what, ".")


def by_contest(use: Use) -> tuple[str, int]:
    """Read K or CONTEST=K."""
    contest, _, count = use.value.rpartition("=")
    return contest.strip(), at_least_one(Use(use.what, count))


def total_of(use: Use) -> tuple[str, int]:
    name, votes = split_pair(use.value, "NAME=VOTES")
    return name, parse_whole(votes, name)


def share_needed(use: Use) -> ShareNeeded:
    """Read "2/3", "2/3 for NAME", or either after "CONTEST="."""
    contest, _, value = use.value.rpartition("=")
    share, _, proposal = value.partition(" for ")
    return ShareNeeded(contest.strip(), parse_share(share, "Threshold"), proposal.strip())


def show_share_needed(needed: ShareNeeded) -> str:
    share = f"{needed.share} for {needed.proposal}" if needed.proposal else needed.share
    return show_pair((needed.contest, share))


def show_pair(pair: tuple[str, object]) -> str:
    name, value = pair
    return f"{name}={value}" if name else str(value)


def is_yes(use: Use) -> bool:
    return pick(use.value, {"yes": (), "no": ()}, "answer") == "yes"


def pulls_ballots(use: Use) -> bool:
    return pick(use.value, {"ballots": (), "batches": ()}, "thing to pull") == "ballots"


def same_names(use: Use) -> tuple[str, str]:
    theirs, ours = split_pair(use.value, "NAME=NAME")
    return theirs, ours.strip() or theirs


def named_area(use: Use) -> tuple[str, int | None]:
    """Read AREA, or AREA=N with its ballots cast."""
    name, has_count, count = (part.strip() for part in use.value.partition("="))
    if not name:
        raise AuditError("Each area needs a name of its own.")
    return name, parse_whole(count, name) if has_count else None


def show_area(area: tuple[str, int | None]) -> str:
    return area[0] if area[1] is None else show_pair(area)


def contest_and_area(use: Use) -> tuple[str, str]:
    contest, area = _for_contest(use)
    if not (contest and area):
        raise AuditError(
            f'"{use.value}" is no file, and does not name a contest and an area.',
            "Write it as in ",
            Field.IN("Sheriff=North"),
            ".",
        )
    return contest, area


def _for_contest(use: Use) -> tuple[str, str]:
    contest, _, value = use.value.rpartition("=")
    return contest.strip(), value.strip()


def runoff(use: Use) -> tuple[str, bool]:
    """Read yes or no, either after "CONTEST=", or a contest's name alone."""
    contest, value = _for_contest(use)
    if not contest and fold(value) not in ("yes", "no"):
        return value, True
    return contest, is_yes(Use(use.what, value))


def show_runoff(said: tuple[str, bool]) -> str:
    return show_pair((said[0], "yes" if said[1] else "no"))


def whose_rules(use: Use) -> tuple[str, str]:
    contest, value = _for_contest(use)
    places = {key: (each.place,) for key, each in CLEANING.items()}
    return contest, pick(value, places, "set of rules for rankings")


def divisors(use: Use) -> tuple[str, str]:
    contest, value = _for_contest(use)
    parse_divisors(value)
    return contest, value


def minimum(use: Use) -> tuple[str, Fraction]:
    contest, value = _for_contest(use)
    return contest, parse_share(value, "Minimum")


def error_rate(use: Use) -> Fraction:
    rate = parse_share(use.value, "Error rate")
    if rate > _HIGHEST_ERROR_RATE:
        raise AuditError(f"An error rate of {use.value} is out of range.", "Give at most 10%.")
    return rate


def parse_limit(text: str) -> Fraction:
    check_limit(limit := parse_share(text, "Risk limit"))
    return limit


def parse_method(text: str) -> str:
    return pick(text, dict.fromkeys((*METHOD_NAMES, *ACCOUNTS), ()), "method")


def mean_and_deviation(use: Use) -> tuple[Fraction, Fraction]:
    if use.value.count(",") != 1:
        raise AuditError(
            f'"{use.value}" is not a mean and a standard deviation.',
            "Write them as in ",
            Field.FORECAST("52.4%,4.1%"),
            ".",
        )
    mean, deviation = use.value.split(",")
    return parse_share(mean, "Forecast"), parse_share(deviation, "Forecast")
