"""The ballots cast in each county, where results are added up over counties."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from audit.errors import AuditError
from audit.readers.results import Answers, ReportedContest, read_reported
from audit.readers.results.headings import Holds
from audit.readers.results.layout import lay_out
from audit.readers.results.table import results_tables
from audit.readers.sources import Source
from audit.readers.tables.columns import Columns


def ballots_by_county(
    sources: Sequence[Source], answers: Answers, contests: Sequence[ReportedContest]
) -> dict[str, int]:
    """Read the results again, with each county by itself. Empty if they give no such counts."""
    counted = [each for each in contests if each.counties and each.area_ballots]
    if not counted:
        return {}
    counties = max((each.counties for each in counted), key=len)
    headers = _county_headers(sources, Columns(answers.columns), set(counties))
    apart = replace(answers, columns=(*answers.columns, *(("contest", h) for h in headers)))
    found: dict[str, int] = {}
    with suppress(AuditError):  # Such as too many contests. The count for all counties stands.
        for each in read_reported(sources, apart).contests:
            found[each.area] = max(found.get(each.area, 0), each.area_ballots or 0)
    # A column may repeat the whole state's figure in every county's rows.
    in_all = max(each.area_ballots or 0 for each in counted)
    is_repeated = len(found) > 1 and min(found.values()) >= in_all
    return {} if is_repeated else {name: count for name, count in found.items() if name and count}


def _county_headers(
    sources: Sequence[Source], columns: Columns, counties: set[str]
) -> Iterator[str]:
    for table in results_tables(sources, columns):
        layout = lay_out(table, columns)
        named = {
            layout.table.header[index]: len(counties.intersection(layout.table.column(index)))
            for index in layout.columns(Holds.AREA)
        }
        if named:
            yield max(named, key=named.__getitem__)
