"""A set-up that is left open, and the files that each area gives to it."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from audit.advice import Field, Use
from audit.errors import AuditError
from audit.ledger import events
from audit.ledger.areas import Preparation
from audit.ledger.event_parts import LoggedInput
from audit.ledger.state import Audit
from audit.names import pick
from audit.storage.locations import Location, store_at
from audit.version import VERSION
from audit.workflow.audit_file import AuditFile, Writer
from audit.workflow.setting_up.area_checks import AreaCheck, check_area
from audit.workflow.setting_up.areas import area_key
from audit.workflow.setting_up.choosing import check_usable, choose, read_results
from audit.workflow.setting_up.gathering import (
    as_it_stands,
    fetch_from,
    folder_of,
    given_as,
    logged_uses,
    opening_request,
    stated_contests,
    still_open,
    with_uploads,
)
from audit.workflow.setting_up.given_files import given_files
from audit.workflow.setting_up.logged_parts import logged_input
from audit.workflow.setting_up.options import options_of
from audit.workflow.setting_up.request import InputFiles, OnProgress, Request
from audit.workflow.setting_up.saving import check_new
from audit.workflow.setting_up.sets import given_areas

_UNTITLED = "Audit"


def is_open_request(request: Request) -> bool:
    """Whether it names the areas, and leaves their paper to them."""
    has_paper = request.files.manifests or request.paper.bundles
    return bool(request.areas.named) and not has_paper


def opening(request: Request) -> events.OpenSetUp:
    """Check a set-up that is to be left open, and return what would be logged."""
    areas = _checked_areas(request)
    return events.OpenSetUp(
        audit=request.titles.audit or _title(request),
        version=VERSION,
        format=events.FORMAT,
        areas=areas,
        options=logged_uses(options_of(request)),
        inputs=tuple(logged_input(Field.RESULTS, each) for each in request.files.results),
    )


def leave_open(path: Location, request: Request, by: str | None = None) -> AuditFile:
    """Start an audit whose areas give their own files."""
    check_new(path)
    data = opening(request)
    with store_at(path).creating() as transaction:
        writer = Writer(Audit(), transaction, by, {})
        writer.log(data)
        for each in request.files.results:
            transaction.add_blob(each.content)
        writer.save()
    return AuditFile(path)


def _checked_areas(request: Request) -> tuple[str, ...]:
    """Refuse at once what would otherwise stop the freeze, when every area has uploaded."""
    if request.has_count_files:
        raise AuditError(
            "Records and batch totals go with their manifests.",
            "Give ",
            Field.MANIFEST,
            " too, or leave them all for the areas to upload.",
        )
    areas, by_key = tuple(name for name, _ in request.areas.named), dict[str, str]()
    for name in areas:
        key = area_key(name)
        if key in by_key or key != area_key(folder_of(name)):
            raise AuditError(
                f'"{name}" cannot be told apart from "{by_key.get(key, folder_of(name))}".',
                "List each area once, under a name of its own in letters or digits.",
            )
        by_key[key] = name
    if reported := stated_contests(request):
        for each in choose(request, read_results(request)).contests:
            check_usable(each, request.contests)
        given_areas(reported, request.areas, areas)
    return areas


def _title(request: Request) -> str:
    if request.contests.majority and (chamber := choose(request, read_results(request)).chamber):
        return chamber.name
    names = request.contests.targets or [each.name for each in stated_contests(request)]
    if len(names) > 1:
        return f"{names[0]} and {len(names) - 1:,} more"
    return names[0] if names else _UNTITLED


def upload(
    file: AuditFile,
    area: str,
    files: InputFiles,
    *columns: Use,
    by: str | None = None,
    progress: OnProgress | None = None,
) -> AreaCheck:
    """Keep an area's files in place of its earlier ones of the same kinds, if they can be read."""
    preparation, _ = as_it_stands(file)
    area = _find(preparation, area)
    given = given_files(files)
    if not given:
        raise AuditError(
            "No file was given.",
            *("Give ", Field.MANIFEST, ", ", Field.RECORDS, " or ", Field.BATCH_TOTALS, "."),
        )
    new = {each.logged.sha256: each for each in given}
    earlier = _latest(preparation, area)
    data = _in_place_of(earlier, [each.logged for each in given], columns)
    stored = fetch_from(file)

    def fetch(digest: str) -> Iterator[bytes]:
        return new[digest].parts() if digest in new else stored(digest)

    with with_uploads(opening_request(preparation, fetch), [data], fetch) as request:
        check = check_area(data, request, progress)
    names = logged_uses(map(Field.CONTEST, check.contests))
    with file.writing(by) as writer:
        if _latest(still_open(writer.audit), area) != earlier:
            raise AuditError(
                f"Someone else gave files for {area} meanwhile, so these were not kept.",
                "Look at those first, and give these again if they should replace them.",
            )
        writer.log(structs.replace(data, options=(*data.options, *names)))
        for digest, each in new.items():
            writer.transaction.add_blob_parts(digest, each.parts())
    return check


def area_check(file: AuditFile, area: str) -> AreaCheck:
    """Read again the files that an area has given so far."""
    (preparation, _), fetch = as_it_stands(file), fetch_from(file)
    data = _latest(preparation, _find(preparation, area))
    with with_uploads(opening_request(preparation, fetch), [data], fetch) as request:
        return check_area(data, request)


def _find(preparation: Preparation, typed: str) -> str:
    return pick(typed, dict.fromkeys(preparation.opening.areas, ()), "area")


def _latest(preparation: Preparation, area: str) -> events.Upload:
    if area not in preparation.uploads:
        return events.Upload(area=area, inputs=())
    return preparation.uploads[area][1]


def _in_place_of(
    earlier: events.Upload, new: Sequence[LoggedInput], columns: Sequence[Use]
) -> events.Upload:
    """What was said of a manifest's columns goes when that manifest is replaced."""
    roles = {each.role for each in new}
    said = [] if Field.MANIFEST.value in roles else given_as(Field.COLUMN, earlier.options)
    said += (use.value for use in columns)
    return events.Upload(
        area=earlier.area,
        inputs=(*(each for each in earlier.inputs if each.role not in roles), *new),
        options=logged_uses(map(Field.COLUMN, dict.fromkeys(said))),
    )
