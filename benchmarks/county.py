"""A county's administrator, who enters its ballots by uploading its pull list."""

import csv
import io

from benchmarks.web import CHOICES, Device


class UploadingCounty(Device):
    def __init__(self, link: str, area: int) -> None:
        super().__init__(link)
        self._url = f"/areas/{area}/pull-list"
        self.send("GET", f"{self._url}.csv")
        self._rows = list(csv.DictReader(io.StringIO(self.page.removeprefix("\ufeff"))))
        self.sent: dict[int, str] = {}

    def upload_one_more(self) -> None:
        self._upload(len(self.sent) + 1)

    def upload_all(self) -> None:
        self._upload(len(self._rows))

    def _upload(self, filled: int) -> None:
        """Send the whole list, with its first rows filled in."""
        for row in self._rows[:filled]:
            draw = int(row["Draw"])
            self.sent[draw] = CHOICES[draw % 3]
            row.update({name: self.sent[draw] for name in row if name.startswith("Office")})
        text = io.StringIO()
        writer = csv.DictWriter(text, list(self._rows[0]))
        writer.writeheader()
        writer.writerows(self._rows)
        self.upload(self._url, text.getvalue().encode())
