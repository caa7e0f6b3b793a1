"""Setting up an audit by asking for what it needs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from audit.cli.common import say
from audit.cli.session.terminal import agree, ask, ask_until, path_of, tell
from audit.cli.understood import say_set_up
from audit.errors import AuditError
from audit.readers.amounts import parse_whole
from audit.readers.sources import Source, load_sources
from audit.readers.tables.columns import ColumnDoubt
from audit.workflow import setting_up
from audit.workflow.audit_file import AuditFile
from audit.workflow.contests import parse_limit, pick_contests
from audit.workflow.setting_up import Draft, Request

_SHEETS = (".csv", ".xlsx", ".xls", ".ods", ".zip")
_LISTED = 30


def _files(question: str, earlier: Sequence[Source]) -> Sequence[Source]:
    if earlier and agree(f"Keep {earlier[0].name}{' and the others' * (len(earlier) > 1)}?"):
        return earlier
    return ask_until(question, lambda typed: load_sources([path_of(typed)] if typed else []))


def _settle(request: Request, doubt: ColumnDoubt) -> Request:
    say(f"{doubt.file}: which column is the {doubt.role}?")
    choices = {str(number): choice for number, choice in enumerate(doubt.choices, 1)}
    for number, choice in choices.items():
        say(f"  {number}  {choice}")
    while (answer := ask("Its number")) not in choices:
        say(f"Give a number from 1 to {len(choices)}, or q to leave.")
    return replace(request, columns=[*request.columns, f"{doubt.role}={choices[answer]}"])


def _from_file(request: Request) -> Request:
    while True:
        try:
            reported = setting_up.contests_in(request)
            break
        except ColumnDoubt as doubt:
            request = _settle(request, doubt)

    numbered = {str(number): each.name for number, each in enumerate(reported[:_LISTED], 1)}

    def several(first: str, more: str) -> list[str]:
        def known(typed: str) -> str:
            typed = numbered.get(typed, typed)
            return typed and pick_contests(reported, [typed])[0].name

        names: list[str] = []
        while name := ask_until(more if names else first, known):
            names.append(name)
        return names

    if len(reported) == 1:
        return request
    say(f"The file has {len(reported):,} contests{', among them' * (len(reported) > _LISTED)}:")
    for number, name in numbered.items():
        say(f"  {number:>2}  {name}")
    targets = several("A contest to audit (Enter for all)", "Another (Enter for no more)")
    areas = {each.area for each in reported if each.name in targets}
    observed = []
    if any(each.area in areas and each.name not in targets for each in reported):
        observed = several("A contest to read as well (Enter for none)", "Another (Enter for none)")
    return replace(request, contests=targets, observed=observed)


def _by_hand(request: Request) -> Request:
    if (request.reported or request.winners) and agree("Keep the candidates and their totals?"):
        return request
    contest = ask("The contest's name", "Contest")
    say("Name each candidate or answer. One name alone claims over half of all the ballots.")
    totals: list[str] = []
    while name := ask("Candidate (Enter for no more)" if totals else "Candidate"):
        unknown = "" if totals else " (Enter if not known)"
        votes = ask_until(
            f"Votes reported for {name}{unknown}",
            lambda typed: None if not (typed or totals) else parse_whole(typed, "Votes"),
        )
        if votes is None:
            return replace(request, contests=[contest], winners=[name], reported=[])
        totals.append(f"{name}={votes}")
    return replace(request, contests=[contest], winners=[], reported=totals)


def _rules(request: Request) -> Request:
    names = [*request.contests, *request.observed]
    if request.results and not names:
        names = [each.name for each in setting_up.contests_in(request)]
    plain = "Are all of them won by most votes, with one seat or the seats that the file gives?"
    seats, thresholds = [], []
    for name in [] if request.winners or (len(names) > 1 and agree(plain)) else names:
        if typed := ask(f"{name}: seats to fill (Enter for one, or as the file says)"):
            seats.append(f"{name}={typed}")
        if typed := ask(f"{name}: share needed, as 2/3 or 2/3 for NAME (Enter if most votes win)"):
            thresholds.append(f"{name}={typed}")
    return replace(request, seats=seats, thresholds=thresholds)


def _interview(request: Request) -> Request:
    results = _files("The results file (Enter to type the totals)", request.results)
    if results:
        request = _from_file(
            replace(request, results=results, winners=[], reported=[], contests=[], columns=[])
        )
    else:
        request = _by_hand(replace(request, results=[], observed=[], columns=[]))
    request = _rules(request)
    say("A manifest lists each batch of ballots and how many it holds.")
    manifests = _files("The manifest: a file, folder or zip (Enter if none)", request.manifests)

    def ballots(typed: str) -> str:
        if typed or not (manifests or results):
            parse_whole(typed, "Ballots cast")
        return typed

    def limit(typed: str) -> str:
        parse_limit(typed)
        return typed

    return replace(
        request,
        manifests=manifests,
        ballots=ask_until("Ballots cast (Enter if the files say)", ballots, request.ballots or ""),
        risk_limit=ask_until("Risk limit", limit, request.risk_limit or "5%"),
    )


def _prepare(request: Request) -> Draft:
    while True:
        try:
            return setting_up.prepare(request)
        except ColumnDoubt as doubt:
            request = _settle(request, doubt)


def set_up(path: Path, by: str | None) -> AuditFile:
    say(f"There is no audit in {path} yet, so let us set one up.", bold=True)
    say("Enter takes the answer in [brackets], - clears it, and q leaves.")
    if here := sorted(each.name for each in Path().iterdir() if each.suffix.lower() in _SHEETS):
        say(f"In this folder: {', '.join(here[:_LISTED])}")
    request = Request()
    while True:
        try:
            request = _interview(request)
            draft = _prepare(request)
        except AuditError as error:
            tell(error)
            continue
        say()
        say_set_up(draft.ballot_set)
        if agree("Is all that right? It cannot be changed afterwards."):
            return setting_up.start_audit(path, draft, by)
