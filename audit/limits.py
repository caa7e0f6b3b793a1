"""The largest inputs that the program takes."""

from dataclasses import dataclass

from audit.errors import AuditError


@dataclass(frozen=True)
class Limit:
    most: int
    words: str

    def check(self, amount: int, where: str) -> None:
        if amount > self.most:
            raise AuditError(
                f"{where}: past the limit of {self.words}.",
                "Check the input, or split the work into smaller audits.",
            )


BALLOTS = Limit(1_000_000_000, "1 billion ballots")
BATCHES = Limit(2_000_000, "2 million batches")
CONTESTS = Limit(5_000, "5,000 contests")
AREAS = Limit(5_000, "5,000 areas")
CANDIDATES = Limit(500, "500 candidates in a contest")
INPUT_BYTES = Limit(200_000_000, "200 MB of input once unpacked")
TABLE_CELLS = Limit(40_000_000, "40 million cells in a file")
WORKBOOK_CELLS = Limit(12_500_000, "12.5 million cells in a workbook")
# Cast vote records are streamed, so they have limits of their own.
CARDS = Limit(20_000_000, "20 million cards")
RECORD_BYTES = Limit(50_000_000_000, "50 GB of records once unpacked")
