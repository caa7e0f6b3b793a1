"""A refusal's advice works when it is followed."""

from pathlib import Path

import pytest

from audit.advice import Use
from audit.errors import AuditError, Question
from audit.workflow.setting_up import answered, prepare
from tests.readers.files import text_file, xlsx
from tests.requests import request_of

CASES = Path(__file__).parents[1] / "readers/results/cases"
SIMPLE = "Candidate,Votes / Ash,60 / Birch,40"
FIRST_PREFERENCES = "First preferences / Candidate,Votes / Ash,60 / Birch,30 / Cedar,10"
SHEET = [["Candidate", "Votes"], ["Ash", 60], ["Birch", 40]]
MOST_STEPS = 4


def file(text, name):
    return text_file(text.replace(" / ", "\n"), name) if isinstance(text, str) else text


def asking(results=SIMPLE, manifest=None, **options):
    manifests = [file(manifest, "m.csv")] if manifest else []
    if not manifest:
        options.setdefault("ballots", 2000)
    return request_of([file(results, "r.csv")] if results else [], manifests, **options)


def case(name, **options):
    return asking((CASES / f"{name}.csv").read_text(encoding="utf-8"), **options)


def refusal_of(request):
    try:
        prepare(request)
    except AuditError as error:
        return error
    return None


def cures(error):
    """Return the options that a refusal gives with their values."""
    if isinstance(error, Question):
        return [[answer.given] for answer in error.answers]
    uses = [part for part in error.cure.parts if isinstance(part, Use) and part.value]
    columns = [use for use in uses if use.value.startswith("ignore=")]  # These go together.
    return [[use] for use in uses if use not in columns] + ([columns] if columns else [])


def can_be_set_up(request, earlier=()):
    """Follow every cure, and every cure after that. None may lead back to the same refusal."""
    error = refusal_of(request)
    if error is None:
        return True
    assert str(error) not in earlier, f"Its own advice leads back to: {error}"
    if len(earlier) == MOST_STEPS:
        return False
    ends = [
        can_be_set_up(answered(request, *cure), (*earlier, str(error))) for cure in cures(error)
    ]
    return any(ends)


REFUSED = {
    "seats": case("two-seats", contest="Council", ballots=100),
    "primary": case("primary"),
    "rounds": case("ranked"),
    "split votes": case("split-votes"),
    "first preferences": asking(FIRST_PREFERENCES),
    "ranked, with columns in doubt": asking("STV / Candidate,Alpha,Beta / Ash,60,1 / Birch,40,2"),
    "a state that ranks": asking(
        "State,Candidate,Votes / Maine,Ash,4 / Maine,Birch,3 / Maine,Elm,2"
    ),
    "a label": asking("Candidate,Votes / Ash,60 / Blank,70 / Birch,10"),
    "a wrong total": asking(f"{SIMPLE} / Total,170"),
    "a share": asking("Contest,Choice,Votes / Bond (2/3),Yes,70 / Bond (2/3),No,30"),
    "none of the above": asking(f"{SIMPLE} / NOTA,70"),
    "a mark of who won": asking("Candidate,Votes,Elected / Ash,60,Perhaps / Birch,40,No"),
    "seats in a note": asking(f"Councillors to be elected,2 / {SIMPLE} / Cedar,30"),
    "a bare count": asking(f"{SIMPLE} / Ballots cast,110", ballots=210),
    "an unknown place": asking("Zone,Candidate,Votes / A,Ash,6 / A,Birch,4 / B,Ash,5 / B,Birch,3"),
    "an unlabelled total": asking("Precinct,Ash,Birch / East,6,4 / West,5,3 / Oakton,11,7"),
    "two headed alike": asking("Candidate,Votes,Votes / Ash,60,5 / Birch,40,30"),
    "two of names": asking("Name,Candidate,Votes / Jo,Ash,60 / Al,Birch,40"),
    "a column with no heading": asking("Candidate,Votes,,Note / Ash,60,5,a / Birch,40,30,b"),
    "results with no headings": asking("Ash,60 / Birch,40"),
    "results headed by a year": asking("Who,2026 / Ash,60 / Birch,40"),
    "party lines": asking("Office,Name,Party,Votes / A,Ash,R,6 / A,Ash,S,1 / A,Birch,T,4"),
    "an empty count": asking("Precinct,Name,Votes / A,Ash,6 / A,Birch,4 / B,Ash, / B,Birch,"),
    "two places of one name": asking("Precinct,Ash,Birch / Hall,6,4 / Hall,5,3 / Farm,9,2"),
    "sheets": asking(xlsx(SHEET, [SHEET[0], ["Ash", 7], ["Birch", 9]])),
    "a manifest with no headings": asking(manifest="A,70 / B,40"),
    "a manifest's unknown headings": asking(manifest="Alpha,Beta / A,70 / B,40"),
    "a manifest's two counts": asking(manifest="Batch,Ballots,Ballots / A,70,71 / B,40,40"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_following_the_advice_ends_in_an_audit(name):
    assert refusal_of(REFUSED[name])
    assert can_be_set_up(REFUSED[name])


def test_the_column_of_sorted_bundles_can_be_named(office):
    office.write("m.csv", "Bundle,Papers,Pile\n1,60,Ash\n2,40,Birch\n")
    line = "init --reported Ash=60 --reported Birch=40 --sorted --manifest m.csv --ballots 100"
    office.refused(line, saying="counted-for=HEADER")
    office(line, "--column", "counted-for=Pile")
    assert office.contest()["ballots"] == 100


def test_a_bad_contest_points_to_the_good_ones(cases):
    line = "init --results other-contest.csv --ballots 1000"
    assert "Clerk" in cases.refused(line, saying="(Governor), with --contest")
    assert cases.json(line, "--contest", "Governor")["contests"][0]["winners"] == ["Ash"]


@pytest.mark.parametrize(
    "results",
    [
        (CASES / "ranked.csv").read_text(encoding="utf-8"),
        "First preferences\nContest,Candidate,Votes\nMayor,Ash,7\nMayor,Birch,8\nMayor,Cedar,5\n",
    ],
    ids=["rounds", "first preferences"],
)
def test_a_ranked_count_is_set_up_from_its_ballots(office, results):
    office.write("r.csv", results)
    office.refused("init --results r.csv --ballots 1000", saying="--records")
    rankings = ["Ash"] * 350 + ["Birch"] * 400 + ["Cedar>Ash"] * 250
    rows = (f"Box 1,{number},{marks}" for number, marks in enumerate(rankings, 1))
    office.write("cvr.csv", "\n".join(["Batch Name,Ballot Number,Mayor", *rows]))
    office.manifest(1000)
    line = "init --results r.csv --manifest manifest.csv --records cvr.csv --ranked maine"
    assert office.json(line, "--winner", "Ash")["contests"][0]["winners"] == ["Ash"]
