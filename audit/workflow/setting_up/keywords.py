"""A request from keywords, as the command line and Python give them."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from audit.advice import Field, Use
from audit.readers.sources import Source, load_sources
from audit.workflow.setting_up.area_files import area_names, contest_areas
from audit.workflow.setting_up.options import answered
from audit.workflow.setting_up.request import AuditTerms, InputFiles, Request, Titles


def _in_file(path: Path, read: Callable[[Source], list[Use]]) -> list[Use]:
    return [use for source in load_sources([path]) for use in read(source)]


def uses_from(options: Mapping[str, str | bool | Sequence[str] | None]) -> list[Use]:
    uses = []
    for option, given in options.items():
        field = Field(option.replace("_", "-"))
        if isinstance(given, bool):
            uses += [Use(field)] if given else []
        elif given:
            for text in [given] if isinstance(given, str) else given:
                is_file = field is Field.IN and os.path.isfile(text)  # noqa: PTH113 - any text.
                uses += _in_file(Path(text), contest_areas) if is_file else [field(text)]
    return uses


def request_from(
    results: Sequence[Path] = (),
    manifest: Sequence[Path] = (),
    records: Sequence[Path] = (),
    batch_totals: Sequence[Path] = (),
    area_file: Path | None = None,
    name: str | None = None,
    set_name: str | None = None,
    search_seconds: int | None = None,
    **options: str | bool | Sequence[str] | None,
) -> Request:
    """Return the request that a command's options make. Each is named as its field is."""
    uses = _in_file(area_file, area_names) if area_file else []
    uses += uses_from(options)
    files = InputFiles(
        results=load_sources(results),
        manifests=load_sources(manifest),
        batch_totals=load_sources(batch_totals),
        records=records,
    )
    titles = Titles(audit=(name or "").strip(), ballot_set=(set_name or "").strip())
    return answered(
        Request(files=files, terms=AuditTerms(search_seconds=search_seconds), titles=titles), *uses
    )
