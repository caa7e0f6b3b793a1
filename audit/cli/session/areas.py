"""An audit with areas at the prompt: one area's part, or the state's."""

from audit.cli.area_draws import say_rounds
from audit.cli.areas import leave_area_if_done, say_areas
from audit.cli.common import say
from audit.cli.display import say_contest, say_contests, say_flags
from audit.cli.next_step import say_next
from audit.cli.session.area_ballots import AreaPrompt
from audit.cli.session.ballots import RoundPrompt
from audit.cli.session.counting import ask_whole, enter_hand_count
from audit.cli.session.steps import (
    announce,
    check_typed_seed,
    read_back,
    say_ways_to_size,
    size_typed,
    write_papers,
    write_report,
)
from audit.cli.session.terminal import Leave, agree, ask_until
from audit.cli.steps import say_fingerprint, say_step
from audit.errors import AuditError
from audit.findings.figures import Figures, all_figures, figures_of
from audit.ledger.areas import Area
from audit.ledger.state import BallotSet
from audit.names import pick
from audit.wording.outcomes import unit_names
from audit.workflow.all_sets import draw_all
from audit.workflow.areas import area_list, open_rounds
from audit.workflow.audit_file import AuditFile
from audit.workflow.hand_counts import hand_count
from audit.workflow.next_steps import Step, step_for_all, step_in_any_round
from audit.workflow.progress import progress_of
from audit.workflow.seeding import stays_in_areas
from audit.workflow.shared_ballots import is_boards


def work_area(file: AuditFile, area: Area, board: int | None, by: str | None) -> None:
    """Enter an area's list and its hand counts. No figure is shown, as boards work here."""
    with file.reading() as view:
        errands, rounds = area_list(view, area), open_rounds(view.audit, area)
    if errands and not any(is_boards(each.pull, board) for each in errands):
        raise AuditError(f"{area.name} has no board {board} in this round.", "Check its number.")
    if errands and stays_in_areas(rounds[0][0]):
        AreaPrompt(file, area, board, by).run()
    elif errands:
        RoundPrompt(file, rounds[0][0].name, board, by).run()
    while not board and (owed := progress_of(file, area.name)[0].counts_awaited):
        ballot_set = file.current().find_set(None, owed[0], area.name)
        enter_hand_count(file, ballot_set.name, ballot_set.contests[owed[0]], area.name, by)


def run_area(file: AuditFile, area: Area, board: int | None, by: str | None) -> None:
    work_area(file, area, board, by)
    audit = file.current()
    if board:
        say(f"Board {board} has nothing left to enter.")
        say("Next: tell the administrator.")
        return
    for line in leave_area_if_done(file):
        say(line)
    for ballot_set in [] if audit.parliament else audit.sets_in(area):
        for figures in [] if ballot_set.open_round else figures_of(ballot_set):
            say_contest(figures, in_full=False)
    say_fingerprint(audit)
    say_next(audit, (audit.sets_in(area) or audit.sets)[0])


class StateSession:
    """Every set goes through its rounds together, with one roll of the dice."""

    def __init__(self, file: AuditFile, by: str | None) -> None:
        self.file, self.by = file, by

    def run(self) -> None:
        while True:
            audit, figures = self.file.current(), []
            if step_in_any_round(audit) is None:
                say()
                say_contests(figures := all_figures(audit))
                for each in figures:
                    say_flags(each, named=True)
            ballot_set, step = step_for_all(audit, figures)
            if step is Step.FIX_SIZE:
                self._fix_sizes(figures)
            elif step is Step.ROLL_DICE:
                self._roll_dice()
            elif step is Step.ENTER:
                self._enter()
            elif step is Step.HAND_COUNT:
                self._count(ballot_set, figures)
            elif step is Step.REPORT:
                write_report(self.file)
                return
            else:
                say_step(audit, ballot_set, step)
                return

    def _fix_sizes(self, figures: list[Figures]) -> None:
        def fix(typed: str) -> None:
            if typed.lower() == "h":
                self._start_count(figures)
                return
            size, chance = size_typed(typed)
            rounds = draw_all(self.file, size=size, chance=chance, by=self.by)
            say_rounds(self.file.current(), rounds)

        say_ways_to_size(unit_names(figures[0].ballot_set)[1])
        ask_until("Next round, in every set that needs one", fix)

    def _start_count(self, figures: list[Figures]) -> None:
        going_on = {each.contest.name: each for each in figures if each.verdict == "continue"}
        choices = dict.fromkeys(going_on, ())
        name = ask_until("Which contest", lambda typed: pick(typed, choices, "contest"))
        if agree(f"Count all of {name} by hand? No sample can confirm it after that."):
            hand_count(self.file, contest=name, set_name=going_on[name].ballot_set.name, by=self.by)

    def _roll_dice(self) -> None:
        def plant(seed: str) -> None:
            check_typed_seed(seed)
            boards = ask_whole("How many boards will read ballots in each area", "1")
            read_back(seed)
            draw_all(self.file, seed=seed, boards_per_area=boards, by=self.by)

        announce(self.file, "the sizes")
        ask_until("The digits", plant)
        audit = self.file.current()
        say_fingerprint(audit)
        number = max(len(each.rounds) for each in audit.sets)
        write_papers(
            self.file, f"round-{number}", lambda to: draw_all(self.file, output=to, by=self.by)
        )

    def _enter(self) -> None:
        areas = progress_of(self.file)
        say()
        say_areas(areas)
        first = next((each.area.name for each in areas if each.late), "")
        area = ask_until(
            "Which area's ballots will you enter", self.file.current().find_area, first
        )
        work_area(self.file, area, None, self.by)

    def _count(self, ballot_set: BallotSet, figures: list[Figures]) -> None:
        """A contest that no sample can confirm is counted, area by area."""
        for each in figures:
            needed = each.target and each.verdict == "hand-count" and not each.counting_by_hand
            if needed and each.ballot_set is ballot_set:
                name = each.contest.name
                if not agree(f"No sample can confirm {name}. Start its hand count?"):
                    raise Leave
                hand_count(self.file, contest=name, set_name=ballot_set.name, by=self.by)
        self._enter()
