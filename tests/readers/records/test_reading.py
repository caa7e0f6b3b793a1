"""The plain CSV, and what holds for every format: files, choosing contests, limits."""

import hashlib
from functools import partial

import pytest

from audit import limits
from audit.contests.contest import Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.contests.words import parse_marks
from audit.errors import AuditError
from audit.limits import Limit
from audit.readers.records import documents, list_contests, read_records
from tests.readers.records.exports import DOMINION, DOMINION_HEAD, PLAIN, by_card, places


def parser(*names):
    candidates = tuple(Candidate(name=name) for name in names)
    contest = Contest(name="Mayor", ballots=9, candidates=candidates, rule=MostVotes())
    return partial(parse_marks, contest)


def test_plain_cells_are_resolved_by_the_contests_own_words(exports):
    records = exports.read(PLAIN)
    assert places(records) == [
        ("A", "Box 1", 1, "A-1"),
        ("A", "Box 1", 3, "A-3"),
        ("B", "Box 1", 1, ""),
    ]
    mayor, council = records.contests.values()
    assert by_card(mayor.resolved(parser("Ash", "Birch"))) == ["Ash", "Birch", "blank"]
    assert by_card(council.resolved(parser("Cedar", "Elm", "Fir"))) == [
        "Cedar+Elm",
        "absent",
        "Fir",
    ]
    with pytest.raises(AuditError, match=r'cvr\.csv, row 3: "Birch" is not a known'):
        mayor.resolved(parser("Ash", "Cedar"))
    with pytest.raises(AuditError, match=r'row 3: "absent" fits more than one'):
        council.resolved(parser("Cedar", "Elm", "Fir", "Oak Absent"))


def test_a_batch_may_be_called_x(exports):
    assert places(exports.read(PLAIN.replace("Box 1", "X")))[1] == ("A", "X", 3, "A-3")


def test_an_empty_plain_cell_is_not_taken_for_a_blank(exports):
    mayor, council = exports.read(PLAIN.replace("no-mark", "")).contests.values()
    assert "row 4, Mayor: the cell is empty" in mayor.problem and not council.problem


@pytest.mark.parametrize("place", ["Box 1,0", "Box 1,", ",3"])
def test_a_plain_row_needs_its_place(exports, place):
    assert "row 3 does not say where" in exports.refusal(PLAIN.replace("Box 1,3", place))


def test_counties_are_joined_and_keep_their_own_batches(exports):
    other = DOMINION.replace("Mayor", "City Mayor").replace("Ash,Birch", "BIRCH,Oak")
    paths = [exports.write("a/cvr.csv", DOMINION), exports.zip("b.zip", {"cvr.csv": other})]
    paths.append(exports.write("c.csv", PLAIN))
    seen = []
    records = read_records(
        [paths[0].parent, *paths[1:]],
        keep={"Mayor": "Mayor", "City Mayor": "Mayor"}.get,
        progress=lambda *done: seen.append(done),
    )
    (mayor,) = records.contests.values()
    totals = mayor.resolved(parser("Ash", "Birch", "Oak")).totals()
    assert totals == {"Ash": 2, "Birch": 3, "Oak": 1, "write-in": 2}
    files = [records.batches[code].file for code in records.batch_codes]
    assert files == ["a/cvr.csv"] * 5 + ["b.zip/cvr.csv"] * 5 + ["c.csv"] * 3
    assert [file.sha256 for file in records.files] == [
        hashlib.sha256(path.read_bytes()).hexdigest() for path in paths
    ]
    assert seen == sorted(seen) and seen[0][0] < seen[-1][0] == seen[-1][1]
    assert list_contests(paths) == ["Mayor", "Council", "City Mayor"]


def test_counties_that_disagree_on_the_votes_allowed(exports):
    files = {"a.csv": DOMINION, "b.csv": DOMINION.replace("For=2", "For=1")}
    mayor, council = exports.read(files).contests.values()
    assert "disagree" in council.problem and mayor.cards == 10


def test_nothing_counts_twice(exports):
    first, second = exports.write("a.csv", DOMINION), exports.write("b.csv", DOMINION)
    for paths in ([first, second], [first, first], [exports.folder]):
        with pytest.raises(AuditError, match="would count twice"):
            read_records(paths)
    with pytest.raises(AuditError, match='both "Mayor" and "Council"'):
        read_records([first], keep=lambda name: "Mayor")


def test_a_file_that_changes_as_it_is_read(exports):
    path = exports.write("a.csv", DOMINION)

    def keep(name):
        path.write_text(DOMINION + "\n")
        return name

    with pytest.raises(AuditError, match="changed while"):
        read_records([path], keep=keep)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "", "can be recognised"),
        ("a.csv", bytes(range(256)), "can be recognised"),
        ("a.csv", DOMINION_HEAD, "holds no cards"),
        ("a.csv", "Batch Name,Ash\nA,3\n", "--batch-totals"),
        ("a.csv", "Mayor,Cast Vote Record\nAsh,1\n", "has no contests"),
        ("a.json", "[1]", "can be recognised"),
        ("a.zip", b"PK\x03\x04 and no more", "damaged"),
        ("a.xml", "<CastVoteRecordReport><CVR>", "cut off"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "bb">]><Cvr>&b;</Cvr>', "DOCTYPE"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "bb">]><CastVoteRecordReport ><a/>', "DOCTYPE"),
    ],
)
def test_files_that_are_not_records(exports, name, content, words):
    assert words in exports.refusal(content, name)


def test_a_missing_file(tmp_path):
    with pytest.raises(AuditError, match="cannot be read"):
        read_records([tmp_path / "none.csv"])


def test_limits(exports, monkeypatch):
    monkeypatch.setattr(limits, "CARDS", Limit(8, "8 cards"))
    assert "8 cards" in exports.refusal({"a.csv": DOMINION, "b.csv": DOMINION + "\n"})
    monkeypatch.setattr(documents, "_LARGEST_RECORD", 100_000)
    assert "a record of more" in exports.refusal('{"CVR": [[' + "1," * 200_000, "a.json")
    assert "a record of more" in exports.refusal("<CastVoteRecordReport><a>" + "<b/>" * 10**5, "a")
    assert "inside other zips" in exports.refusal({"a.zip": bytes(10**6)})
    monkeypatch.setattr(limits, "RECORD_BYTES", Limit(50_000, "50 kB"))
    assert "50 kB" in exports.refusal({"a.csv": "," * 10**6})
