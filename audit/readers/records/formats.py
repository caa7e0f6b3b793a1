"""Telling the formats apart, and gathering the files that make up each export."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Protocol

from audit.advice import Field
from audit.errors import AuditError
from audit.readers.records import (
    clear_ballot,
    dominion_csv,
    dominion_json,
    ess_ballots,
    hart,
    plain,
    rank_columns,
)
from audit.readers.records.drafts import ContestSoFar
from audit.readers.records.ess import EssCsv
from audit.readers.records.export import Export
from audit.readers.records.files import InputFile
from audit.readers.records.nist import NistReport
from audit.readers.records.published import PublishedRankings, ranking_format
from audit.readers.records.sheets import Heading, RecordSheet

# Exports come with pictures of the ballots, signatures and notes, none of which holds records.
_NO_RECORDS = re.compile(r".*\.(png|jpe?g|tiff?|bmp|gif|pdf|sig|sig\.xml|md)|readme.*", re.I)
_WORKBOOK = re.compile(r".*\.(xls[xmb]?|ods)", re.I)
_START = 4096  # Bytes: enough to find an XML file's first element.
_HART = re.compile(rb"<(\w+:)?Cvr[\s>]")
_NIST = re.compile(rb"<(\w+:)?CastVoteRecordReport[\s>]")
_NIST_JSON = re.compile(rb'\W*\{.*"(CVR|CVR\.\w+)"', re.S)


class VendorReader(Protocol):
    """Reads one export."""

    @property
    def format_name(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def files(self) -> Sequence[InputFile]:
        """The files that hold its cards."""

    def contests(self) -> list[ContestSoFar]:
        """Return the contests, reading as little as the format allows."""

    def read(self, export: Export) -> None: ...


def find_readers(files: Sequence[InputFile]) -> list[VendorReader]:
    """Return a reader for each export, in the order of the files."""
    sorter = _Sorter()
    for file in files:
        sorter.add(file)
    readers = sorter.readers()
    if not readers:
        raise AuditError(
            f"No cast vote records are among these files, such as {files[0].name}.",
            "Give the whole export: its zip, or its folder.",
        )
    order = {file.name: index for index, file in enumerate(files)}
    return sorted(readers, key=lambda reader: order[reader.files[0].name])


class _Sorter:
    """Files that belong together are in one folder or zip, so most are kept by that."""

    def __init__(self) -> None:
        self._readers: list[VendorReader] = []
        self._side_files: dict[str, list[InputFile]] = defaultdict(list)
        self._sessions: dict[str, list[InputFile]] = defaultdict(list)
        self._ballots_files: dict[str, list[tuple[RecordSheet, Heading]]] = defaultdict(list)
        self._hart_cards: dict[str, list[InputFile]] = defaultdict(list)
        self._hart_scans: list[tuple[RecordSheet, Heading]] = []

    def add(self, file: InputFile) -> None:
        name = file.base_name
        if _NO_RECORDS.fullmatch(name):
            return
        if dominion_json.SIDE_FILES.fullmatch(name) or clear_ballot.SIDE_FILES.fullmatch(name):
            self._side_files[file.folder].append(file)
            return
        if _WORKBOOK.fullmatch(name):
            raise AuditError(
                f"{file.name} is a workbook, and records are read from CSV.",
                "Export the records as CSV, or save the sheet as CSV.",
            )
        start = file.start(_START)
        if dominion_json.SESSIONS.fullmatch(name) and not _NIST_JSON.match(start):
            self._sessions[file.folder].append(file)
        elif _HART.search(start):
            self._hart_cards[_hart_export(file)].append(file)
        elif _NIST.search(start):
            self._readers.append(NistReport(file, is_xml=True))
        elif _NIST_JSON.match(start):
            self._readers.append(NistReport(file, is_xml=False))
        elif layout := ranking_format(file):
            self._readers.append(PublishedRankings(file, layout))
        elif name.lower().endswith((".xml", ".json")):
            raise _unknown(file)
        else:
            self._add_sheet(RecordSheet(file))

    def readers(self) -> list[VendorReader]:
        readers = list(self._readers)
        for folder, files in self._sessions.items():
            readers.append(dominion_json.DominionJson(files, self._side_files[folder]))
        scans = hart.read_scans(self._hart_scans)
        for name, files in self._hart_cards.items():
            # A county with several tabulators makes a zip for each, and names it after that.
            is_tabulator = len(self._hart_cards) > 1 and name.lower().endswith(".zip")
            tabulator = PurePosixPath(name).stem if is_tabulator else ""
            readers.append(hart.HartXml(name, files, scans, tabulator))
        return readers

    def _add_sheet(self, sheet: RecordSheet) -> None:
        # Side files that sort after this one are added to these same lists before it is read.
        side_files = self._side_files[sheet.file.folder]
        ballots_files = self._ballots_files[sheet.file.folder]
        if dominion_csv.fits(sheet):
            self._readers.append(dominion_csv.DominionCsv(sheet))
        elif heading := sheet.heading(*plain.HEADINGS):
            self._readers.append(plain.PlainCsv(sheet, heading))
        elif heading := clear_ballot.heading_in(sheet):
            self._readers.append(clear_ballot.ClearBallotCsv(sheet, heading, side_files))
        elif heading := sheet.heading(*hart.SCAN_HEADINGS):
            self._hart_scans.append((sheet, heading))
        elif heading := sheet.heading(ess_ballots.RECORD):
            if ess_ballots.is_ballots_file(sheet, heading):
                ballots_files.append((sheet, heading))
            else:
                self._readers.append(EssCsv(sheet, heading, ballots_files))
        elif heading := rank_columns.heading_in(sheet):
            self._readers.append(rank_columns.RankColumns(sheet, heading))
        elif sheet.heading("Batch Name"):
            raise AuditError(
                f'{sheet.file.name} has no column "Ballot Number", as records do.',
                *("If it holds each batch's votes, give it as ", Field.BATCH_TOTALS, ". "),
                *("If it holds each batch's size, give it as ", Field.MANIFEST, "."),
            )
        else:
            raise _unknown(sheet.file)


def _hart_export(file: InputFile) -> str:
    """Return the innermost zip that holds a card, or else its folder."""
    zipped = re.match(r"(?i).*\.zip(?=/)", file.name)
    return zipped[0] if zipped else file.folder or "The Hart records"


def _unknown(file: InputFile) -> AuditError:
    return AuditError(
        f"{file.name} is not an export of cast vote records that can be recognised.",
        "Give an export from Dominion, ES&S, Hart or Clear Ballot, one in NIST's format, or a CSV "
        "with the columns Batch Name and Ballot Number. Rankings may also be in a PrefLib, BLT, "
        "RAIRE or RCTab file. If it is something else, leave it out.",
    )
