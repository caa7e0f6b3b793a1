import pytest

from audit.errors import AuditError
from audit.readers.results import Answers, read_reported
from audit.readers.tables.columns import MANIFEST_ROLES, RESULT_ROLES, parse_columns
from tests.readers.files import read_manifests, text_file

MANIFEST = text_file("Stapelname,Menge\nA,10")
RESULTS = text_file("Who,a=b\nAsh,6\nBirch,4")


def read_results(sources, columns):
    return read_reported(sources, Answers(columns=columns.pairs)).contests


def test_one_set_of_columns_serves_both_readers():
    columns = parse_columns(["batch=stapelname", "Count = Menge", "candidate=Who", "votes=a=b"])
    assert MANIFEST_ROLES.keys().isdisjoint(RESULT_ROLES)
    assert read_manifests([MANIFEST], columns)[0][-2:] == ("A", 10)
    assert read_results([RESULTS], columns)[0].votes_total == 10


@pytest.mark.parametrize("pair", ["colour=Red", "votes", "votes=", "=Votes"])
def test_a_bad_pair_is_refused_with_the_roles(pair):
    with pytest.raises(AuditError, match=r"batch.*candidate"):
        parse_columns([pair])


@pytest.mark.parametrize(
    ("read", "text", "role"),
    [
        (read_manifests, "Batch,Ballots\nA,1", "location"),
        (read_manifests, "Batch,Ballots\nA,1", "ballots"),
        (read_results, "Candidate,Votes\nAsh,1", "party"),
        (read_results, "Candidate,Votes\nAsh,1", "votes"),
    ],
)
def test_a_header_that_no_file_has_is_refused(read, text, role):
    columns = parse_columns([f"{role}=Typo"])
    for sources in ([text_file(text)], []):
        with pytest.raises(AuditError, match='has a column "Typo"'):
            read(sources, columns)
