"""Evidence changed as a careful forger would change it."""

import json
import zipfile
from hashlib import sha256

from audit.evidence.encoding import checksums_content
from audit.ledger.chain import canonical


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
