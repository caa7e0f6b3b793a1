"""Commands that start an audit."""

from typing import Any

import click

from audit.cli.common import (
    ANY_PATH,
    audit_path,
    by_option,
    emit_json,
    json_option,
    open_audit,
    progress,
    say,
    set_option,
    stacked,
)
from audit.cli.open_set_up import say_what_is_awaited
from audit.cli.steps import say_fingerprint, say_next
from audit.cli.understood import draft_summary, say_draft
from audit.contests.rankings import CLEANING
from audit.ledger.state import Audit
from audit.names import listed
from audit.numerals import plural
from audit.reports.summary import status_summary
from audit.stats.comparison.risk import ACCOUNTS
from audit.stats.stopping_rule import METHOD_NAMES
from audit.wording import meanings
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up import (
    Draft,
    Request,
    add_ballots,
    check_new,
    prepare,
    start_audit,
    uploads,
)
from audit.workflow.setting_up.keywords import request_from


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
_set_up_options = stacked(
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


def _read_draft(audit: Audit | None, request: Request) -> Draft:
    with progress("Reading the files") as reading, progress("Searching for claims") as searching:
        return prepare(request, audit, reading, searching)


def say_saved(audit: Audit, draft: Draft, as_json: bool) -> None:
    if as_json:
        emit_json(status_summary(audit) | draft_summary(draft))
        return
    say_draft(draft)
    say(
        f"Saved in {audit_path()}. Check the above, because it cannot be changed. If any of it is "
        "wrong, set up a new audit file."
    )
    say()
    say_fingerprint(audit)
    say(meanings.FINGERPRINT)
    say()
    say("Ballots are read in rounds, until the evidence is strong enough.")
    say_next(audit, audit.sets[-1])


def _say_open(file: AuditFile, as_json: bool) -> None:
    audit = file.current()
    if as_json:
        emit_json(status_summary(audit) | {"late": list(audit.areas)})
        return
    say(f"Saved in {audit_path()}, and open for the files of {plural(len(audit.areas), 'area')}.")
    say_what_is_awaited(file)


@click.command()
@_set_up_options
def init(by: str | None, as_json: bool, **given: Any) -> None:
    """Set up an audit: the reported result, and the ballots.

    Give the result with --results, or type it with --reported. Give the ballots with --manifest,
    or just their number with --ballots. Most audits need no other option.

    By default the audit polls: it reads a random sample, to see who leads in it. With --sorted,
    --records or --batch-totals, it compares the paper with the count instead. That often needs
    far fewer ballots.

    \b
    Example:
      audit init --results results.csv --contest Aldershot --manifest bundles.csv
      audit init --reported Yes=362 --reported No=193 --ballots 1178 --risk-limit 9%
      audit init --results results.csv --sorted --bundles 100 --ballots 48723
      audit init --records CVR_Export.zip --manifest manifest.csv --contest Governor
      audit init --results results.csv --areas counties.csv
      audit init --results candidates.csv --results seats.csv --majority Lab
      audit init --winner Labour --ballots 50000
    """
    check_new(audit_path())
    request = request_from(**given)
    if uploads.is_open_request(request):
        _say_open(uploads.leave_open(audit_path(), request, by), as_json)
        return
    draft = _read_draft(None, request)
    file = start_audit(audit_path(), draft, by)
    say_saved(file.current(), draft, as_json)


@click.command()
@_set_up_options
def add(by: str | None, as_json: bool, **given: Any) -> None:
    """Add a contest that is on other ballots, such as another ward's.

    Those ballots become a set of their own, with their own rounds and dice. The risk limit and
    method are the audit's, unless you give others.

    \b
    Example:
      audit add --results results.csv --contest Banbury --manifest banbury.csv
    """
    file = open_audit()
    file.current().check_frozen()
    draft = _read_draft(file.current(), request_from(**given))
    add_ballots(file, draft, by)
    say_saved(file.current(), draft, as_json)
