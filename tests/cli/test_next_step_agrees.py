"""What the commands and the prompt say to do next fits where the official is."""

import pytest

from tests.office import SEED

CLOSE = "init --reported Ash=510 --reported Birch=490 --ballots 1000"
CLEAR = "init --reported Ash=600 --reported Birch=400 --ballots 1000"


@pytest.mark.parametrize("command", ["status", "plan"])
@pytest.mark.parametrize(("set_up", "step"), [(CLOSE, "start the count"), (CLEAR, "fix the first")])
def test_the_next_step_follows_the_advice(office, command, set_up, step):
    office(set_up)
    assert f"Next: {step}" in office(command)


def test_the_prompt_plans_only_rounds_whose_size_it_fixes(office):
    office(CLEAR)
    assert "not fixed first" in office("status")
    assert "not fixed first" not in office("session", input="q\n")


@pytest.mark.parametrize("mistyped", ["123", "1" * 20])
def test_a_seed_is_checked_before_it_is_read_back(office, mistyped):
    office(CLEAR)
    told = office("session", input=f"50\n{mistyped}\n{SEED}\n1\ny\nq\n")
    assert told.count("Read it back") == 1
    assert "Wrote the pull list" in told
