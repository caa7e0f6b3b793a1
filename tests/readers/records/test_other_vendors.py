"""ES&S, Hart, Clear Ballot and NIST's format."""

import pytest

from audit.readers.records import list_contests, read_records
from tests.readers.records.exports import by_card, places

ESS = """\
Cast Vote Record,Precinct,Ballot Style,Mayor (12),Council (15),,
1,P1,S1,Ash (CND001),Cedar,Elm,
2,P1,S1,overvote,Elm,undervote,
3,P1,S1,Write-in,,,
4,P1,S1,undervote,overvote,overvote,
"""
ESS_BALLOTS = """\
Ballots,,,
General,,,
,,,
Cast Vote Record,Batch,Original Ballot Exception,Tabulator CVR
2,B1,,0007000410
1,B1,,7000415
3,B2,,02bc1dc7bc1e7774
Total : 3
"""


def test_ess_alone_cannot_be_tied_to_paper(exports):
    records = exports.read(ESS)
    assert by_card(records.contests["Mayor"]) == ["Ash", "overvote", "write-in", "blank"]
    assert by_card(records.contests["Council"]) == ["Cedar+Elm", "Elm", "absent", "overvote"]
    assert records.contests["Council"].votes_allowed == 2
    assert "which batch" in records.batches[0].untied


def test_ess_takes_places_from_its_ballots_files(exports):
    records = exports.read({"a.csv": ESS, "ballots.csv": ESS_BALLOTS})
    assert places(records) == [
        ("0007", "B1", 2, ""),
        ("0007", "B1", 1, ""),
        ("", "B2", 1, "02bc1dc7bc1e7774"),
        ("", "", 0, ""),
    ]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.csv": ESS + "2,P1,S1,Ash,,,\n"}, "row 3, and cvr.zip/a.csv, row 6"),
        ({"a.csv": ESS, "b.csv": ESS_BALLOTS, "c.csv": ESS_BALLOTS}, "Record 2 twice"),
        ({"a.csv": ESS, "b.csv": ESS_BALLOTS.replace("7000415", "7.0E+06")}, "row 6: the Tab"),
        ({"b.csv": ESS_BALLOTS}, "No cast vote records"),
    ],
)
def test_ess_refusals(exports, files, words):
    assert words in exports.refusal(files)


@pytest.mark.parametrize(
    ("headings", "rows", "problem"),
    [
        ("Board 1,Board 2", ["Ash,Birch", "Birch,Cedar"], "like the seats"),
        ("Board 1,Board 2", ["Ash,Birch", "undervote,undervote"], "like the seats"),
        ("Mayor 1st Choice,Mayor 2nd Choice", ["Ash,Birch"], ""),
        ("Mayor 1st Choice,Mayor 3rd Choice", ["Ash,Birch"], "one column for each rank"),
        ("Mayor 1st Choice,Mayor 2nd Choice", [",Birch"], "some ranks are empty"),
        ("Board,", ["Ash,Birch", "Ash,"], "some seats are empty"),
        ("Board,", ["Ash,Ash"], "more than one vote"),
        ("Measure 1,Measure 2", ["Yes,No", "No,Yes", "undervote,No"], ""),
    ],
)
def test_ess_columns_that_may_not_be_contests(exports, headings, rows, problem):
    text = f"Cast Vote Record,{headings}\n" + "".join(f"{n},{r}\n" for n, r in enumerate(rows, 1))
    first = headings.split(",")[0].removesuffix(" 1st Choice")
    (contest,) = exports.read(text, keep={first: first}.get).contests.values()
    found = contest.as_ranked().problem
    assert problem in found and bool(problem) == bool(found)


def hart(sequence, *options, more=""):
    return (
        '<Cvr xmlns="http://tempuri.org/CVRDesign.xsd"><Contests><Contest><Name>City\nMayor</Name>'
        f"<Id>c1</Id><Options>{''.join(options)}</Options>{more}</Contest></Contests>"
        f"<BatchSequence>{sequence}</BatchSequence><BatchNumber>4</BatchNumber>"
        f"<CvrGuid>g{sequence}</CvrGuid></Cvr>"
    )


def option(name, value=1):
    return f"<Option><Name>{name}</Name><Value>{value}</Value></Option>"


def write_in(status):
    data = f"<WriteInData><WriteInDataStatus>{status}</WriteInDataStatus></WriteInData>"
    return f"<Option><Value>1</Value>{data}</Option>"


def test_hart(exports):
    records = exports.read(
        {
            "a.xml": hart(9, option("AshBirch")),
            "a.xml.sig.xml": "<Signature/>",
            "b.xml": hart(2, option("Ash\nBirch")),
            "c.xml": hart(3, option("Ash\nBirch"), option("Cedar"), more="<Overvoted/>"),
            "d.xml": hart(4, write_in("Unresolved")),
            "e.xml": hart(5, write_in("Rejected")),
            "WriteIn/1.png": b"\x89PNG",
            "scans.csv": "#FormatVersion 1\n#CvrId,UniqueIdentifier,Workstation\n"
            + "".join(f"G{n},id{n},W1\n" * 2 for n in (2, 3, 4, 5, 9)),
        }
    )
    mayor = records.contests["City Mayor"]
    assert by_card(mayor) == ["Ash Birch", "Ash Birch", "overvote", "write-in", "blank"]
    assert mayor.votes_allowed is None
    assert places(records)[:2] == [("W1", "4", 5, "id9"), ("W1", "4", 1, "id2")]


def test_harts_tabulators_are_the_names_of_its_zips(exports):
    zips = {f"{n}.zip": exports.zip(n, {"a.xml": hart(1, option(n))}).read_bytes() for n in "AB"}
    records = exports.read(zips)
    assert places(records) == [("A", "4", 1, ""), ("B", "4", 1, "")]
    assert records.contests["City Mayor"].totals() == {"A": 1, "B": 1}
    assert list_contests([exports.folder / "cvr.zip"]) == ["City Mayor"]


def test_hart_rankings_and_repeats(exports):
    mayor = exports.read({"a.xml": hart(1, option("Ash", "010"))}).contests["City Mayor"]
    assert mayor.ranked and by_card(mayor) == [">Ash"]
    assert "a.xml, and cvr.zip/b.xml" in exports.refusal({"a.xml": hart(1), "b.xml": hart(1)})


CLEAR_BALLOT = """\
RowNumber,BoxID,BoxPosition,BallotID,ScanComputerName,Remade,\
Choice_1_1:Measure A: Parks:Vote For 1:Yes:,Choice_2_1:Measure A: Parks:Vote For 1:No:,\
Choice_3_1:Mayor:1:Vote For 1:Ash:Tree,Choice_4_1:Mayor:2:Vote For 1:Ash:Tree
1,ED-1,2,ED-1+10005,Scan1,0,1,0,1,0
2,ED-1,1,ED-1+10003,Scan1,1,1,1,,
"""
OLDER_CLEAR_BALLOT = {
    "x.cvr.csv": "BallotID,Choice_1_1,Choice_2_1,Choice_3_1\nAB+10007,1,,0\nAB+10003,,1,\n",
    "x.choices.csv": "ChoiceID,ContestID,ChoiceName\n1,1,Ash\n2,2,Birch\n3,1,Cedar\n",
    "x.contests.csv": "ContestID,ContestName\n1,MAYOR\n2,MAYOR\n",
}


def test_clear_ballot(exports):
    records = exports.read(CLEAR_BALLOT)
    assert by_card(records.contests["Measure A: Parks"]) == ["Yes", "overvote"]
    assert by_card(records.contests["Mayor"]) == ["Ash", "absent"]
    assert places(records)[0] == ("Scan1", "ED-1", 2, "ED-1+10005")


def test_older_clear_ballot(exports):
    records = exports.read(OLDER_CLEAR_BALLOT)
    assert {name: by_card(each) for name, each in records.contests.items()} == {
        "MAYOR (contest 1)": ["Ash", "absent"],
        "MAYOR (contest 2)": ["absent", "Birch"],
    }
    assert places(records) == [("", "AB", 2, "AB+10007"), ("", "AB", 1, "AB+10003")]
    assert "from x.contests.csv" in exports.refusal(OLDER_CLEAR_BALLOT["x.cvr.csv"], "x.cvr.csv")


def nist_record(number, *selections, **position):
    def snapshot(name, chosen):
        positions = [{"HasIndication": "yes", "NumberVotes": 1, **position}]
        marked = [{"ContestSelectionId": each, "SelectionPosition": positions} for each in chosen]
        return {"@id": name, "CVRContest": [{"ContestId": "c", "CVRContestSelection": marked}]}

    return {
        "BallotAuditId": f"id{number}",
        "BatchId": "7",
        "BatchSequenceId": number,
        "CreatingDeviceId": "d",
        "CurrentSnapshotId": "new",
        "CVRSnapshot": [snapshot("old", ["s2"]), snapshot("new", selections)],
    }


def nist_report(*records):
    selections = [{"@id": f"s{n}", "CandidateIds": [f"p{n}"]} for n in (1, 2)]
    contest = {"@id": "c", "Name": "Mayor", "VotesAllowed": 1, "ContestSelection": selections}
    candidates = [{"@id": "p1", "Name": "Ash"}, {"@id": "p2", "Name": "Birch"}]
    return {
        "CVR": list(records),
        "Election": [{"@id": "e", "Candidate": candidates, "Contest": [contest]}],
        "ReportingDevice": [{"@id": "d", "SerialNumber": "S9"}],
    }


def as_xml(name, value):
    if isinstance(value, list):
        return "".join(as_xml(name, each) for each in value)
    if not isinstance(value, dict):
        return f"<{name}>{value}</{name}>"
    inside = "".join(as_xml(key, each) for key, each in value.items() if key != "@id")
    object_id = f' ObjectId="{value["@id"]}"' if "@id" in value else ""
    return f"<{name}{object_id}>{inside}</{name}>"


@pytest.fixture(params=["json", "xml"])
def read_nist(request, exports):
    def read(*records):
        report = nist_report(*records)
        content = as_xml("CastVoteRecordReport", report) if request.param == "xml" else report
        return read_records([exports.write(f"report.{request.param}", content)])

    return read


def test_nist(read_nist):
    records = read_nist(
        nist_record(8, "s1", IsAllocable="yes"),
        nist_record(2, "s1", IsAllocable="no"),
        nist_record(3, "s1", "s2", IsAllocable="unknown"),
        nist_record(4, "s2"),
        nist_record(5, "s2", HasIndication="no"),
        nist_record(6, "", CVRWriteIn={"Text": "Fir"}),
    )
    marks = ["Ash", "blank", "overvote", "Birch", "blank", "write-in"]
    assert by_card(records.contests["Mayor"]) == marks
    assert places(records)[0] == ("S9", "7", 6, "id8")


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (nist_record(1, "s1", Rank=10**9), "which no ballot has"),
        (nist_record(1, "s1", NumberVotes=3), "carries 3 votes"),
        (nist_record(1, "s9"), 'no choice "s9"'),
    ],
)
def test_nist_contests_that_cannot_be_audited(read_nist, record, words):
    assert words in read_nist(record).contests["Mayor"].problem
