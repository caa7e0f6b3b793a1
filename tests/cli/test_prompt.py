"""What is saved at the prompt is what was meant."""

import io
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.cli.session.keys import Command, Keypad
from audit.contests.contest import Candidate, Contest
from audit.contests.most_votes import MostVotes
from audit.errors import AuditError
from audit.workflow import correcting, recording
from audit.workflow.audit_file import AuditFile
from tests.office import SEED, SEEDS
from tests.test_session import answer, finish, sampled, start

AWKWARD = [*"0129#*-/.+qQuUtfh", "10", "Quit", "undo", "Mark File", "Jo Tally", "1+2", "3 Oaks"]


def lines(*typed):
    return "".join(f"{each}\n" for each in typed)


def standing():
    """Return each ballot's marks as they stand, in the order of entry."""
    current = AuditFile(Path("audit.db")).current().sets[0].rounds[-1]
    return [
        "+".join(*current.marks_on(draw).values())
        for draw in current.ballots
        if current.marks_on(draw)
    ]


def test_marks_joined_by_a_plus_are_one_ballot(official):
    official.seeded(4)
    terminal = start()
    terminal.expect_exact("1/4")
    terminal.send("1+2")
    terminal.expect_exact("an overvote")
    answer(terminal, ("2/4", "1x"), ("stays saved as Ash", "#"), ("4/4", "2+1"))
    terminal.expect_exact("Not yet confirmed")
    terminal.sendline("q")
    finish(terminal)
    assert standing() == ["Ash+Birch", "Ash", "write-in", "Ash+Birch"]


@pytest.mark.parametrize("typed", ["1 + 2", "1,2", "1 and 2", "1/2"])
def test_marks_joined_in_another_way_save_neither(official, typed):
    official.seeded(2)
    terminal = start()
    answer(terminal, ("1/2", typed), ("Enter that ballot again", "#"), ("2/2", typed))
    answer(terminal, ("Enter that ballot again", "q"))
    finish(terminal)
    assert standing() == ["write-in"]


def test_a_number_of_two_digits_is_one_ballot(office):
    office(
        "init --ballots 1050", *(f"--reported={c}x={90 - i}" for i, c in enumerate("abcdegijklmn"))
    )
    office.seeded(2)
    terminal = start()
    answer(terminal, ("1/2", "12"), ("2/2", "q"))
    finish(terminal)
    assert standing() == ["nx"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*AWKWARD, "Ash"]), min_size=2, max_size=4, unique_by=str.lower))
def test_a_name_means_that_candidate_or_is_refused_and_every_choice_can_be_entered(names):
    candidates = tuple(Candidate(name=name, reported=9 - i) for i, name in enumerate(names))
    contest = Contest(name="Mayor", ballots=99, candidates=candidates, rule=MostVotes())
    keypad = Keypad(contest, (Command.UNDO, Command.TALLY, Command.FILE, Command.QUIT))

    def read(line):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("sys.stdin", io.StringIO(f"{line}\n"))
            return keypad.read("")

    for name in names:
        for word in (name, name.split()[-1]):
            assert not word.startswith(tuple(keypad.instant))
        with suppress(AuditError):
            assert read(name) == (name,)
        assert read(f'"{name}"') == (name,)
    assert all(read(key) == (mark,) for key, mark in keypad.keys.items())
    assert read(":quit") is Command.QUIT


def test_a_word_that_is_a_candidate_and_an_action_is_refused(office):
    office("init --reported Q=600 --reported 'Jo Tally=400' --ballots 1000")
    office.seeded(3)
    told = office("session", input=lines("q", "tally", '"Q"', "Jo Tally", ":q"))
    assert told.count("could be a vote for") == 2
    assert standing() == ["Q", "Jo Tally"]


def test_candidates_are_in_the_order_of_the_printed_sheet(office):
    office("init --reported Cedar=600 --reported Ash=400 --ballots 1000")
    office.seeded(2)
    office("session", input=lines("1"))
    assert standing() == ["Ash"]
    assert "Votes for Ash: 400" in office("session", input=lines("1", "", "h", "y", 400))


def meanwhile(monkeypatch, act, *, before_key=1):
    """Have someone else act while the prompt waits for a key."""
    read, calls = Keypad.read, []

    def waiting(keypad, prompt):
        calls.append(prompt)
        if len(calls) == before_key:
            act(AuditFile(Path("audit.db")))
        return read(keypad, prompt)

    monkeypatch.setattr(Keypad, "read", waiting)


@pytest.mark.parametrize("typed", [("1", "1", "1"), ("tally", "Ash=5 Birch=0")])
def test_nothing_read_from_the_old_list_is_saved_under_a_new_seed(official, monkeypatch, typed):
    official.seeded(5)
    meanwhile(
        monkeypatch,
        lambda file: correcting.correct_seed(file, 3, "Typo", SEEDS[0], none_pulled=True),
    )
    told = official("session", input=lines(*typed, "y", "2"))
    first = official.json("draw")["ballots"][0]
    assert standing() == ["Birch"]
    assert f"1/5  {first['batch']}, ballot {first['position']} " in told.split("new pull list")[-1]


def test_undo_leaves_another_prompts_entry_alone(official, monkeypatch):
    last = int(official.seeded(5)[-1]["Draw"])
    meanwhile(
        monkeypatch,
        lambda file: recording.record_ballot(file, last, {"Mayor": ("Birch",)}),
        before_key=2,
    )
    told = official("session", input=lines("1", "undo", "undo"))
    assert told.count("Undone") == 1 and "left to undo" in told
    assert official.json("status")["open_round"]["recorded"] == 1
    assert AuditFile(official.folder / "audit.db").current().sets[0].rounds[0].marks_on(last)


@pytest.mark.parametrize(
    "typed",
    [("1", "1", "1", "undo", "2"), ("tally", "Ash=3 Birch=0", "undo", "Ash=2 Birch=1")],
)
def test_the_entry_that_closes_an_unseeded_round_is_corrected(unseeded, typed):
    unseeded("session", input=lines(3, "", *typed, ""))
    assert sampled(unseeded) == [2, 1]
    assert "corrected" in unseeded("log") and "voided" not in unseeded("log")


def test_a_key_past_the_end_of_the_round_is_not_dropped_in_silence(official):
    official.seeded(1)
    assert "that was not saved" in official("session", input=lines("1", "2"))


def test_a_hand_count_with_a_dropped_digit_is_asked_for_again(unseeded):
    told = unseeded("session", input=lines("h", "y", 490, 51, "", 0, "", 1000, "y"))
    assert "unexplained" in told and unseeded.contest()["verdict"] == "hand-count"
    told = unseeded("session", input=lines(490, 500, "", 10, "", 1000, "y"))
    assert "By the count, Birch wins" in told
    assert "posterior" not in told


def test_a_hand_count_of_two_seats_asks_for_the_unused_votes(office):
    office("init --reported A=70 --reported B=60 --reported C=20 --seats 2 --ballots 100")
    office("session", input=lines("h", "y", 70, 60, 20, "", 5, 40, "", 100, "y"))
    assert office.contest()["verdict"] == "confirmed"


def test_an_uncontested_contest_can_be_counted_by_hand(office):
    office("init --reported A=70 --reported B=60 --seats 2 --ballots 100")
    office("session", input=lines("h", "y", 70, 60, 0, 5, 60, "", 100, "y"))
    assert office.contest()["hand_count"] == {"A": 70, "B": 60}


def test_a_skipped_round_is_read_again_without_dice(shared_sample):
    office = shared_sample
    office.seeded(40)
    office("record --contest Mayor Ash=40 Birch=0")
    entry = office.json("record --contest Levy Yes=20 No=20")["entry"] - 1
    office.seeded(3, seed=SEEDS[0])
    office("record Yes=2 No=1")
    office(f"correct {entry} --reason Misread Ash=20 Birch=20")
    told = office("session", input=lines("", "", "1", "1", "2", ""))
    assert "Mayor skipped a round" in told and "The digits" not in told
    assert sampled(office, "Mayor") == [22, 21]
    assert (office.folder / "audit-round-3.html").exists()


def test_the_same_tally_twice_is_asked_about(unseeded):
    tally = ("tally", "Ash=1 Birch=1")
    unseeded("session", input=lines(4, SEED, "", "y", *tally, *tally, "n", *tally, "y"))
    assert sampled(unseeded) == [2, 2]
