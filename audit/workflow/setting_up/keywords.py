"""A request from keywords, as the command line and Python give them."""

from collections.abc import Sequence
from pathlib import Path

from audit.advice import Field, Use
from audit.readers.sources import load_sources
from audit.workflow.setting_up.options import answered
from audit.workflow.setting_up.request import InputFiles, Request, Titles


def request_from(
    results: Sequence[Path] = (),
    manifest: Sequence[Path] = (),
    records: Sequence[Path] = (),
    batch_totals: Sequence[Path] = (),
    name: str | None = None,
    set_name: str | None = None,
    **options: str | bool | Sequence[str] | None,
) -> Request:
    """Return the request that a command's options make. Each is named as its field is."""
    uses = []
    for option, given in options.items():
        field = Field(option.replace("_", "-"))
        if isinstance(given, bool):
            uses += [Use(field)] if given else []
        elif given:
            uses += map(field, [given] if isinstance(given, str) else given)
    files = InputFiles(
        results=load_sources(results),
        manifests=load_sources(manifest),
        batch_totals=load_sources(batch_totals),
        records=records,
    )
    titles = Titles(audit=(name or "").strip(), ballot_set=(set_name or "").strip())
    return answered(Request(files=files, titles=titles), *uses)
