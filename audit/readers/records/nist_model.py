"""The parts of NIST SP 1500-103 that an audit needs. Its JSON and its XML both give these."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct, field

from audit.readers.records.documents import Element, json_items, tag, xml_children
from audit.readers.records.files import InputFile

Answer = Literal["yes", "no", "unknown"]

_XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"
_REPEATED = {
    *("CVRSnapshot", "CVRContest", "CVRContestSelection", "SelectionPosition", "Status"),
    *("Candidate", "Contest", "ContestSelection"),
}


class NistPosition(Struct, rename="pascal"):
    has_indication: Answer
    is_allocable: Answer = "unknown"
    number_votes: int = 1
    rank: int = 1
    write_in: Any = field(name="CVRWriteIn", default=None)


class NistMarkedSelection(Struct, rename="pascal"):
    contest_selection_id: str = ""
    rank: int = 1
    selection_position: tuple[NistPosition, ...] = ()


class NistMarkedContest(Struct, rename="pascal"):
    contest_id: str
    selections: tuple[NistMarkedSelection, ...] = field(name="CVRContestSelection", default=())
    overvotes: int = 0
    status: tuple[str, ...] = ()


class NistSnapshot(Struct):
    id: str = field(name="@id")
    contests: tuple[NistMarkedContest, ...] = field(name="CVRContest", default=())


class NistRecord(Struct, rename="pascal"):
    current_snapshot_id: str
    snapshots: list[NistSnapshot] = field(name="CVRSnapshot")
    creating_device_id: str = ""
    batch_id: str = ""
    batch_sequence_id: int | str = ""
    ballot_audit_id: str = ""


class NistNamed(Struct, rename="pascal"):
    """A candidate, a party or a device."""

    id: str = field(name="@id")
    name: str = ""
    party_id: str = ""
    serial_number: str = ""


class NistSelection(Struct, rename="pascal"):
    id: str = field(name="@id")
    candidate_ids: tuple[str, ...] = ()
    party_ids: tuple[str, ...] = ()
    selection: str = ""  # The answer to a question, such as Yes.
    is_write_in: bool = False


class NistContest(Struct, rename="pascal"):
    id: str = field(name="@id")
    type: str = field(name="@type", default="")
    name: str = ""
    contest_selection: tuple[NistSelection, ...] = ()
    vote_variation: str = "plurality"
    votes_allowed: int | None = None


class NistElection(Struct, rename="pascal"):
    candidate: tuple[NistNamed, ...] = ()
    contest: tuple[NistContest, ...] = ()


def report_items(
    file: InputFile, kinds: Sequence[str], *, is_xml: bool, counted: bool
) -> Iterator[tuple[str, Any]]:
    """Yield the report's parts of some kinds, as its JSON has them."""
    if not is_xml:
        # Records are parsed even where they are not wanted, which keeps each to a safe size.
        lists = list(dict.fromkeys(["CVR", *kinds]))
        yield from (each for each in json_items(file, lists, counted=counted) if each[0] in kinds)
        return
    for element in xml_children(file, counted=counted):
        if tag(element) in kinds:
            yield tag(element), _as_json(element)


def _as_json(element: Element) -> Any:
    if not len(element) and element.get("ObjectId") is None:
        text = (element.text or "").strip()
        return text.split() if tag(element).endswith("Ids") else text
    found: dict[str, Any] = {"@id": element.get("ObjectId"), "@type": element.get(_XSI_TYPE, "")}
    for child in element:
        name = tag(child)
        if name in _REPEATED:
            found.setdefault(name, []).append(_as_json(child))
        else:
            found[name] = _as_json(child)
    return found
