"""No line is wider than the terminal, or than 100 columns in a pipe, but for a command to copy."""

import os
import re
from pathlib import Path

import click
import pexpect
import pytest

from audit.cli import main
from audit.cli.fitting import fitted, table_lines
from tests.cli.test_prompt import lines
from tests.majority import parliaments
from tests.office import COMMAND, SEED, TWO_CONTESTS, Office, read_csv, write_csv
from tests.setting_up.test_areas import STATE, wards
from tests.setting_up.test_kinds import made_up
from tests.setting_up.test_uploads import write_county

LONG = "Ash of the Independent Residents' Association"
LONE_COMMAND = re.compile(r"\s*`[^`]*`[.,]?")


def too_wide(text, width):
    printed = text.splitlines()
    return [line for line in printed if len(line) > width and not LONE_COMMAND.fullmatch(line)]


class WatchedOffice(Office):
    """It keeps all that is printed, and which commands printed it."""

    def __init__(self, folder, columns):
        super().__init__(folder)
        self.columns, self.printed, self.commands = columns, "", set()

    def run(self, line, *more, input=""):
        result = super().run(line, *more, input=input)
        if "--json" not in more:  # That is for programs, on one line.
            self.printed += f"{result.output}\n"
        self.commands.add(line.split()[0])
        return result

    def start_again(self):
        self.location.unlink()
        Path("pull.csv").unlink(missing_ok=True)

    def draw(self, size, options=""):
        self(f"draw --size {size} {options}")
        self(f"draw --seed {SEED} --output pull.csv {options}")
        return read_csv("pull.csv")


def two_way(office):
    office("init --ballots 5000 --winner", LONG)
    office("record", f"{LONG}=112", "Other=88")
    office("correct 3 --reason 'The two columns were swapped' Other=80", f"{LONG}=120")
    office("add --reported Elm=60 --reported Oak=40 --ballots 100")
    office("hand-count --set 2")
    office("hand-count --set 2 Elm=45 Oak=50 --ballots 95")
    for line in ("status", "log", "report", "export evidence", "verify evidence", "backup copy.db"):
        office(line)
    office.refused("record Nobody=1 --set 1", saying="Nobody")
    office.refused("draw --size many --set 1", saying="many")
    office.start_again()
    office("restore copy.db")


def several_contests(office):
    office.manifest(*[50] * 20)
    office.write("results.csv", TWO_CONTESTS)
    office("plan --results results.csv --ballots 1000")
    office("init --results results.csv --manifest manifest.csv --contest Levy --observe Mayor")
    office("plan")
    office("draw --size 20")
    office(f"draw --seed {SEED} --boards 2")
    office("session", input=lines("1", "1", "2", "2", "q"))
    office("status")


def sorted_bundles(office):
    office("init --reported Ash=600 --reported Birch=400 --sorted --bundles 50 --ballots 1000")
    first, *rest = office.draw(3)
    office(f"record --draw {first['Draw']} blank")
    write_csv("pull.csv", [row | {"Contest": row["Batch Name"].split(",")[0]} for row in rest])
    office("record --file pull.csv")
    office("differences")
    office(f"differences --draw {first['Draw']} --read-again")
    office("second-reading", input=lines("Cedar", "Elm", "", "y", "Ash", "y"))
    office("status")


def ranked(office):
    made_up(office)
    line = "init --manifest manifest.csv --records records.csv"
    office.refused(line, saying="rules")
    office(f"{line} --ranked maine")
    office("claims")
    office.draw(1)
    office("session", input=lines("1>2", "", "q"))


def batch_totals(office):
    office.manifest(*[100] * 40)
    write_csv("t.csv", [{"Batch Name": f"Box {n}", "Ash": 65, "Birch": 35} for n in range(1, 41)])
    office("init --contest Mayor --batch-totals t.csv --manifest manifest.csv")
    office("plan")
    (row,) = office.draw(1)
    office("record Ash=60 Birch=38 --ballots 98 --batch", row["Batch Name"])
    office("differences")


def party_list(office):
    totals = "--reported Red=520 --reported Blue=310 --reported Green=170"
    office(f"init --contest Council {totals} --ballots 1000 --seats 5 --divisors dhondt")
    office("record Red=52 Blue=31 Green=17")


def many_wards(office):
    office(wards(office, 9))
    office("plan")
    office.draw(5, "--all")
    office("draw --area 'Ward 2'")
    office("status")


def uploads(office):
    office.write("results.csv", STATE)
    office.write("areas.csv", "North\nSouth\n")
    office("init --results results.csv --contest Governor --areas areas.csv")
    office(write_county(office, "North"))
    office("status")
    office(write_county(office, "South", "GOV"))
    office("match GOV=Governor")
    office("freeze")
    office("session", input=lines("2", SEED, "1", "y", "", "q"))


def majority(office):
    parliaments.set_up(office)
    office("plan")
    parliaments.read_round(office, size="--size 5")
    parliaments.count(office, "Harbour", Ash=449, Birch=451, Cedar=100)
    office("draw")


def at_the_prompt(office):
    contest = ("", "", "Ash", "600", "Birch", "400", "", "", "")
    office("session", input=lines(*contest, "", "1000", "", "y", "q"))
    office("forecast --mean 0.524 --sd 0.041 --poll 190/400")
    office("simulate --ballots 2000 --true 50% --method posterior --max 200")
    office("demo")


AUDITS = (
    two_way,
    several_contests,
    sorted_bundles,
    ranked,
    batch_totals,
    party_list,
    many_wards,
    uploads,
    majority,
    at_the_prompt,
)


def test_every_command_fits_a_terminal_of_80_columns(office):
    watched = WatchedOffice(office.folder, "79")
    for audit in AUDITS:
        audit(watched)
        watched.start_again()
    assert watched.commands | {"serve"} == set(main.commands)  # The server has a test below.
    assert too_wide(watched.printed, 79) == []


@pytest.mark.parametrize("command", ["", *main.commands])
def test_help_fits_a_terminal_of_80_columns(office, command):
    printed = office(f"{command} --help").splitlines()
    assert [line for line in printed if len(line) > 80 and "  audit " not in line] == []


def test_a_pipe_gets_100_columns(office):
    watched = WatchedOffice(office.folder, None)
    two_way(watched)
    assert too_wide(watched.printed, 100) == [] != too_wide(watched.printed, 90)


def on_a_terminal(line, columns):
    unset = {name: value for name, value in os.environ.items() if name != "COLUMNS"}
    return pexpect.spawn(f"{COMMAND} {line}", dimensions=(24, columns), env=unset, encoding="utf-8")


def test_the_server_fits_the_terminal_but_for_its_link(office):
    with on_a_terminal("serve --port 0", 60) as server:
        server.expect("Ctrl-C")
    printed = click.unstyle(server.before)
    assert [line for line in too_wide(printed, 60) if "key=" not in line] == []


def test_a_saved_ballot_goes_below_a_prompt_that_leaves_no_room(office):
    office.manifest(500, 500)
    office("init --manifest manifest.csv --reported Birch=400 --reported", f"{LONG}=600")
    office.seeded(2)
    with on_a_terminal("session", 80) as prompt:
        prompt.expect_exact("1/2")
        prompt.send("1")
        prompt.expect_exact("2/2")
    assert "(saved" in prompt.before and too_wide(f"1/2{prompt.before}", 80) == []


@pytest.mark.parametrize("kept", ["`audit draw --size 5`", "row 12", " ".join(["3f9a"] * 8)])
def test_what_is_copied_or_searched_for_stays_on_one_line(monkeypatch, kept):
    monkeypatch.setenv("COLUMNS", "50")
    assert all(kept in fitted(f"{'x' * lead} {kept} and more") for lead in range(10, 50))


def test_a_narrow_table_breaks_its_headings_before_its_figures(monkeypatch):
    monkeypatch.setenv("COLUMNS", "36")
    cells = [("Name", "The interval for the total"), ("Ash of Elm", "24,538 to 31,347")]
    *headings, row = table_lines(cells, left=1)
    assert len(headings) == 2 and row.split("  ")[1] == "Ash of Elm" and "24,538 to 31,347" in row
