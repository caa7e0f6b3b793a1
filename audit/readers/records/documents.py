"""JSON and XML files of any length, one record at a time."""

import codecs
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import GenericAlias
from typing import Any, TypeVar, cast

import ijson
import msgspec
from lxml import etree

from audit.errors import AuditError
from audit.readers.records.files import InputFile

T = TypeVar("T")
Element = etree._Element

_LARGEST_RECORD = 20_000_000  # Bytes. Anything larger would have to be held in memory whole.
_AT_ONCE = 5_000_000  # Bytes. Most exports come as many files that are smaller.
# With these, a file can neither swell in memory nor have anything else fetched.
_SAFELY: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}
_AGAIN = "Export the records again."


def json_items(
    file: InputFile, lists: Sequence[str], *, counted: bool = True
) -> Iterator[tuple[str, Any]]:
    """Yield the items of some lists at the top of a file, each with the name of its list."""
    found = {name: ijson.sendable_list() for name in lists}
    parsers = [ijson.items_coro(found[name], f"{name}.item", use_float=True) for name in lists]
    pending = 0
    with _well_formed(file):
        for index, piece in enumerate(file.pieces(counted=counted)):
            for parser in parsers:
                parser.send(piece if index else piece.removeprefix(codecs.BOM_UTF8))
            pending = 0 if any(found.values()) else pending + len(piece)
            _check_size(file, pending)
            for name, items in found.items():
                yield from ((name, item) for item in items)
                items.clear()
        for parser in parsers:
            parser.close()


def json_records(file: InputFile, name: str, shape: type[T], unit: str) -> Iterator[T]:
    """Yield the items of one list at the top of a file, each as the type that describes it."""
    if file.size <= _AT_ONCE and (records := _at_once(file, name, shape)) is not None:
        file.advance(file.size)
        yield from records
        return
    for number, (_, item) in enumerate(json_items(file, [name]), 1):
        yield checked(item, shape, f"{file.name}, {unit} {number}")


def _at_once(file: InputFile, name: str, shape: type[T]) -> list[T] | None:
    """This is several times as quick as a stream. Only a stream can say where a fault is."""
    content = b"".join(file.pieces(counted=False))
    # Of two lists with one name, this way would keep only the last.
    if content.count(f'"{name}"'.encode()) != 1:
        return None
    document = msgspec.defstruct("Document", [(name, GenericAlias(list, shape))])
    try:
        found = msgspec.json.decode(content.decode("utf-8-sig"), type=document, strict=False)
    except (ValueError, RecursionError):
        return None
    return cast(list[T], getattr(found, name))


def xml_children(file: InputFile, *, counted: bool = True) -> Iterator[Element]:
    """Yield each element just under the root, and then forget it."""
    parser = etree.XMLPullParser(events=("start", "end"), **_SAFELY)
    pending = depth = 0
    with _well_formed(file):
        for piece in file.pieces(counted=counted):
            pending += len(piece)
            _check_size(file, pending)
            parser.feed(piece)
            for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
                if not depth:
                    _refuse_definitions(file, element)
                    root = element
                depth += 1 if event == "start" else -1
                if event == "end" and depth == 1:
                    yield element
                    pending = 0
                    element.clear()
                    del root[: root.index(element)]
        parser.close()


def small_xml(file: InputFile) -> Element:
    _check_size(file, file.size)
    with _well_formed(file):
        root = etree.fromstring(b"".join(file.pieces()), etree.XMLParser(**_SAFELY))
    _refuse_definitions(file, root)
    return root


def tag(element: Element) -> str:
    """Return an element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def checked(item: Any, shape: type[T], where: str) -> T:
    """Return a record as the type that describes it, or say how it differs."""
    try:
        return msgspec.convert(item, shape, strict=False)
    except msgspec.ValidationError as error:
        raise AuditError(f"{where} is not laid out as expected ({error}).", _AGAIN) from error


def _refuse_definitions(file: InputFile, element: Element) -> None:
    if getattr(element.getroottree().docinfo, "doctype", ""):
        raise AuditError(f"{file.name} has a DOCTYPE, which no export of records has.", _AGAIN)


def _check_size(file: InputFile, size: int) -> None:
    if size > _LARGEST_RECORD:
        raise AuditError(f"{file.name} has a record of more than 20 MB.", _AGAIN)


@contextmanager
def _well_formed(file: InputFile) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = f"{file.name}, line {error.lineno}: the XML is cut off or damaged."
        raise AuditError(cause, _AGAIN) from error
    except (ijson.JSONError, UnicodeError) as error:
        raise AuditError(f"{file.name}: the JSON is cut off or damaged.", _AGAIN) from error
