import random
from collections import Counter

import pytest

from audit.errors import AuditError
from audit.readers.records import documents, read_records, sheets
from audit.readers.records.result import RecordedChoice
from benchmarks.json_exports import write_json_export
from tests.readers.records.exports import DOMINION, DOMINION_HEAD, by_card, places

MAYOR = ["Ash", "Birch", "overvote", "blank", "write-in"]
COUNCIL = ["Cedar+Elm", "absent", "Fir", "overvote", "blank"]


def test_marks_places_and_choices(exports):
    records = exports.read(DOMINION)
    mayor, council = records.contests.values()
    assert (by_card(mayor), by_card(council)) == (MAYOR, COUNCIL)
    assert mayor.totals() == {"Ash": 1, "Birch": 1, "write-in": 1}
    assert mayor.choices == (RecordedChoice("Ash", "DEM"), RecordedChoice("Birch", "REP"))
    assert (council.votes_allowed, council.cards, council.codes.itemsize) == (2, 4, 1)
    assert places(records) == [
        ("1", "1", 2, "1-1-7"),
        ("1", "1", 1, "1-1-2"),
        ("2", "1", 1, "2-1-1"),
        ("1", "1", 3, "1-1-40"),
        ("2", "1", 2, "2-1-2"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        DOMINION.replace(",", ";"),
        DOMINION.replace(",", "\t").encode("utf-16"),
        DOMINION.replace("\n", "\r"),
        DOMINION.replace("\n", ",,\r\n\r\n").encode("utf-8-sig"),
        DOMINION.replace("1,1,1,7,1-1-7", '="1",="1",="1",="7",="1-1-7"'),
        DOMINION.replace("1-1-7,1,0", "1-1-7,1 (97%),0 (0%)"),
        DOMINION.replace("1-1-7", "1/1/2007"),
        DOMINION.replace("Ash", '"Ash\n"').rstrip(),
    ],
)
def test_other_ways_of_saving_read_the_same(exports, saved):
    clean, records = exports.read(DOMINION), exports.read(saved)
    assert [by_card(each) for each in records.contests.values()] == [MAYOR, COUNCIL]
    assert places(records) == places(clean)


def test_many_blocks_agree_with_a_count_by_hand(exports, monkeypatch):
    monkeypatch.setattr(sheets, "_BLOCK", 700)
    dice, rows, expected = random.Random(1), [], []
    for card in range(1, 400):
        marks = [dice.choice("001") for _ in range(6)]
        rows.append(f'{card},1,{card % 7},{card},"id\n{card}",{",".join(marks)}\n')
        names = [n for n, mark in zip(("Cedar", "Elm", "Fir"), marks[3:], strict=True) if int(mark)]
        expected.append("overvote" if len(names) > 2 else "+".join(names) or "blank")
    text = DOMINION_HEAD + "".join(rows)
    records = exports.read(text)
    assert by_card(records.contests["Council"]) == expected
    assert records.positions.tolist() == [card // 7 + 1 for card in range(399)]
    assert "row 5, and cvr.csv, row 404" in exports.refusal(text + rows[0])


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("6,1,1,7,x7,1,0,0,,,", 'same place in batch "1": cvr.csv, row 5, and cvr.csv, row 10'),
        ("6,1,1,8,1-1-2,1,0,0,,,", 'id "1-1-2": cvr.csv, row 6, and cvr.csv, row 10'),
        ("6,1,1,eight,1-1-8,1,0,0,,,", 'row 10: "eight" is not the number of a card'),
        ("6,1,1,8,1-1-8,1,0", "row 10: the headings call for 11 cells, and the row has 7"),
        ("6,1,1,8,1-1-8,1,0,0,,,,1", "and the row has 12"),
        ('6,1,1,8,"1-1-8,1,0,0,,,\n7,1,1,9,1-1-9,1,0,0,,,', "row 10: a quotation mark"),
        ("\n" * 900 + "6,1,1,7,,1,0,0,,,", "row 5, and cvr.csv, row 910"),
        ("Total,,,,,1,1,1,1,1,1", "row 10 is not a card"),
    ],
)
def test_a_bad_row_is_refused_by_its_number(exports, row, words):
    assert words in exports.refusal(f"{DOMINION}{row}\n")


@pytest.mark.parametrize(
    ("cells", "words"),
    [("2,0,0", 'holds "2"'), ("1,,0", '"Birch" is empty'), ("*,*,*", "the votes are redacted")],
)
def test_a_bad_cell_spoils_only_its_contest(exports, cells, words):
    mayor, council = exports.read(f"{DOMINION}6,1,1,8,1-1-8,{cells},1,0,0\n").contests.values()
    assert "row 10" in mayor.problem and words in mayor.problem
    assert by_card(council) == [*COUNCIL, "Cedar"]
    with pytest.raises(AuditError, match="row 10"):
        mayor.totals()


def test_a_redacted_card_has_no_record_but_keeps_its_position(exports):
    records = exports.read(DOMINION + "6,1,1,1,1-1-1,*,*,*,,,\n")
    assert by_card(records.contests["Mayor"]) == MAYOR
    assert records.positions.tolist() == [3, 2, 1, 4, 2]
    assert "redacted" in records.notes[0]


def test_summed_rows_are_no_cards_and_leave_gaps(exports):
    records = exports.read(DOMINION + "Redacted and Aggregated,,,,,12,9,1,,,\n" * 2)
    assert records.contests["Mayor"].summed == {"Ash": 24, "Birch": 18, "write-in": 2}
    assert by_card(records.contests["Mayor"]) == MAYOR
    assert records.positions.tolist() == [7, 2, 1, 40, 2]


def test_a_batch_with_a_hidden_number_is_untied(exports):
    records = exports.read(DOMINION.replace("1,7,1-1-7", "1,X,X").replace("40,1-1-40", "X,X"))
    assert [bool(batch.untied) for batch in records.batches] == [True, False]
    assert records.positions.tolist() == [0, 0, 1, 0, 2]


def test_a_date_that_is_not_the_cards_place_is_left_out(exports):
    records = exports.read(DOMINION.replace("1-1-7", "3/4/2005"))
    assert records.imprinted[0].as_py() == "" and "dates" in records.notes[0]


def test_a_ranked_contest_is_never_read_as_most_votes(exports):
    ranked = DOMINION.replace(
        "Council (Vote For=2)", '"Council (Number of positions=1, Number of ranks=2)"'
    ).replace("Cedar,Elm,Fir", "Cedar(1),Elm(1),Cedar(2)")
    mayor, council = exports.read(ranked).contests.values()
    assert by_card(council) == ["Cedar+Elm", "absent", ">Cedar", "Cedar+Elm>Cedar", "blank"]
    with pytest.raises(AuditError, match="is a ranked contest"):
        council.counts()
    assert council.as_ranked().counts().total() == 5
    assert by_card(mayor) == MAYOR


def test_write_in_candidates_and_contests_of_one_name(exports):
    text = DOMINION.replace("Birch,Write-in", "Write-in,Birch").replace("Council", "MAYOR")
    contests = exports.read(text).contests
    assert list(contests) == ["Mayor (column 6)", "MAYOR (column 9)"]
    assert [choice.write_in for choice in contests["Mayor (column 6)"].choices] == [False, True]


def test_two_choices_of_one_name_spoil_their_contest(exports):
    mayor, _ = exports.read(DOMINION.replace("Birch", "Ash")).contests.values()
    assert 'two choices called "Ash"' in mayor.problem


def contest(*candidates, vote=True, **more):
    marks = [{"CandidateId": each, "PartyId": 1, "IsVote": vote} for each in candidates]
    return {"Id": 1, "Marks": marks, **more}


def session(record, *cards, **more):
    version = {"IsCurrent": True, "Cards": [{"Contests": card} for card in cards]}
    return {"TabulatorId": 2, "BatchId": 3, "RecordId": record, "Original": version, **more}


def json_export(*sessions):
    names = (("Ash", "Regular"), ("Birch", "Regular"), ("Write-in", "WriteIn"))
    candidates = [
        {"Id": number, "Description": name, "ContestId": 1, "Type": kind}
        for number, (name, kind) in enumerate(names, 1)
    ]
    return {
        "ContestManifest.json": {"List": [{"Id": 1, "Description": "Mayor", "VoteFor": 1}]},
        "CandidateManifest.json": {"List": candidates},
        "PartyManifest.json": {"List": [{"Id": 1, "Description": "Tree"}]},
        "CvrExport_1.json": {"Sessions": sessions[:1]},
        "CvrExport_2.json": {"Sessions": sessions[1:]},
    }


def test_json_reads_current_votes_alone(exports):
    adjudicated = session(9, [contest(1)], Modified=session(9, [contest(2)])["Original"])
    adjudicated["Original"]["IsCurrent"] = False
    older = session(20, Original={"IsCurrent": True, "Contests": [contest(1, 2, vote=False)]})
    records = exports.read(
        json_export(
            adjudicated,
            session(2, [contest(3)]),
            session(3, [contest(1, vote=False)]),
            session(4, [contest(1, OutstackConditionIds=[7])]),
            session(5, [contest(Overvotes=1)]),
            session(6, [], [contest(1)]),
            session(7, [], [contest(1)], SessionType="QRVote"),
            session(8, [contest(Marks="*** REDACTED ***")]),
            older,
        )
    )
    mayor = records.contests["Mayor"]
    marks = "Birch write-in blank blank overvote absent Ash Ash overvote"
    assert by_card(mayor) == marks.split()
    assert records.positions.tolist() == [9, 1, 2, 3, 4, 5, 6, 7, 10]
    assert (records.imprinted[0].as_py(), mayor.choices[0].party) == ("2-3-9", "Tree")


def test_json_without_record_ids_keeps_its_batches(exports):
    records = exports.read(json_export(session("X", [contest(1)]), session("X", [contest(1)])))
    (batch,) = records.batches
    assert (batch.name, batch.cards) == ("3", 2) and "where each card lies" in batch.untied
    assert records.contests["Mayor"].counts() == Counter({("Ash",): 2})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "CvrExport_1.json, session 1, and cvr.zip/CvrExport_2.json, session 1"),
        ({"CvrExport_2.json": '{"Sessions": [{"Tabul'}, "cut off"),
        ({"CvrExport_2.json": {"Sessions": [{"Original": 3}]}}, "session 1 is not laid out"),
        ({"CvrExport_2.json": {"Sessions": [session(2, [contest(Id=5)])]}}, "has contest 5"),
        ({"ContestManifest.json": None}, "has no ContestManifest.json"),
    ],
)
def test_json_refusals(exports, change, words):
    files = json_export(session(1, [contest(1)]), session(1, [contest(2)])) | change
    assert words in exports.refusal({name: each for name, each in files.items() if each})


def test_json_reads_the_same_at_once_and_as_a_stream(tmp_path, monkeypatch):
    export = write_json_export(tmp_path, cards=250, contests=2, seed=1)
    at_once = read_records([export])
    monkeypatch.setattr(documents, "_AT_ONCE", 0)
    streamed = read_records([export])
    assert len(at_once) == 250 and places(at_once) == places(streamed)
    for name, contest in at_once.contests.items():
        assert by_card(contest) == by_card(streamed.contests[name])
