"""Evidence changed as a careful forger would change it."""

import io
import json
import zipfile
from contextlib import nullcontext
from functools import partial
from hashlib import sha256

from audit.evidence import format_2
from audit.evidence.encoding import checksums_content, csv_rows
from audit.evidence.exported import Exported
from audit.evidence.published_records import published_records
from audit.evidence.writing import Holdings, write_evidence
from audit.ledger.chain import canonical, from_lines
from audit.ledger.replay import replay
from audit.ledger.state import Audit


def read_folder(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def read_zip(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}


def resummed(files):
    digests = {n: sha256(each).hexdigest() for n, each in files.items() if n != "checksums.txt"}
    return files | {"checksums.txt": checksums_content(digests)}


def events_in(files):
    return [json.loads(line) for line in files["log.jsonl"].splitlines()]


def rechained(files, edit):
    previous, log = "0" * 64, b""
    for number, event in enumerate(edit(events_in(files)), 1):
        line = canonical(event | {"number": number, "previous": previous})
        previous, log = sha256(line).hexdigest(), log + line + b"\n"
    return files | {"log.jsonl": log}


def with_data(number, **data):
    def edit(events):
        events[number - 1]["data"] |= data
        return events

    return edit


def replayed(files):
    audit = Audit()
    replay(audit, from_lines(files["log.jsonl"].splitlines()))
    return audit


def exported(files):
    return Exported({name: partial(io.BytesIO, each) for name, each in files.items()})


def made_to_fit(audit, files):
    """Return the evidence that a forger would make from a changed log."""
    rows = list(csv_rows("batches.csv", io.BytesIO(files["batches.csv"])))
    inputs = {digest: files.get(name, b"") for name, digest in format_2.input_names(audit).items()}
    made = {}
    held = Holdings(
        batches_of=lambda each: [format_2.batch_in(r) for r in rows if r[0] == str(each.number)],
        input_with=inputs.get,
        blob_with={sha256(each).hexdigest(): each for each in files.values()}.get,
        records_of=lambda each: published_records(exported(files), each),
    )
    write_evidence(audit, held, lambda name: nullcontext(made.setdefault(name, io.BytesIO())))
    return {name: content.getvalue() for name, content in made.items()}
