"""Small made-up exports."""

import json
import zipfile

import pytest

from audit.contests.marks import show_marks
from audit.errors import AuditError
from audit.readers.records import read_records

DOMINION_HEAD = """\
General,5.10,,,,,,,,,
,,,,,Mayor (Vote For=1),Mayor (Vote For=1),Mayor (Vote For=1),\
Council (Vote For=2),Council (Vote For=2),Council (Vote For=2)
,,,,,Ash,Birch,Write-in,Cedar,Elm,Fir
CvrNumber,TabulatorNum,BatchId,RecordId,ImprintedId,DEM,REP,,,,
"""
DOMINION = (
    DOMINION_HEAD
    + """\
1,1,1,7,1-1-7,1,0,0,1,1,0
2,1,1,2,1-1-2,0,1,0,,,
3,2,1,1,2-1-1,1,1,0,0,0,1
4,1,1,40,1-1-40,0,0,0,1,1,1
5,2,1,2,2-1-2,0,0,1,0,0,0
"""
)
PLAIN = """\
Tabulator,Batch Name,Ballot Number,Imprinted ID,Mayor,Council
A,Box 1,1,A-1,ash,Cedar + Elm
A,Box 1,3,A-3,Birch,absent
B,Box 1,1,,no-mark,Fir
"""


class Exports:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    def zip(self, name, members):
        path = self.folder / name
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, content in members.items():
                archive.writestr(member, as_bytes(content))
        return path

    def read(self, content, name="cvr.csv", **options):
        """Read one file, or a zip of several."""
        is_several = isinstance(content, dict) and name == "cvr.csv"
        path = self.zip("cvr.zip", content) if is_several else self.write(name, content)
        return read_records([path], **options)

    def refusal(self, content, name="cvr.csv"):
        with pytest.raises(AuditError) as refused:
            self.read(content, name)
        return str(refused.value)


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def by_card(contest):
    return [show_marks(contest.marks[code]).replace(" + ", "+") for code in contest.codes]


def places(records):
    batches = [records.batches[code] for code in records.batch_codes]
    return [
        (batch.tabulator, batch.name, position, records.imprinted[card].as_py())
        for card, (batch, position) in enumerate(zip(batches, records.positions, strict=True))
    ]
