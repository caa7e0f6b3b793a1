"""The files of the public evidence. docs/evidence-format.md describes each."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256

from audit.contests.marks import MISSING, show_marks
from audit.findings.figures import Figures, all_figures
from audit.ledger.chain import START, Data, fingerprint, line_of
from audit.ledger.pulling import DRAW, EXPORTED, Pulls
from audit.ledger.redrawing import Batches
from audit.ledger.state import Audit, BallotSet
from audit.reports.sheets import as_csv, place_cells, place_header
from audit.reports.summary import set_summary, verdict_summary
from audit.version import VERSION

FORMAT = 1
LOG, SUMMARY, BATCHES, CHECKSUMS = "log.jsonl", "summary.json", "batches.csv", "checksums.txt"
REPORT, GUIDE = "report.html", "how-to-check.html"


def input_names(audit: Audit) -> dict[str, str]:
    """Return the SHA-256 of each input, by a name that is safe on any file system."""
    return {
        f"inputs/{ballot_set.number}-{i}-{_plain(each['name'])}": each["sha256"]
        for ballot_set in audit.sets
        for i, each in enumerate(ballot_set.inputs, 1)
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


def summary(audit: Audit, figures: Sequence[Figures]) -> Data:
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": audit.name,
        "entries": len(audit.events),
        "head": audit.head,
        "fingerprint": fingerprint(audit.head),
        "sets": [set_summary(each) for each in audit.sets],
        "contests": [verdict_summary(each) for each in figures],
    }


def as_json(value: Data) -> bytes:
    return json.dumps(value, indent=2).encode() + b"\n"


def checksums(files: Mapping[str, bytes]) -> bytes:
    lines = (f"{sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    return "".join(lines).encode()


def evidence_files(
    audit: Audit, pulls: Pulls, batches: Batches, inputs: Mapping[str, bytes]
) -> dict[str, bytes]:
    from audit.reports.pages import render  # Verifying does without the templates.
    from audit.reports.report import render_report

    before = [START, *(event.hash for event in audit.events)]
    log = (line_of(*event[:5], before[i]) + b"\n" for i, event in enumerate(audit.events))
    files = {
        LOG: b"".join(log),
        SUMMARY: as_json(summary(audit, all_figures(audit))),
        **tables(audit, pulls, batches),
        **{name: inputs[digest] for name, digest in input_names(audit).items()},
        REPORT: render_report(audit, pulls).encode(),
        GUIDE: render("observers.html", audit=audit).encode(),
    }
    return files | {CHECKSUMS: checksums(files)}
