"""The totals of a ranked count are never taken for most votes."""

import pytest

from audit.readers.results import Answers, read_reported
from audit.readers.results.ranked import NotMostVotes
from tests.readers.files import text_file
from tests.readers.results.reading import one, refusal

NO_MAJORITY = "Candidate,Votes / Ash,45 / Birch,40 / Cedar,15"
MAJORITY = "Candidate,Votes / Ash,55 / Birch,30 / Cedar,15"
LONG_TITLE = "The General Election for the House of Representatives, in every division:"


@pytest.mark.parametrize(
    "text",
    [
        f"{LONG_TITLE} First Preferences / {NO_MAJORITY}",
        f"{LONG_TITLE} Two Candidate Preferred / Candidate,Votes / Ash,55 / Birch,45",
        "Two Party Preferred / Division,Labor Votes,Liberal Votes / North,55,45",
        "First preferences / Candidate,Alpha,Beta / Ash,45,1 / Birch,40,2",
        f"Mayor First Choice / {NO_MAJORITY}",
        f"Mayor (Rank up to 3) / {NO_MAJORITY}",
        f"{NO_MAJORITY} / Informal,4",
        "State,Candidate,Votes / Alaska,Ash,45 / Alaska,Birch,40 / Alaska,Cedar,15",
    ],
)
def test_the_ballots_are_asked_for(text):
    error = refusal(text)
    assert isinstance(error, NotMostVotes)
    assert "ranking on every ballot" in str(error)
    assert "1/2" not in str(error)


@pytest.mark.parametrize(("text", "is_refused"), [(NO_MAJORITY, True), (MAJORITY, False)])
def test_in_a_state_that_ranks_only_a_majority_will_do(text, is_refused):
    file = text_file(text.replace(" / ", "\n"), "20221108__me__general.csv")
    (contest,) = read_reported([file], Answers()).contests
    assert bool(contest.refusal) == is_refused


def test_a_majority_of_first_preferences_can_be_audited_only_as_a_majority():
    assert "r0=1/2" in str(refusal(f"First preferences / {MAJORITY}"))
    one(f"First preferences / {MAJORITY}", needing_half=("r0",))
    assert refusal(f"First preferences / {MAJORITY}", needing_half=("Another",))
    assert refusal(f"First preferences / {NO_MAJORITY}", needing_half=("r0",))
