"""Files of rankings, which are read as records."""

import json
import zipfile
from collections import Counter

import pytest

from audit.contests.marks import marks_from, ranks_in
from audit.contests.rankings import CLEANING
from audit.errors import AuditError
from audit.readers.records import list_contests, read_records
from tests.readers.records.exports import by_card

PREFLIB = """\
# TITLE: Mayor
# DATA TYPE: toi
# NUMBER VOTERS: 4
# ALTERNATIVE NAME 1: Ash
# ALTERNATIVE NAME 2: Birch
# ALTERNATIVE NAME 3: Write-In
2: 2,1
1: 1,3
1: 2
"""
BLT = '3 1\n2 2 1 0\n1 1 3 0\n1 2 0\n0\n"Ash" "Tree"\n"Birch ""Wood"""\nWrite-in\n"Mayor"\n'
RAIRE = """\
1
Contest,7,3,Ash,Birch,Write-in,winner,Birch
7,a,Birch,Ash
7,b,Birch,Ash
7,c,Ash,Write-in
7,d,Birch
"""
PROFILE = "Ash, Birch, Write-in\n-+-+-+-+-\n(Birch, Ash) : 2\n(Ash,Write-in) : 1\n(Birch) : 1\n"
VOTES = [{"n": 2, "prefs": [1, 0]}, {"n": 1, "prefs": [0, 2]}, {"n": 1, "prefs": [1]}]
METADATA = {"candidates": ["Ash", "Birch", "Write-in"], "contest": "Mayor"}
JSON = json.dumps({"metadata": METADATA, "num_candidates": 3, "votes": VOTES})
RCTAB = """\
Source Filepath,Contest Id,Batch Id,Rank 1,Rank 2
a,7,,Birch,Ash
a,7,,Birch,Ash
a,7,,Ash,Undeclared Write-ins
a,7,,Birch,undervote
"""
ESS = """\
Cast Vote Record,Mayor 1st Choice Ward 2,Mayor 2nd Choice Ward 2
1,Birch,Ash
2,Birch,Ash
3,Ash,Write-in
4,Birch,undervote
"""
FILES = {
    "a.toi": PREFLIB,
    "a.blt": BLT,
    "a.raire": RAIRE,
    "a.txt": PROFILE,
    "a.json": JSON,
    "a.csv": RCTAB,
    "b.csv": ESS,
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_cards(exports, name, encoding):
    records = exports.read(FILES[name].replace("\n", "\r\n").encode(encoding), name)
    (contest,) = records.contests.values()
    assert by_card(contest) == ["Birch>Ash", "Birch>Ash", "Ash>write-in", "Birch"]
    assert [choice.name for choice in contest.choices] == ["Ash", "Birch"]
    assert contest.ranked and records.batches[0].untied and not records.positions.any()
    assert list_contests([exports.folder / name]) == [contest.name]


def test_what_a_file_says_besides_its_rankings(exports):
    mayor = exports.read(BLT.replace("3 1", "3 2", 1), "a.blt").contests["Mayor"]
    assert (mayor.seats, [choice.party for choice in mayor.choices]) == (2, ["Tree", "Wood"])
    assert exports.read(RAIRE, "a.raire").contests["Contest 7"].winner == "Birch"


def test_marks_that_break_the_rules_are_kept_as_they_are(exports):
    blt = "4 1\n-4\n1 1 - 2=3 0\n1 4 1 1 0\n1 0\n0\nAsh\nBirch\nCedar\nElm\nMayor"
    assert by_card(exports.read(blt, "a.blt").contests["Mayor"]) == [
        "Ash>>Birch+Cedar",
        "Ash>Ash",
        "blank",
    ]
    tied = exports.read(PREFLIB.replace("1: 2\n", "1: {1, 2},3\n"), "a.toi")
    assert by_card(tied.contests["Mayor"])[-1] == "Ash+Birch>write-in"


def test_two_exports_keep_their_rankings_in_order(exports):
    records = exports.read({"a.toi": PREFLIB, "b.blt": BLT.replace("Ash", "ASH")})
    assert Counter(by_card(records.contests["Mayor"]))["Birch>Ash"] == 4


def test_a_plain_csv_with_rankings_says_so(exports):
    plain = "Batch Name,Ballot Number,Mayor,Levy\nBox,1,Birch>Ash,Yes\n"
    assert [each.ranked for each in exports.read(plain).contests.values()] == [True, False]


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("a.toi", "1: 2\n", "", "add up to 3"),
        ("a.toi", "1: 2\n", "1: 9\n", 'line 9, Mayor: "9" is not one of the candidates'),
        ("a.toi", "1: 2\n", "1: {2\n", "line 9: the ranking is cut off"),
        ("a.toi", "2: 2", "2.5: 2", 'line 7: "2.5" is not a whole number'),
        ("a.toi", "Birch", "Ash", 'two choices called "Ash"'),
        ("a.blt", "1 2 0", "1 2", "line 4 does not end in 0"),
        ("a.blt", '"Mayor"\n', "", "cut off"),
        ("a.blt", "1 2 0", "999999999 2 0", "20 million cards"),
        ("a.raire", "7,b", "7,a", 'line 4: ballot "a" is given twice'),
        ("a.raire", "7,b", "8,b", "line 4 does not begin with a listed contest"),
        ("a.txt", ") : 2", ")", "line 3 is not a ranking"),
        ("a.json", '"n": 2', '"n": -2', "votes[0].n"),
        ("a.csv", "7,,Ash", "8,,Ash", "more than one Contest Id"),
    ],
)
def test_a_damaged_file_is_refused(exports, name, old, new, words):
    with pytest.raises(AuditError) as refused:
        for contest in exports.read(FILES[name].replace(old, new), name).contests.values():
            contest.as_ranked().counts()
    assert words in str(refused.value)


def test_dominions_json_reads_as_rctab_reads_it(data, tmp_path):
    with zipfile.ZipFile(data / "ranked/format_samples/alaska_2024_partial_dominion_json.zip") as z:
        z.extractall(tmp_path)
    (theirs,) = read_records(list(tmp_path.glob("*rctab_cvr.csv"))).contests.values()
    contests = read_records([tmp_path / "partial_cvr"]).contests.values()
    (ours,) = (each for each in contests if "U.S. Representative" in each.name)

    def cleaned(contest):
        """RCTab kept four of the five ranks, and gives the write-in line by its id."""
        cards = (ranks_in(marks)[:4] for marks in contest.as_ranked().counts().elements())
        rankings = (CLEANING["maine"].clean(marks_from(ranks)) for ranks in cards)
        return Counter(">".join(each).replace("476", "write-in") for each in rankings if each)

    assert cleaned(ours) == cleaned(theirs) and cleaned(ours).total() == 116
