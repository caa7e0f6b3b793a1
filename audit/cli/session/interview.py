"""Setting up an audit by asking for what it needs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from audit.advice import Field
from audit.cli.common import say
from audit.cli.session.answering import cured, given, settled
from audit.cli.session.count_left import ask_what_is_left, with_nothing_left
from audit.cli.session.terminal import agree, ask, ask_until, path_of
from audit.cli.understood import say_draft
from audit.contests.contest import UNNAMED
from audit.errors import AuditError
from audit.numerals import show_limit
from audit.readers.amounts import parse_whole
from audit.readers.results import Answers, ReportedContest
from audit.readers.sources import Source, load_sources
from audit.workflow.audit_file import AuditFile
from audit.workflow.locations import Location
from audit.workflow.setting_up import Request, answered, contests_in, prepare, start_audit
from audit.workflow.setting_up.choosing import pick_contests
from audit.workflow.setting_up.comparing.matching import which_rules
from audit.workflow.setting_up.options import without
from audit.workflow.setting_up.request import ContestChoice

_SHEETS = (".csv", ".xlsx", ".xls", ".ods", ".zip")
_LISTED = 30
_COUNT_KEY, _MAJORITY_KEY = "c", "m"
_OTHER_RULES = {"runoff": Field.RUNOFF, "ranked": Field.RANKED, "lists": Field.DIVISORS}
_KINDS = (*_OTHER_RULES.values(), Field.MINIMUM)


def _files(question: str, earlier: Sequence[Source]) -> Sequence[Source]:
    if earlier:
        others = " and the others" if len(earlier) > 1 else ""
        if agree(f"Keep {earlier[0].name}{others}?"):
            return earlier
    return ask_until(question, lambda typed: load_sources([path_of(typed)] if typed else []))


def _pick(
    reported: Sequence[ReportedContest], first: str, more: str, *, may_be_seats: bool = False
) -> list[str]:
    numbered = {str(number): each.name for number, each in enumerate(reported[:_LISTED], 1)}

    def known(typed: str) -> str:
        if may_be_seats and not names and typed.lower() == _MAJORITY_KEY:
            return _MAJORITY_KEY
        typed = numbered.get(typed, typed)
        return typed and pick_contests(reported, [typed])[0].name

    names: list[str] = []
    while name := ask_until(more if names else first, known):
        if may_be_seats and name == _MAJORITY_KEY:
            return [name]
        names.append(name)
    return names


def _contests_to_pick(request: Request) -> Sequence[ReportedContest]:
    """Return the contests, once it is known whether they are primaries, which renames them."""
    reported = contests_in(request)
    for each in reported:
        if each.refusal and Field.PRIMARY("yes") in each.refusal.cure.parts:
            raise each.refusal
    return reported


def _majority(request: Request) -> Request:
    question = "The party, by its name or abbreviation"
    while party := ask(question):
        request = answered(request, Field.MAJORITY(party))
        question = "Another party of a coalition (Enter for no more)"
    request = given(request, Field.TOTAL_SEATS, "How many seats the whole parliament has")
    return given(request, Field.NEEDED, "The seats needed (Enter for more than half)")


def _from_file(request: Request) -> Request:
    request, reported = settled(request, _contests_to_pick)
    if len(reported) == 1:
        return request
    among = ", among them" if len(reported) > _LISTED else ""
    say(f"The file has {len(reported):,} contests{among}:")
    for number, each in enumerate(reported[:_LISTED], 1):
        say(f"  {number:>2}  {each.name}")
    if are_seats := any(each.party for each in reported[0].candidates) and reported[0].area:
        say(f"To audit only whether a party won most of these seats, type {_MAJORITY_KEY}.")
    first = "A contest to audit (Enter for all)"
    targets = _pick(reported, first, "Another (Enter for no more)", may_be_seats=bool(are_seats))
    if targets == [_MAJORITY_KEY]:
        return _majority(request)
    areas = {each.area for each in reported if each.name in targets}
    observed = []
    if any(each.area in areas and each.name not in targets for each in reported):
        first = (
            "A contest to read on the same ballots, without waiting to confirm it (Enter for none)"
        )
        observed = _pick(reported, first, "Another (Enter for none)")
    return answered(request, *map(Field.CONTEST, targets), *map(Field.OBSERVE, observed))


def _by_hand(request: Request) -> Request:
    choice = request.contests
    if (choice.totals or choice.winners) and agree("Keep the candidates and their totals?"):
        return request
    choice = ContestChoice(targets=(ask("The contest's name, such as Mayor") or UNNAMED,))
    say(
        "Name each candidate, or each answer to the question. If you give only one name, the "
        "audit checks that it has more than half of all the ballots."
    )
    totals: list[tuple[str, int]] = []
    while name := ask("Candidate (Enter for no more)" if totals else "Candidate"):
        unknown = "" if totals else " (Enter if not known)"
        votes = ask_until(
            f"Votes reported for {name}{unknown}",
            lambda typed: None if not (typed or totals) else parse_whole(typed, "Votes"),
        )
        if votes is None:
            return replace(request, contests=replace(choice, winners=(name,)))
        totals.append((name, votes))
    return replace(request, contests=replace(choice, totals=tuple(totals)))


def _rules(request: Request) -> Request:
    request = without(request, Field.SEATS, Field.THRESHOLD, *_KINDS)
    names = [*request.contests.targets, *request.contests.observed]
    names = names or [each.name for each in contests_in(request)]
    plain = "Are all of them won by most votes, with one seat or the seats that the file gives?"
    if request.contests.winners or (len(names) > 1 and agree(plain)):
        return request
    say("Most contests are won by the most votes. For those, press Enter at each question.")
    say("Otherwise, when you are asked for the share needed, type one of these:")
    say("  - a share, such as 2/3 or 2/3 for NAME, if a proposal needs more than that to pass")
    say("  - runoff, if the top two go on when nobody has a majority")
    say("  - ranked, if voters rank the candidates")
    say("  - lists, if parties share the seats")
    for name in names:
        request = _rule(
            request, name, Field.SEATS, "seats to fill (Enter for one, or as the file says)"
        )
        share = "share needed (Enter if most votes win)"
        request = _rule(request, name, Field.THRESHOLD, share)
    return request


def _rule(request: Request, contest: str, field: Field, question: str) -> Request:
    def use(typed: str) -> Request:
        if field is Field.THRESHOLD and typed.lower() in _OTHER_RULES:
            return _other_rule(request, contest, _OTHER_RULES[typed.lower()])
        return answered(request, field(f"{contest}={typed}")) if typed else request

    return ask_until(f"{'This contest' if contest == UNNAMED else contest}: {question}", use)


def _other_rule(request: Request, contest: str, kind: Field) -> Request:
    if kind is Field.RUNOFF:
        return answered(request, kind(f"{contest}=yes"))
    if kind is Field.RANKED:
        return cured(request, which_rules(contest)) or request
    divisors = ask("The divisors: dhondt, sainte-lague or sainte-lague:1.4")
    request = answered(request, kind(f"{contest}={divisors}"))
    return _rule(request, contest, Field.MINIMUM, "share that a party needs (Enter for none)")


def _paper(request: Request) -> Request:
    say("A manifest lists each batch of ballots and how many it holds.")
    question = "The manifest: a file, folder or zip (Enter if none)"
    files = replace(request.files, manifests=_files(question, request.files.manifests))
    earlier = str(request.paper.ballots or "")
    fields = (Field.BALLOTS, Field.CARDS_CAST, Field.CARDS_PER_BALLOT, Field.WIDER_MANIFEST)
    request = without(replace(request, files=files), *fields)

    if request.contests.majority:  # Each seat has its own count of ballots.
        return request
    may_skip = files.manifests or files.results

    def ballots(typed: str) -> Request:
        return request if may_skip and not typed else answered(request, Field.BALLOTS(typed))

    hint = " (Enter if the files say)" if may_skip else ""
    return ask_until(f"Ballots cast{hint}", ballots, earlier)


def _reported(request: Request) -> Request:
    """Ask for the results, or for the records or batch totals that give them."""
    if request.files.results and agree(f"Keep {request.files.results[0].name}?"):
        return request

    def use(typed: str) -> Request:
        is_count = typed.lower() == _COUNT_KEY
        results = load_sources([path_of(typed)] if typed and not is_count else [])
        chosen = replace(request, files=replace(request.files, results=results))
        return ask_what_is_left(chosen, has_results=False) if is_count else chosen

    say(
        "First, the reported result. If you have no file of results, but you have the scanners' "
        f"record of each ballot or the totals of each batch, type {_COUNT_KEY}."
    )
    return ask_until("The results file (Enter to type the totals)", use)


def _last_word(request: Request) -> str:
    """Return y to save, n to start again, or the key for comparing."""
    has_count = request.has_count_files or request.paper.is_sorted
    keys = ("y", "n") if has_count else ("y", "n", _COUNT_KEY)
    if not has_count:
        say(
            "The audit may need far fewer ballots if it can compare them with the count. For "
            "that you need bundles sorted by candidate, the scanners' records, or the totals of "
            f"each batch. If you have one of those, type {_COUNT_KEY}."
        )
    question = f"Is all that right? It cannot be changed afterwards. ({'/'.join(keys)})"
    while (answer := ask(question).lower()) not in (*keys, "yes", "no"):
        say("Answer y or n, or q to leave.")
    return answer[0]


def _interview(request: Request) -> Request:
    request = _reported(replace(with_nothing_left(request), answers=Answers()))
    if request.files.results or request.has_count_files:
        request = _from_file(replace(request, contests=ContestChoice()))
    else:
        request = _by_hand(request)
    request = _paper(_rules(request))
    limit = request.terms.risk_limit
    say("The risk limit is the largest chance that you accept of confirming a wrong outcome.")
    return given(
        request, Field.RISK_LIMIT, "Risk limit", show_limit(float(limit)) if limit else "5%"
    )


def set_up(path: Location, by: str | None) -> AuditFile:
    say(f"There is no audit in {path} yet, so let us set one up.", bold=True)
    say("Press Enter to take an answer shown in [brackets]. Type - to clear it, or q to leave.")
    if here := sorted(each.name for each in Path().iterdir() if each.suffix.lower() in _SHEETS):
        say(f"In this folder: {', '.join(here[:_LISTED])}")
    request, mended = Request(), None
    while True:
        try:
            request = mended or _interview(request)
            draft = prepare(request)
        except AuditError as error:
            mended = cured(request, error)
            continue
        say()
        say_draft(draft)
        answer = _last_word(request)
        if answer == "y":
            return start_audit(path, draft, by)
        mended = ask_what_is_left(request, has_results=True) if answer == _COUNT_KEY else None
