import pytest
from msgspec import structs

from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up.rereading import read_again


def logged(office, line):
    office(f"init {line}")
    set_up = AuditFile(office.folder / "audit.db").current().sets[0].set_up
    return set_up, {each.sha256: (office.folder / each.name).read_bytes() for each in set_up.inputs}


@pytest.mark.parametrize(
    ("line", "formats"),
    [
        ("--winner Ash --ballots 500 --threshold 2/3 --prior 2,3", (1, 2)),
        ("--reported Yes=6 --reported No=4 --reported write-in=1 --ballots 11", (1, 2)),
        ("--results two-seats.csv --contest Levy --observe Council --seats Council=2", (1, 2)),
        ("--results primary.csv --primary yes --ballots 2000 --cards-per-ballot 2", (2,)),
        ("--results council-results.csv --contest North --manifest council-manifest.csv", (2,)),
    ],
)
def test_the_inputs_read_again_as_they_did(cases, line, formats):
    set_up, files = logged(cases, line)
    for number in formats:
        again = read_again(structs.replace(set_up, format=number), files.__getitem__)
        assert again.exact == (number == 2)
        assert again.contests == set_up.contests
        assert again.ballots_cast == set_up.ballots_cast
        assert again.batches_sha256 == set_up.batches_sha256


def test_other_inputs_give_other_contests(cases):
    set_up, files = logged(cases, "--results rejected.csv --ballots 1000")
    again = read_again(set_up, lambda digest: files[digest].replace(b"600", b"300"))
    assert again.contests != set_up.contests
