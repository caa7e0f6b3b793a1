"""The options that describe an election, for the commands that set up or plan its audit."""

from typing import Any

import click

from audit.cli.common import ANY_PATH, by_option, json_option, set_option, stacked
from audit.contests.rankings import CLEANING
from audit.names import listed
from audit.stats.comparison.risk import ACCOUNTS
from audit.stats.stopping_rule import METHOD_NAMES


def _many(*names: str, **settings: Any) -> Any:
    return click.option(*names, multiple=True, **settings)


def _flag(name: str, help: str) -> Any:
    return click.option(name, is_flag=True, help=help)


_rule_options = stacked(
    click.option("--ballots", metavar="N", help="The number of ballots cast."),
    _many("--seats", metavar="[CONTEST=]K", help="Seats to fill, where the results do not say."),
    _many(
        "--votes-allowed",
        metavar="[CONTEST=]K",
        help="How many votes a voter has, if that is not the number of seats.",
    ),
    _many(
        "--threshold",
        metavar="[CONTEST=]SHARE",
        help='The share of the votes that a proposal needs, as in 2/3 or "2/3 for NAME".',
    ),
    _many(
        "--column", metavar="ROLE=HEADER", help="Say what a file's column means, as in votes=Total."
    ),
    _many(
        "--treat",
        metavar="LABEL=MEANING",
        help="Say what a label in the results stands for, as in Blank=candidate.",
    ),
    click.option("--primary", metavar="yes|no", help="Whether each party has its own contest."),
    click.option(
        "--risk-limit",
        metavar="SHARE",
        help="The largest chance that you accept of confirming a wrong outcome. At most 25%.  "
        "[default: 5%]",
    ),
    click.option(
        "--method",
        type=click.Choice([*METHOD_NAMES, *ACCOUNTS], case_sensitive=False),
        metavar="METHOD",
        help="How the risk is worked out. For polling: beta-binomial (the default), providence or "
        "bravo. For a comparison: weighted (the default) or kaplan-markov.",
    ),
    click.option(
        "--cards-cast",
        metavar="N",
        help="If a ballot has several sheets (cards): how many cards were cast in all.",
    ),
    click.option("--cards-per-ballot", metavar="K", help="Or how many cards each ballot has."),
    _flag("--wider-manifest", "The manifest also has ballots without the contest."),
    _flag("--sorted", "The papers are sorted by candidate: compare each with its bundle."),
    click.option(
        "--bundles",
        metavar="K",
        help="With --sorted and no manifest: how many papers a full bundle holds.",
    ),
    _flag(
        "--verified",
        "State that the valid and rejected papers add up to the number that was counted "
        "before the sorting (the verification total).",
    ),
    click.option(
        "--pull",
        metavar="ballots|batches",
        help="With --batch-totals: read single ballots, or count whole batches (the default).",
    ),
    _many(
        "--cards",
        metavar="CONTEST=N",
        help="How many cards carry a contest, by a count that did not come from the scanners.",
    ),
    _many(
        "--match",
        metavar="THEIRS=OURS",
        help="Say that a name in the records means this name in the results.",
    ),
    click.option(
        "--error-rate",
        metavar="SHARE",
        help="Plan for this share of ballots being misread.  [default: 0.1%]",
    ),
    _many(
        "--in",
        metavar="CONTEST=AREA",
        help="Say that a contest is on the ballots of this area. Or give a file that lists them.",
    ),
    _many(
        "--runoff",
        is_flag=False,
        flag_value="yes",
        metavar="[CONTEST]",
        help="A majority wins, or else the top two go on.",
    ),
    _many(
        "--ranked",
        metavar="[CONTEST=]RULES",
        help=f"Voters rank the candidates. Say whose rules apply: {listed(CLEANING, 'or')}.",
    ),
    _many(
        "--divisors",
        metavar="[CONTEST=]METHOD",
        help="Parties share the seats, by dhondt, sainte-lague or sainte-lague:1.4.",
    ),
    _many(
        "--minimum",
        metavar="[CONTEST=]SHARE",
        help="The share of the votes that a party needs to win any seat.",
    ),
    _many(
        "--majority",
        metavar="PARTY",
        help="Audit whether this party won most of the seats. Repeat it for a coalition.",
    ),
    click.option(
        "--needed", metavar="K", help="The seats that it needs.  [default: more than half]"
    ),
    click.option(
        "--total-seats",
        metavar="N",
        help="The seats in the whole parliament, to check the results against.",
    ),
)
_contest_options = stacked(
    _many(
        "--contest", metavar="NAME", help="A contest to confirm, called a target.  [default: all]"
    ),
    _many(
        "--observe",
        metavar="NAME",
        help="A contest to read on the same ballots. The audit does not wait to confirm it.",
    ),
)
freezing_options = stacked(_contest_options, _rule_options)
# `plan` takes these too.
election_options = stacked(
    _many("--results", type=ANY_PATH, metavar="FILE", help="Reported results: CSV, Excel or ODS."),
    _many(
        "--manifest",
        type=ANY_PATH,
        help="The list of the batches, and how many ballots each holds: a file, folder or zip.",
    ),
    _many(
        "--records",
        type=ANY_PATH,
        help="The scanners' record of each ballot (cast vote records): a file, folder or zip.",
    ),
    _many("--batch-totals", type=ANY_PATH, help="Each batch's votes for each candidate."),
    _rule_options,
    click.option(
        "--search-seconds",
        type=click.IntRange(min=1),
        metavar="N",
        help="The longest search for a ranked contest's claims.  [default: 60]",
    ),
)
set_up_options = stacked(
    _many(
        "--winner",
        metavar="NAME",
        help="With no totals: check that this candidate has more than half of all the ballots.",
    ),
    _many("--reported", metavar="NAME=VOTES", help="A reported total. Repeat for each candidate."),
    _contest_options,
    election_options,
    click.option(
        "--areas",
        "area_file",
        type=ANY_PATH,
        metavar="FILE",
        help="A list of the counties or wards. With no manifest, each then uploads its own files.",
    ),
    click.option(
        "--prior",
        metavar="A,B",
        help="For analysts: a beta prior for the estimate. It never changes the risk.",
    ),
    click.option(
        "--forecast",
        metavar="MEAN,SD",
        help="For analysts: a forecast of the share, to use as the prior.",
    ),
    _many(
        "--poll",
        metavar="Y/N",
        help="A poll that updates the forecast: Y of the N asked chose the candidate.",
    ),
    click.option("--name", metavar="TEXT", help="A name for the report."),
    set_option,
    by_option,
    json_option,
)
