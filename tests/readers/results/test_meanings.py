"""Labels that could be a candidate or a figure."""

import random
import re

import pytest

from audit.errors import AuditError
from audit.readers.results import Answers, headings, labels, parse_treat, read_reported, read_totals
from audit.readers.results.labels import Kind, is_term, kind_of
from tests.readers.files import text_file
from tests.readers.results.reading import ASH_BIRCH, SIMPLE, offered, one, read, refusal, votes

PATTERNS = (
    *labels.KEYWORDS.values(),
    *labels.WHOLE_LABELS.values(),
    labels.FILLERS,
    *headings.HEADINGS.values(),
    headings.UNUSED_HEADINGS,
)
RUNS = {
    run.strip() for text in PATTERNS for run in re.findall(r"[a-z ]{2,25}", text.replace("?", ""))
}
KNOWN = sorted({*RUNS, *(word for run in RUNS for word in run.split())} - {""})
COUNTS_OF_PEOPLE = (Kind.BALLOTS, Kind.VERIFIED, Kind.TURNOUT, Kind.ELECTORATE)


def as_rows(tally):
    return "Contest,Candidate,Votes\n" + "".join(f"Mayor,{name},{n}\n" for name, n in tally.items())


def as_columns(tally):
    return f"{','.join(tally)}\n{','.join(map(str, tally.values()))}"


def as_columns_by_precinct(tally):
    first = ",".join(str(n // 3) for n in tally.values())
    second = ",".join(str(n - n // 3) for n in tally.values())
    return f"Precinct,{','.join(tally)}\nEast,{first}\nWest,{second}"


def winning_votes(tally, layout):
    """Return the votes of whoever is read as the winner, or None if anything is refused."""
    try:
        if layout is None:
            found = read_totals("Mayor", list(tally.items()), Answers())
        else:
            found = read_reported([text_file(layout(tally))], Answers())
    except AuditError:
        return None
    if any(contest.refusal for contest in found.contests):
        return None
    return max(candidate.reported for c in found.contests for candidate in c.candidates)


@pytest.mark.parametrize("layout", [as_rows, as_columns, as_columns_by_precinct, None])
def test_renaming_a_choice_to_a_known_word_never_changes_the_winner_in_silence(layout):
    assert len(KNOWN) > 400
    chance = random.Random(20)
    changed = []
    for word in KNOWN:
        for size, place in ((2, 0), (3, 0), (3, chance.randint(1, 2))):
            counts = sorted(chance.sample(range(100, 1000), size), reverse=True)
            names = ["Ash", "Birch", "Cedar"][:size]
            names[place] = word.capitalize()
            tally = dict(chance.sample(list(zip(names, counts, strict=True)), size))
            # Ballots cast 900, Ash 500, Birch 300 is an ordinary result, and is read as one.
            is_ordinary = size == 3 and counts[0] >= sum(counts[1:])
            if is_ordinary and is_term(word) and kind_of(word) in COUNTS_OF_PEOPLE:
                continue
            if winning_votes(tally, layout) not in (None, counts[0]):
                changed.append(tally)
    assert changed == []


@pytest.mark.parametrize(
    ("text", "label", "meaning"),
    [
        (f"{SIMPLE} / Blank,45", "Blank", "blank"),
        (f"{SIMPLE} / Rejected,70", "Rejected", "rejected"),
        (f"{SIMPLE} / No vote,70", "No vote", "blank"),
        (f"{SIMPLE} / Undervotes,70", "Undervotes", "blank"),
        (f"{SIMPLE} / Abstain,70", "Abstain", "ignore"),
        ("Name,Party,Votes / Ash,Lab,60 / Birch,Con,40 / Blank,Green,3", "Blank", "blank"),
        ("Ash,Birch,Void / 60,40,50", "Void", "rejected"),
        ("Ash,Source,Birch / 60,70,40", "Source", "ignore"),
    ],
)
def test_a_label_with_two_meanings_is_asked_about_and_either_answer_works(text, label, meaning):
    assert offered(refusal(text)) == [f"treat {label}=candidate", f"treat {label}={meaning}"]
    assert votes(one(text, treat=[f"{label}={meaning}"])) == ASH_BIRCH
    assert list(votes(one(text, treat=[f"{label.lower()}=candidate"]))).count(label) == 1


@pytest.mark.parametrize(
    "text",
    [
        f"{SIMPLE} / Blank,5",
        f"{SIMPLE} / Rejected ballots,45",
        f"{SIMPLE} / Blank,70 / Valid votes,100",
        f"{SIMPLE} / Undervotes,90 / Seats,2",
    ],
)
def test_a_figure_that_is_small_or_explained_is_not_in_doubt(text):
    assert votes(one(text)) == ASH_BIRCH


def test_a_term_that_the_file_uses_throughout_is_not_in_doubt():
    text = "Race,Name,Votes / A,Ash,6 / A,Under Votes,9 / B,Elm,7 / B,Under Votes,8"
    assert [contest.refusal for contest in read(text)] == [None, None]


@pytest.mark.parametrize(
    "text",
    [
        "Choice,Votes / Approved,400 / Rejected,600",
        "Approved,Rejected / 400,600",
        "Precinct,Choice,Votes / 1,Rejected,500 / 1,Approved,100 / 2,Rejected,100 / 2,Approved,300",
    ],
)
def test_approved_and_rejected_are_the_two_choices(text):
    contest = one(text)
    assert (votes(contest), contest.rejected) == ({"Approved": 400, "Rejected": 600}, None)


def typed(*totals, treat=()):
    return read_totals("Mayor", totals, Answers(treat=parse_treat(treat))).contests[0]


@pytest.mark.parametrize(
    "last", [("Others", 5000), ("Total", 555), ("Undervotes", 623), ("No vote", 320)]
)
def test_a_typed_figure_never_wins(last):
    contest = typed(("Ash", 300), ("Birch", 250), last)
    assert contest.refusal is not None
    assert [c.name for c in contest.candidates if not c.lump] == ["Ash", "Birch"]


def test_typed_totals_are_read_as_rows_are():
    contest = typed(("Ash", 60), ("Birch", 40), ("Write-ins", 3), ("Others", 7), ("Total", 110))
    assert (contest.name, contest.write_ins, contest.refusal) == ("Mayor", 3, None)
    assert [(c.name, c.lump) for c in contest.candidates][2:] == [("Others", True)]
    assert typed(("Yes", 80), ("No vote", 120)).refusal is not None
    assert (
        votes(typed(("Yes", 80), ("No vote", 120), treat=["No vote=candidate"]))["No vote"] == 120
    )


@pytest.mark.parametrize("texts", [["Blank"], ["Blank=person"], ["Blank=blank", "blank=candidate"]])
def test_a_bad_meaning_is_refused(texts):
    with pytest.raises(AuditError):
        parse_treat(texts)
