"""The command that runs the whole audit at a prompt, step by step."""

import click

from audit.cli.areas import say_uploads
from audit.cli.common import area_option, audit_path, by_option, find_set, say, set_option
from audit.cli.display import say_contest
from audit.cli.session.areas import StateSession, run_area
from audit.cli.session.ballots import RoundPrompt
from audit.cli.session.counting import ask_whole, enter_hand_count
from audit.cli.session.interview import set_up
from audit.cli.session.majority import MajoritySession
from audit.cli.session.steps import (
    announce,
    check_typed_seed,
    read_back,
    say_ways_to_size,
    size_typed,
    write_papers,
    write_report,
)
from audit.cli.session.terminal import Leave, agree, ask, ask_until
from audit.cli.shell import command, work_in_area
from audit.cli.steps import IN_FULL, NOT_RANDOM, say_fingerprint, say_progress, say_step
from audit.contests.contest import Contest
from audit.errors import AuditError
from audit.findings.figures import Figures, figures_of
from audit.findings.planning import usual_chance
from audit.findings.plans import FIRST_SIZE
from audit.ledger.state import Audit, BallotSet
from audit.names import listed, pick
from audit.numerals import show_limit
from audit.readers.amounts import parse_whole
from audit.wording.outcomes import unit_names, units_of
from audit.workflow import drawing, hand_counts
from audit.workflow.audit_file import AuditFile
from audit.workflow.next_steps import Step, goes_by_area, next_step, step_in_round


@click.command()
@area_option
@set_option
@click.option("--board", type=click.IntRange(min=1), metavar="K", help="Enter one board's ballots.")
@by_option
def session(area: str | None, set_name: str | None, board: int | None, by: str | None) -> None:
    """Run the whole audit at a prompt that asks for what it needs.

    Each entry is saved as it is made. Leave at any time, and run it again to go on.

    To enter a ballot, press its candidate's number, or type a name and Enter. Join the marks on
    one ballot with +. Backspace undoes your own last entry. A batch's count is typed twice, by two
    people.

    Give a ranking as 2>1>3: the first choice's number, then the second's, and so on.

    With --area it goes down that area's list. A ballot that two sets drew comes up once, for the
    contests of both.

    In a comparison audit, start each board's prompt with --board. That board then sees no results
    and no differences.

    \b
    Example:
      audit session
      audit session --area North --board 2
    """
    path = audit_path()
    try:
        file = AuditFile(path) if path.exists() else set_up(path, by)
        _run(file, area, set_name, board, by)
    except (Leave, KeyboardInterrupt):
        say()
        saved = "Every entry is saved." if path.exists() else "Nothing was set up."
        again = command(f"session --board {board}" if board else "session")
        say(f"{saved} To go on, run {again}.")


def _run(
    file: AuditFile, area: str | None, set_name: str | None, board: int | None, by: str | None
) -> None:
    audit = file.current()
    if area and set_name:
        raise AuditError("An area's list is for all of its sets.", "Leave out --set.")
    if audit.parliament and set_name:  # A seat is its area.
        area, set_name = next(iter(audit.find_set(set_name).areas)), None
    by_area = set_name is None and (goes_by_area(audit) or _one_wide_set(audit))
    if not audit.sets:
        say_uploads(audit)
    elif area or (by_area and board and not _boards_roam(audit)):
        found = audit.find_area(area) if area else ask_until("Which area", audit.find_area)
        work_in_area(found.name)
        run_area(file, found, board, by)
    elif audit.parliament:
        MajoritySession(file, by).run()
    elif by_area and not board:
        StateSession(file, by).run()
    else:
        if set_name is None and len(audit.sets) > 1:
            for each in audit.sets:
                say(f"  {each.number}  {each.title}")
            set_name = ask_until("Which set of ballots", audit.find_set).name
        _Session(file, find_set(file, set_name).name, board, by).run()


def _one_wide_set(audit: Audit) -> bool:
    return len(audit.sets) == 1 and len(audit.areas) > 1 and audit.sets[0].seeded


def _boards_roam(audit: Audit) -> bool:
    """Whether an open round's boards go from one area to another."""
    rounds = (each.open_round for each in audit.sets if len(each.areas) > 1)
    return any(current and current.seed and not current.area_boards for current in rounds)


class _Session:
    def __init__(self, file: AuditFile, set_name: str, board: int | None, by: str | None) -> None:
        self.file, self.name, self.board, self.by = file, set_name, board, by

    @property
    def ballot_set(self) -> BallotSet:
        return self.file.current().find_set(self.name)

    def run(self) -> None:
        while True:
            step = step_in_round(self.ballot_set)
            if step is Step.ENTER:
                self._enter()
            elif self.board and self.ballot_set.compares:
                # The figures would tell a board which of its readings differ from the records.
                say(f"Board {self.board} has nothing to enter now. Tell the administrator.")
                return
            elif step:
                self._roll_dice(own_means=step is Step.DICE_OR_OWN_MEANS)
            elif not self._between_rounds():
                return

    def _between_rounds(self) -> bool:
        """Show the figures, and take the next step. Return whether there is more to do."""
        ballot_set = self.ballot_set
        figures = figures_of(ballot_set)
        say()
        for each in figures:
            say_contest(each, in_full=len(figures) <= IN_FULL, at_prompt=True)
        step = next_step(ballot_set, figures)
        if step is Step.REPORT:
            write_report(self.file)
            return self._offer_count(figures)
        if step is Step.RECONCILE:
            say_step(self.file.current(), ballot_set, step)
            return False
        if step is Step.HAND_COUNT:
            counts = (each for each in figures if each.target or each.counting_by_hand)
            self._count(next(each for each in counts if each.verdict == "hand-count").contest)
        else:
            self._fix_size(figures)
        return True

    def _start_count(self, figures: list[Figures]) -> bool:
        names = [f.contest.name for f in figures if f.verdict in ("continue", "uncontested")]
        name = names[0]
        if len(names) > 1:
            choices = dict.fromkeys(names, ())
            name = ask_until("Which contest", lambda typed: pick(typed, choices, "contest"))
        title = self.ballot_set.contests[name].title
        if not agree(f"Count all of {title} by hand? No sample can confirm it after that."):
            return False
        hand_counts.hand_count(self.file, contest=name, set_name=self.name, by=self.by)
        return True

    def _offer_count(self, figures: list[Figures]) -> bool:
        uncontested = [each for each in figures if each.verdict == "uncontested"]
        if not uncontested:
            return False
        typed = ask("Press Enter to finish, or type h to count an uncontested contest by hand")
        return typed.lower() == "h" and self._start_count(uncontested)

    def _fix_size(self, figures: list[Figures]) -> None:
        needy = [each for each in figures if each.target and each.verdict == "continue"]
        if behind := [each.contest.name for each in needy if each.skipped]:
            say(
                f"{listed(behind)} skipped a round, so those ballots come next. No dice are needed."
            )
            if ask("Press Enter to read them, or type h to count by hand").lower() == "h":
                self._start_count(figures)
            else:
                self._draw()
            return

        def fix(typed: str) -> None:
            if typed.lower() == "h":
                self._start_count(figures)
            else:
                self._draw(*size_typed(typed))

        _, units = unit_names(self.ballot_set)
        usual = str(FIRST_SIZE)
        if not needy[0].blind:
            usual = show_limit(min(usual_chance(each.planner) for each in needy))
        say_ways_to_size(units)
        ask_until("Next round", fix, usual)

    def _draw(self, size: int | None = None, chance: float | None = None) -> None:
        drawn = drawing.draw(self.file, size=size, chance=chance, set_name=self.name, by=self.by)
        if drawn.advice:
            say(drawn.advice)
        if drawn.round.repeats and not drawn.round.closed:
            ask_until("How many boards will read ballots", self._share_out, "1")
            self._write_papers()

    def _share_out(self, typed: str) -> None:
        boards = parse_whole(typed, "Boards")
        drawing.draw(self.file, boards=boards, set_name=self.name, by=self.by)

    def _roll_dice(self, *, own_means: bool) -> None:
        current = self.ballot_set.rounds[-1]
        size = units_of(self.ballot_set, current.size)
        announce(self.file, f"that round {current.number} has {size}")

        def plant(seed: str) -> bool:
            if own_means and not seed:
                return False
            check_typed_seed(seed)
            boards = ask_whole("How many boards will read ballots", "1")
            read_back(seed)
            drawing.draw(self.file, seed=seed, boards=boards, set_name=self.name, by=self.by)
            return True

        hint = " (Enter to pick the ballots by your own means)" if own_means else ""
        if ask_until(f"The digits{hint}", plant):
            self._write_papers()
        else:
            say(NOT_RANDOM)
            self._enter()

    def _write_papers(self) -> None:
        number = len(self.ballot_set.rounds)
        say_fingerprint(self.file.current())
        whose = f"set-{self.ballot_set.number}-" if len(self.file.current().sets) > 1 else ""
        write_papers(
            self.file,
            f"{whose}round-{number}",
            lambda to: drawing.draw(self.file, round_number=number, set_name=self.name, output=to),
        )

    def _enter(self) -> None:
        current = self.ballot_set.rounds[-1]
        say_progress(self.ballot_set)
        if self.board not in (None, *current.boards):
            raise AuditError(f"Round {current.number} has no board {self.board}.")
        RoundPrompt(self.file, self.name, self.board, self.by).run()

    def _count(self, contest: Contest) -> None:
        """Once an area has given its totals, the rest go area by area too."""
        ballot_set, area = self.ballot_set, None
        if ballot_set.area_counts.get(contest.name):
            area = ballot_set.counts_awaited(contest.name)[0]
        enter_hand_count(self.file, self.name, contest, area, self.by)
