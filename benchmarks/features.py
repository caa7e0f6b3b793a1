"""One whole audit of each kind, small and large, through each interface.

AUDIT_BENCHMARK_FEATURES may name some of the kinds, with commas between them.
"""

import os
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from audit import open_audit
from audit.ledger.sheet_columns import PAPERS
from audit.workflow.audit_file import AuditFile
from benchmarks.elections import CONTEST, Election, Left, Options, Paper
from benchmarks.timing import Bench, Cost, Results, bench
from benchmarks.web import Device


class Feature(NamedTuple):
    grows: str
    small: int  # The large audit has ten times as many.
    election: Callable[[int], Election]


def _party_lists(seats: int) -> Election:
    """Ten parties, each with votes for a whole number of seats and a half."""
    won = [seats * share // 100 for share in (30, 20, 10, 10, 10, 10, 10, 0, 0, 0)]
    options = {"divisors": "dhondt", "seats": seats}
    weights = tuple(each + 0.5 for each in won)
    return Election(left="records", ballots=500_000, weights=weights, options=options)


def _ranked(cards: int, method: str) -> Election:
    weights = tuple(1 / (place + 2) for place in range(10))
    options = {"ranked": "maine", "method": method}
    return Election(left="records", ballots=cards, weights=weights, options=options)


def _seats(winners: int) -> Election:
    weights = (3,) * winners + (1,) * (2 * winners)
    return Election(left="totals", weights=weights, options={"seats": winners, "votes_allowed": 1})


def _parliament(seats: int, left: Left, **options: object) -> Election:
    weights = (35, 35, 13, 9, 5, 2, 1)
    return Election(left=left, areas=seats, area_seats=True, weights=weights, options=options)


FEATURES = {
    "totals": Feature("ballots", 500_000, lambda n: Election(left="totals", ballots=n)),
    "bundles": Feature("ballots", 500_000, lambda n: Election(left="bundles", ballots=n)),
    "records": Feature("cards", 200_000, lambda n: Election(left="records", ballots=n)),
    "pools": Feature("cards", 200_000, lambda n: Election(left="pools", ballots=n)),
    "batch totals": Feature("ballots", 500_000, lambda n: Election(left="batch totals", ballots=n)),
    "runoff": Feature(
        "cards", 100_000, lambda n: Election(left="records", ballots=n, options={"runoff": CONTEST})
    ),
    "party lists": Feature("seats", 10, _party_lists),
    "ranked": Feature("cards", 100_000, lambda n: _ranked(n, "weighted")),
    "ranked poll": Feature("cards", 100_000, lambda n: _ranked(n, "beta-binomial")),
    "several seats": Feature("seats", 2, _seats),
    "counties": Feature("areas", 30, lambda n: Election(left="records", ballots=5_000, areas=n)),
    "every seat": Feature("seats", 65, lambda n: _parliament(n, "bundles")),
    "majority": Feature("seats", 65, lambda n: _parliament(n, "bundles", majority="List 1")),
    "majority poll": Feature("seats", 65, lambda n: _parliament(n, "totals", majority="List 1")),
}
_AFTER_THE_ROUND = ("status", "report", "export out", "verify out")
_TYPED_BALLOTS = 200
_COPIES = ("prompt.db", "browser.db")  # Of the audit, before its round is read.
_FROM_PYTHON = """
import audit
whole = audit.create_audit("python.db", **{options!r})
whole.plan()
whole.draw_all()
whole.draw_all(seed={seed!r})
whole.record_file("pull.csv")
whole.status()
whole.report("python.html")
whole.export("python")
audit.verify("python")
"""


def _as_words(options: Options) -> str:
    words = []
    for name, value in options.items():
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return shlex.join(words)


def _as_typed(reading: Options) -> str:
    lines = list(reading.values())
    if PAPERS in reading:  # A batch has no write-ins and none undecided, and is typed twice.
        *votes, blank, papers = lines
        lines = ["", *[*votes, 0, blank, 0, papers] * 2]
    return "".join(f"{line}\n" for line in lines)


def _one_part(at: Bench, election: Election) -> tuple[str, str]:
    """Return the option and the web address of the only set, or of the first seat that is drawn."""
    if not election.area_seats:
        return "--set 1", "/sets/1"
    audit = AuditFile(at.folder / "audit.db").current()
    name = next(each.name for each in audit.sets if each.rounds)
    return f"--area '{name}'", f"/areas/{audit.areas[name].number}"


def _in_the_browser(home: str, pull_list: Path, link: str) -> None:
    """Upload one filled-in list, and look at the result."""
    admin = Device(link)
    admin.upload(f"{home}/pull-list", pull_list.read_bytes())
    for url in (home, "/audit", "/log", "/report", "/evidence.zip"):
        admin.send("GET", url)


def _whole_audit(at: Bench, election: Election) -> Iterator[tuple[str, Cost]]:
    paper, seed = Paper(at, election), at.seed()
    options = paper.write_files()
    yield "init", at.time(f"init {_as_words(options)}")
    yield "plan", at.time("plan")
    yield "draw", at.time("draw --all")
    every = "--all" if election.area_seats else ""
    yield "draw --seed", at.time(f"draw {every} --seed {seed} --output pull.csv")
    part, home = _one_part(at, election)
    at.do(f"draw {part} --output part.csv")
    paper.fill_in(at.folder / "pull.csv")
    readings = paper.fill_in(at.folder / "part.csv")
    drawn = len(open_audit(at.folder / "audit.db").log())
    for name in _COPIES:
        shutil.copy(at.folder / "audit.db", at.folder / name)
    yield "record --file", at.time("record --file pull.csv")
    for line in _AFTER_THE_ROUND:
        yield line.split()[0], at.time(line)

    typed = "".join(map(_as_typed, readings[:_TYPED_BALLOTS]))
    yield "the prompt", at.time(f"--db prompt.db session {part}", typed=typed)
    visit = partial(_in_the_browser, home, at.folder / "part.csv")
    yield "the browser", at.time_server("browser.db", visit)
    for name in _COPIES:
        if len(open_audit(at.folder / name).log()) <= drawn:
            raise RuntimeError(f"No reading was saved in {name}.")
    program = _FROM_PYTHON.format(options=options, seed=seed)
    yield "Python, all of it", at.time_program([sys.executable, "-c", program])


def costs_of(election: Election) -> dict[str, Cost]:
    with bench(quick=True) as at:
        return dict(_whole_audit(at, election))


def run(quick: bool) -> Results:
    chosen = os.environ.get("AUDIT_BENCHMARK_FEATURES")
    for name in chosen.split(",") if chosen else FEATURES:
        grows, amount, election = FEATURES[name]
        small = costs_of(election(amount))
        large = small if quick else costs_of(election(10 * amount))
        for step, cost in small.items():
            label = f"{name}, {amount:,} {grows}: {step}"
            yield label, str(cost) if quick else f"{cost}  {large[step].grown_from(cost)}"
