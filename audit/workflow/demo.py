"""A whole audit of a real reported result, on simulated ballots: by polling, and by bundles."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from audit.contests.marks import BLANK, Marks
from audit.errors import AuditError
from audit.findings.figures import all_figures
from audit.ledger.rules.drawing import SEED_DIGITS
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
_IN_A_BOX = 25  # Bundles.
BY = "Demonstration"


def new_folder(parent: Path, name: str) -> Path:
    for number in count(1):
        folder = parent / (name if number == 1 else f"{name}-{number}")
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
    rows = (f"Box {i // _IN_A_BOX + 1},{i + 1},{size}\n" for i, size in enumerate(sizes))
    return ("Container,Bundle,Number of Ballots\n" + "".join(rows)).encode()


def _papers(file: AuditFile) -> list[Marks]:
    """As after a real count, each candidate's papers lie together."""
    (contest,) = file.current().sets[0].contests.values()
    population = sorted(reported_population(contest).items(), key=lambda item: -item[1])
    return [tuple(votes) or (BLANK,) for votes, ballots in population for _ in range(ballots)]


def _sorted_manifest(papers: Sequence[Marks]) -> bytes:
    """Return a manifest that says whose papers each bundle holds."""
    bundles = [
        (name, min(_BUNDLE, total - start))
        for (name,), total in Counter(papers).items()
        for start in range(0, total, _BUNDLE)
    ]
    rows = (
        f"Box {i // _IN_A_BOX + 1},{i + 1},{name},{size}\n"
        for i, (name, size) in enumerate(bundles)
    )
    return ("Container,Bundle,Candidate,Number of Ballots\n" + "".join(rows)).encode()


def _start(folder: Path, manifest: bytes, *, is_sorted: bool) -> AuditFile:
    request = setting_up.Request(
        files=setting_up.InputFiles(
            results=[Source("results.csv", _RESULTS)],
            manifests=[Source("bundles.csv", manifest)],
        ),
        paper=PaperFacts(ballots=_BALLOTS, is_sorted=is_sorted),
        titles=Titles(audit="Aldershot 2024 (simulated ballots)", simulated=True, credit=CREDIT),
    )
    return setting_up.start_audit(folder / "audit.db", setting_up.prepare(request), BY)


def set_up_polling(parent: Path) -> AuditFile:
    return _start(new_folder(parent, "audit-demo"), _manifest(), is_sorted=False)


def set_up_sorted(polling: AuditFile) -> AuditFile:
    """Set up a comparison of the same papers with their bundles, in a folder of its own."""
    beside = polling.path.with_name("sorted-bundles")
    folder = new_folder(beside.parent, beside.name)
    return _start(folder, _sorted_manifest(_papers(polling)), is_sorted=True)


def play_rounds(file: AuditFile) -> Iterator[drawing.Drawn]:
    """Audit to the end, yielding each round as it closes, then write the report and evidence."""
    ballot_set, papers = file.current().sets[0], _papers(file)
    (contest,) = ballot_set.contests
    dice = random.Random(1)
    # Polling starts with a small round, so that its report has a second to show.
    chance = None if ballot_set.compares else 0.5
    while all_figures(file.current())[0].verdict == "continue":
        number = drawing.draw(file, chance=chance, by=BY).round.number
        output = file.path.with_name(f"round-{number}-papers.html")
        drawn = drawing.draw(file, seed=roll(dice), boards=2, output=output, by=BY)
        with file.writing(BY) as writer:
            for pull in drawn.pulls:
                log_ballot(writer, drawn.ballot_set, pull.draw, {contest: papers[pull.number - 1]})
        yield drawn
        chance = None
    publish(file)


def roll(dice: random.Random) -> str:
    return "".join(dice.choices("0123456789", k=SEED_DIGITS))


def publish(file: AuditFile) -> None:
    publishing.write_report(file, file.path.with_name("report.html"))
    publishing.export(file, file.path.with_name("evidence"))
