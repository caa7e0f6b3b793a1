"""The files of the public evidence. docs/evidence-format.md describes each."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256

from audit.contests.marks import MISSING, show_marks
from audit.evidence.redrawing import Batches
from audit.findings.figures import Figures, all_figures
from audit.findings.format_1 import format_1_verdict
from audit.ledger.chain import fingerprint, lines_of
from audit.ledger.events import FORMAT
from audit.ledger.pulling import DRAW, EXPORTED, Pulls
from audit.ledger.state import Audit, BallotSet
from audit.reports.json_objects import Json
from audit.reports.sheets import as_csv, place_cells, place_header
from audit.reports.summary import set_summary, verdict_summary
from audit.version import VERSION

LOG, SUMMARY, BATCHES, CHECKSUMS = "log.jsonl", "summary.json", "batches.csv", "checksums.txt"
REPORT, GUIDE = "report.html", "how-to-check.html"


def input_names(audit: Audit) -> dict[str, str]:
    """Return the SHA-256 of each input, by a name that is safe on any file system."""
    return {
        f"inputs/{ballot_set.number}-{i}-{_plain(each.name)}": each.sha256
        for ballot_set in audit.sets
        for i, each in enumerate(ballot_set.set_up.inputs, 1)
    }


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9.-]+", "_", name)[-80:].rstrip(".")


def _draws(ballot_set: BallotSet, pulls: Pulls) -> bytes:
    """Return a set's pull lists, filled in, so that `record --file` can read them back."""
    names, shown = list(ballot_set.contests), cache(show_marks)
    place = place_cells(ballot_set)

    def rows() -> Iterator[list[object]]:
        for each in ballot_set.rounds:
            for pull in pulls[ballot_set.number, each.number]:
                row, entries = (
                    [pull.draw, each.number, pull.number, *place(pull)],
                    each.ballots.get(pull.draw, {}),
                )
                for name in names:
                    if name in entries:
                        row.append(shown(entries[name].marks[name]))
                    else:
                        row.append("" if pull.board or name not in each.counts else MISSING)
                yield row

    return as_csv([DRAW, *EXPORTED, *place_header(ballot_set), *names], rows())


def tables(audit: Audit, pulls: Pulls, batches: Batches) -> dict[str, bytes]:
    rounds = [(each, read) for each in audit.sets for read in each.rounds]
    return {
        BATCHES: as_csv(
            ["Set", "Manifest", "Container", "Location", "Tabulator", "Batch Name", "Ballots"],
            ([number, *batch] for number, listed in batches.items() for batch in listed),
        ),
        "rounds.csv": as_csv(
            ["Set", "Round", "Size", "Committed", "Seed", "Opened", "Closed"],
            (
                # The apostrophe keeps a spreadsheet from rounding the seed to 15 digits.
                [
                    s.number,
                    r.number,
                    r.size,
                    "yes" if r.committed else "no",
                    r.seed and f"'{r.seed}",
                    r.opening.at,
                    r.closed_at,
                ]
                for s, r in rounds
            ),
        ),
        **{f"draws-{each.number}.csv": _draws(each, pulls) for each in audit.sets},
        "readings.csv": as_csv(
            ["Set", "Round", "Contest", "Marks", "Ballots"],
            (
                [s.number, r.number, name, show_marks(marks), count]
                for s, r in rounds
                for name in r.contests
                for marks, count in sorted(r.readings(name).items())
            ),
        ),
    }


def summary(audit: Audit, figures: Sequence[Figures], format: int = FORMAT) -> Json:
    contests = [verdict_summary(each) for each in figures]
    if format == 1:
        for contest, then in zip(contests, map(format_1_verdict, figures), strict=True):
            contest |= {
                "sampled": then.sampled,
                "verdict": then.verdict,
                "risk": then.risk,
                "risk_by_round": then.by_round,
            }
    return {
        "format": format,
        "version": VERSION,
        "name": audit.name,
        "entries": len(audit.events),
        "head": audit.head,
        "fingerprint": fingerprint(audit.head),
        "sets": [set_summary(each) for each in audit.sets],
        "contests": contests,
    }


def as_json(value: Json) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"


def checksums(files: Mapping[str, bytes]) -> bytes:
    lines = (f"{sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return "".join(lines).encode()


def evidence_files(
    audit: Audit, pulls: Pulls, batches: Batches, inputs: Mapping[str, bytes]
) -> dict[str, bytes]:
    from audit.reports.pages import render  # Verifying does without the templates.
    from audit.reports.report import render_report

    log = (line + b"\n" for line in lines_of(audit.events))
    files = {
        LOG: b"".join(log),
        SUMMARY: as_json(summary(audit, all_figures(audit))),
        **tables(audit, pulls, batches),
        **{name: inputs[digest] for name, digest in input_names(audit).items()},
        REPORT: render_report(audit, pulls).encode(),
        GUIDE: render("observers.html", audit=audit).encode(),
    }
    return files | {CHECKSUMS: checksums(files)}
