"""Commands for a set-up that is open for the areas' files."""

from pathlib import Path
from typing import Any

import click

from audit.advice import Field
from audit.cli.common import ANY_PATH, by_option, json_option, open_audit, progress, say, say_table
from audit.cli.open_set_up import say_what_is_awaited
from audit.cli.set_up_options import freezing_options
from audit.cli.setting_up import say_saved
from audit.cli.understood import DIFFERENCES_SHOWN, say_draft
from audit.numerals import plural
from audit.readers.sources import load_sources
from audit.workflow.setting_up import InputFiles, freezing, uploads
from audit.workflow.setting_up.area_checks import AreaCheck
from audit.workflow.setting_up.choosing import some_of
from audit.workflow.setting_up.keywords import uses_from


def _say_check(check: AreaCheck) -> None:
    say(f"{check.area}: {some_of([each.name for each in check.files])}", bold=True)
    if check.ballots is not None:
        batches = plural(check.batches, "batch", "batches")
        say(f"The manifest lists {plural(check.ballots, 'ballot')} in {batches}.")
    if check.records is not None:
        say(f"There are records of {plural(check.records, 'card')}.")
    if check.contests:
        say(f"Contests: {some_of(check.contests)}.")
    for fault in check.faults:
        say(f"The set-up cannot be frozen until this is corrected. {fault}")
    for note in check.notes:
        say(note)
    rows = [(each.where, each.what) for each in check.differences[:DIFFERENCES_SHOWN]]
    if rows:
        say_table(("Where", "Difference"), rows, left=2)
    elif check.contests and check.ballots is not None and not check.faults:
        say("The count and the manifest agree in every batch.")
    if more := len(check.differences) - len(rows):
        say(f"  And {more:,} more.")


@click.command()
@click.option("--area", required=True, metavar="NAME", help="Whose files they are.")
@click.option("--manifest", multiple=True, type=ANY_PATH, help="A manifest, folder or zip.")
@click.option("--records", multiple=True, type=ANY_PATH, help="Cast vote records.")
@click.option("--batch-totals", multiple=True, type=ANY_PATH, help="Each batch's votes.")
@click.option("--column", multiple=True, metavar="ROLE=HEADER", help="What a column means.")
@by_option
def upload(
    area: str,
    manifest: tuple[Path, ...],
    records: tuple[Path, ...],
    batch_totals: tuple[Path, ...],
    column: tuple[str, ...],
    by: str | None,
) -> None:
    """Give one area's files, while the set-up is open.

    If the area gave a manifest before, a new one replaces it. So do new records or batch totals.

    \b
    Example:
      audit upload --area North --manifest north.csv --records north.zip
    """
    file = open_audit()
    files = InputFiles(
        manifests=load_sources(manifest), batch_totals=load_sources(batch_totals), records=records
    )
    with progress("Reading the files") as advance:
        columns = map(Field.COLUMN, column)
        check = uploads.upload(file, area, files, *columns, by=by, progress=advance)
    _say_check(check)
    say_what_is_awaited(file)


@click.command()
@click.argument("names", required=False, metavar="[THEIRS=OURS]")
@by_option
def match(names: str | None, by: str | None) -> None:
    """Say which contest an area's name for one means.

    An area's files may call a contest by another name than the results do. Give their name, then
    =, then the audit's. If it is a contest of its own, give the same name on both sides. To take a
    match back, leave the right side empty.

    With nothing after it, this lists the names to match and the areas that are late.

    \b
    Example:
      audit match "GOV=Governor"
    """
    file = open_audit()
    if names is not None:
        theirs, has_sign, ours = (part.strip() for part in names.rpartition("="))
        if not (has_sign and theirs):
            raise click.UsageError("Give their name and the audit's, as in GOV=Governor.")
        freezing.match(file, theirs, ours or None, by)
        say(f'"{theirs}" is {ours}.' if ours else f'"{theirs}" is not matched.')
    say_what_is_awaited(file)


@click.command()
@click.option("--preview", is_flag=True, help="Show what would be set up, and save nothing.")
@freezing_options
@by_option
@json_option
def freeze(preview: bool, by: str | None, as_json: bool, **given: Any) -> None:
    """End the set-up, once every area's files are in.

    The options add to those that the set-up began with.

    \b
    Example:
      audit freeze --preview
      audit freeze
    """
    if preview and as_json:
        raise click.UsageError("A preview is for reading. Leave out --json.")
    file = open_audit()
    with progress("Reading the files") as advance:
        frozen = freezing.preview(file, *uses_from(given), progress=advance)
    if preview:
        say_draft(frozen.draft)
        say("Nothing was saved. If that is right, run the same command without --preview.")
        return
    freezing.freeze(file, frozen, by)
    say_saved(file.current(), frozen.draft, as_json)
