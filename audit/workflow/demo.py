"""A whole audit of a real reported result, on simulated ballots."""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from audit.contests.marks import BLANK
from audit.errors import AuditError
from audit.findings.figures import all_figures
from audit.readers.sources import Source
from audit.stats.population import reported_population
from audit.workflow import drawing, publishing, setting_up
from audit.workflow.audit_file import AuditFile
from audit.workflow.recording import log_ballot
from audit.workflow.setting_up.request import PaperFacts, Titles

CREDIT = "Aldershot, UK general election 2024. Results: House of Commons Library."
_RESULTS = b"""Constituency,Candidate,Party,Votes
Aldershot,Alex Baker,Labour,19764
Aldershot,Leo Docherty,Conservative,14081
Aldershot,Trevor Lloyd-Jones,Reform UK,8210
Aldershot,Paul Harris,Liberal Democrat,4052
Aldershot,Ed Neville,Green,2155
Aldershot,Steve James-Bailey,Hampshire Independents,282
"""
_BALLOTS = 48_723  # 48,544 valid and 179 rejected.
_BUNDLE = 100
_BY = "Demonstration"


def _new_folder(parent: Path) -> Path:
    for number in count(1):
        folder = parent / ("audit-demo" if number == 1 else f"audit-demo-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        except OSError as error:
            raise AuditError(
                f"{folder} could not be made: {error.strerror}.", "Run this in another folder."
            ) from error
        break
    return folder


def _manifest() -> bytes:
    sizes = (min(_BUNDLE, _BALLOTS - start) for start in range(0, _BALLOTS, _BUNDLE))
    rows = (f"Box {i // 25 + 1},{i + 1},{size}\n" for i, size in enumerate(sizes))
    return ("Container,Bundle,Number of Ballots\n" + "".join(rows)).encode()


def set_up_demo(parent: Path) -> AuditFile:
    request = setting_up.Request(
        files=setting_up.InputFiles(
            results=[Source("results.csv", _RESULTS)],
            manifests=[Source("bundles.csv", _manifest())],
        ),
        paper=PaperFacts(ballots=_BALLOTS),
        titles=Titles(audit="Aldershot 2024 (simulated ballots)", simulated=True, credit=CREDIT),
    )
    draft = setting_up.prepare(request)
    return setting_up.start_audit(_new_folder(parent) / "audit.db", draft, _BY)


def play_rounds(file: AuditFile) -> Iterator[drawing.Drawn]:
    """Audit to the end, yielding each round as it closes, then write the report and evidence."""
    (figures,) = all_figures(file.current())
    contest = figures.contest
    # As after a real count, each candidate's papers lie together in their own bundles.
    population = sorted(reported_population(contest).items(), key=lambda item: -item[1])
    papers = [tuple(votes) or (BLANK,) for votes, ballots in population for _ in range(ballots)]
    dice = random.Random(1)
    chance = 0.5  # A small first round, so that the report has a second to show.
    while all_figures(file.current())[0].verdict == "continue":
        number = drawing.draw(file, chance=chance, by=_BY).round.number
        seed = "".join(dice.choices("0123456789", k=20))
        output = file.path.with_name(f"round-{number}-papers.html")
        drawn = drawing.draw(file, seed=seed, boards=2, output=output, by=_BY)
        with file.writing(_BY) as writer:
            for pull in drawn.pulls:
                marks = {contest.name: papers[pull.number - 1]}
                log_ballot(writer, drawn.ballot_set, pull.draw, marks)
        yield drawn
        chance = 0.9
    publishing.write_report(file, file.path.with_name("report.html"))
    publishing.export(file, file.path.with_name("evidence"))
