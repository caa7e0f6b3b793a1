"""The prompt, in a real pseudo-terminal and from a pipe."""

import signal
from functools import partial

import pexpect
import pytest

from tests.office import COMMAND, SEED, TWO_CONTESTS


def start(*options):
    # A test run in the background ignores Ctrl+C, and its children would too.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    words = ["session", *options]
    return pexpect.spawn(COMMAND, words, encoding="utf-8", timeout=90, preexec_fn=heed)


def answer(terminal, *pairs):
    for question, reply in pairs:
        terminal.expect_exact(question)
        terminal.sendline(reply)


def finish(terminal):
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == 0 and "Traceback" not in terminal.before


def sampled(office, name=None):
    return [each["sampled"] for each in office.contest(name)["candidates"]]


def test_from_an_empty_folder_to_a_report(office):
    terminal = start()
    answer(
        terminal,
        ("results file", ""),
        ("contest's name", "Mayor"),
        ("Candidate:", "Ash"),
        ("Votes reported", "800"),
        ("Candidate (", "Birch"),
        ("Votes reported", "2.5"),
        ("not a count", "200"),
        ("Candidate (", ""),
        ("seats", ""),
        ("share needed", ""),
        ("The manifest", ""),
        ("Ballots cast", "1000"),
        ("Risk limit", ""),
        ("Is all that right", "y"),
        ("Next round", "12"),
        ("The digits", SEED),
        ("How many boards", ""),
        ("Read it back", "y"),
    )
    terminal.expect(r"1/12  batch 1, ballot \d+")
    terminal.send("2\x7f")
    terminal.expect_exact("Undone")
    terminal.send("1" * 10 + "01")  # Faster than they can be saved.
    terminal.expect_exact("Press Enter for the result")
    assert "risk" not in terminal.before.lower()
    terminal.send("\r")
    terminal.expect_exact("Confirmed: Ash wins")
    finish(terminal)
    assert sampled(office) == [11, 0]
    assert "Confirmed: Ash wins" in (office.folder / "audit-report.html").read_text()
    assert "voided" in office("log")


@pytest.mark.parametrize("how", ["interrupt", "hang up"])
def test_it_resumes_where_it_was_left(official, how):
    rows = official.seeded(5)
    terminal = start()
    terminal.expect_exact("1/5")
    terminal.send("12")
    terminal.expect_exact("3/5")
    if how == "interrupt":
        terminal.sendintr()
        terminal.expect_exact("Every entry is saved")
        finish(terminal)
    terminal.close(force=True)
    terminal = start()
    terminal.expect_exact(f"3/5  {rows[2]['Batch Name']}, ballot {rows[2]['Ballot Number']} ")
    terminal.sendline("q")
    finish(terminal)


def test_a_typed_name_is_one_ballot_and_an_arrow_key_is_none(office):
    office("init --reported No=600 --reported B=400 --ballots 1000")
    office.seeded(3)
    terminal = start()
    answer(
        terminal, ("1/3", "\x1b[1;5B"), ("not a known", "Nox\x7f"), ("2/3", "b"), ("3/3", "blank")
    )
    answer(terminal, ("for the result", "q"))
    finish(terminal)
    assert (sampled(office), office.contest()["sampled"]) == ([1, 1], 3)


def test_several_votes_on_a_ballot_end_with_enter(office):
    office("init --reported A=70 --reported B=60 --reported C=20 --seats 2 --ballots 100")
    office.seeded(3)
    terminal = start()
    terminal.expect_exact("1/3")
    terminal.send("12\r1+2+3\r0\rq\r")
    terminal.expect_exact("an overvote")
    finish(terminal)
    assert sampled(office) == [1, 1, 0]


def test_from_a_pipe_with_files_and_a_tally(office):
    office.write("r.csv", TWO_CONTESTS)
    office.write("m.csv", "Batch,Morning,Evening\nA,500,510\nB,500,510\n")
    set_up = ["absent.csv", "r.csv", "1", "", "levy", "", "y", "m.csv", "", "10%", "2", "y"]
    entry = ["20", SEED, "", "y", "t", "Ash=18 Birch=2", *["Yes", "1"] * 10, ""]
    told = office("session", input="\n".join(set_up + entry) + "\n")
    assert "which column holds the number of ballots" in told and "Wrote the report" in told
    assert (sampled(office, "Mayor"), sampled(office, "Levy")) == ([18, 2], [10, 10])


def test_a_hand_count_at_the_prompt(unseeded):
    assert "overturns" in unseeded("session", input="h\ny\n450\n550\n\n0\n\n1000\ny\n")


def test_a_board_sees_only_its_own_ballots(official):
    rows = [row for row in official.seeded(10, "--boards 2") if row["Audit Board"] == "2"]
    assert "waits for the others" in official("session --board 2", input="1\n" * len(rows))
    drawn = [entry["data"]["draw"] for entry in official.json("log")["entries"][4:]]
    assert drawn == [int(row["Draw"]) for row in rows]


def test_leaving_during_set_up_leaves_no_file(office):
    assert "Nothing was set up" in office("session", input="\nMayor\n")
    assert office.files() == {}
