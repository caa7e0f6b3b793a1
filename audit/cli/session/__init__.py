"""The whole audit at a prompt."""

from pathlib import Path

from audit.cli import display
from audit.cli.common import audit_path, say
from audit.cli.session.ballots import Desk
from audit.cli.session.interview import set_up
from audit.cli.session.terminal import (
    BACKSPACE,
    Leave,
    agree,
    ask,
    ask_until,
    read_key_or_words,
    tell,
)
from audit.contests.contest import WRITE_IN
from audit.contests.marks import BLANK
from audit.errors import AuditError
from audit.findings.figures import Figures, figures_of
from audit.ledger.state import BallotSet
from audit.readers.amounts import parse_chance, parse_whole
from audit.workflow import correcting, drawing, hand_counts, publishing
from audit.workflow.audit_file import AuditFile
from audit.workflow.next_steps import Step, next_step, step_in_round


def run_session(set_name: str | None, board: int | None, by: str | None) -> None:
    path = audit_path()
    try:
        file = AuditFile(path) if path.exists() else set_up(path, by)
        audit = file.current()
        if set_name is None and len(audit.sets) > 1:
            for each in audit.sets:
                say(f"  {each.number}  {each.name}")
            set_name = ask_until("Which set of ballots", audit.find_set).name
        _Session(Desk(file, audit.find_set(set_name).name, board, by)).run()
    except (Leave, KeyboardInterrupt):
        say()
        saved = "Every entry is saved." if path.exists() else "Nothing was set up."
        say(f"{saved} To go on, run {display.command('session')}.")


class _Session:
    def __init__(self, desk: Desk) -> None:
        self.desk, self.file, self.name, self.by = desk, desk.file, desk.set_name, desk.by

    @property
    def ballot_set(self) -> BallotSet:
        return self.file.current().find_set(self.name)

    def run(self) -> None:
        while True:
            ballot_set = self.ballot_set
            if step := step_in_round(ballot_set):
                if step is Step.ENTER or not self._roll_dice(step):
                    self._enter()
                continue
            figures = figures_of(ballot_set)
            say()
            for each in figures:
                display.say_contest(each, in_full=len(figures) <= display.IN_FULL)
            step = next_step(ballot_set, figures)
            if step is Step.REPORT:
                return self._report()
            if step is Step.RECONCILE:
                return display.say_step(self.file.current(), ballot_set, step)
            if step is Step.HAND_COUNT:
                self._count(next(each for each in figures if each.verdict == "hand-count"))
            else:
                self._fix_size(figures)

    def _fix_size(self, figures: list[Figures]) -> None:
        def fix(typed: str) -> None:
            if typed.lower() == "h":
                names = [each.contest.name for each in figures if each.verdict == "continue"]
                name = names[0] if len(names) == 1 else ask("Which contest", names[0])
                if agree(f"Count all of {name} by hand? No sample can confirm it after that."):
                    hand_counts.hand_count(self.file, contest=name, set_name=self.name, by=self.by)
                return
            drawn = drawing.draw(
                self.file,
                chance=parse_chance(typed) if "%" in typed else None,
                size=None if "%" in typed else parse_whole(typed, "Ballots"),
                set_name=self.name,
                by=self.by,
            )
            if drawn.advice:
                say(str(drawn.advice))

        ask_until(
            "Next round: a number of ballots, a chance to finish, or h to hand count",
            fix,
            "200" if figures[0].blind else "90%",
        )

    def _roll_dice(self, step: Step) -> bool:
        """Return False if the official picks the ballots by other means."""
        current, audit = self.ballot_set.rounds[-1], self.file.current()
        say(f"Announce round {current.number}'s size, {current.size:,}, and the fingerprint.")
        display.say_fingerprint(audit)
        say("Then roll a ten-sided die at least 20 times, in public.")
        own = " (Enter to pick the ballots by your own means)" * (step is Step.DICE_OR_OWN_MEANS)

        def plant(seed: str) -> bool:
            if own and not seed:
                say(display.NOT_RANDOM)
                return False
            boards = parse_whole(ask("How many boards will read ballots", "1"), "Boards")
            if not agree(f"Read it back: is the seed {seed}?"):
                raise AuditError("Type the digits again.")
            drawing.draw(self.file, seed=seed, boards=boards, set_name=self.name, by=self.by)
            return True

        if not ask_until(f"The digits{own}", plant):
            return False
        display.say_fingerprint(self.file.current())
        for suffix, what in ((".html", "papers to print"), (".csv", "pull list")):
            output = self._beside(f"round-{current.number}{suffix}")
            try:
                drawing.draw(
                    self.file, round_number=current.number, set_name=self.name, output=output
                )
                say(f"Wrote the {what} to {output}.")
            except AuditError as error:
                tell(error)
        return True

    def _beside(self, name: str) -> Path:
        path, several = self.file.path, len(self.file.current().sets) > 1
        return path.with_name(f"{path.stem}-{f'set-{self.ballot_set.number}-' * several}{name}")

    def _enter(self) -> None:
        current = self.ballot_set.rounds[-1]
        if current.closed:
            return
        display.say_progress(current)
        if self.desk.board not in (None, *current.boards):
            raise AuditError(f"Round {current.number} has no board {self.desk.board}.")
        self.desk.run()
        # The last ballot is as easily mistyped as any, so offer undo before the risk shows.
        key = read_key_or_words(
            "Press Enter for the result, or Backspace to undo the last entry. ", BACKSPACE
        )
        say()
        if key in ("q", "quit"):
            raise Leave
        if key in (*BACKSPACE, "u", "undo"):
            correcting.undo(self.file, self.name, self.desk.board, by=self.by)

    def _count(self, figures: Figures) -> None:
        contest = figures.contest
        say(f"Count every ballot of {contest.name}, then give the totals. q leaves meanwhile.")

        def count_of(question: str, default: str = "") -> int:
            return ask_until(question, lambda typed: parse_whole(typed, question), default)

        totals = [((name,), count_of(f"Votes for {name}")) for name in contest.names]
        if WRITE_IN in contest.choices:
            totals.append(((WRITE_IN,), count_of("Write-in votes", "0")))
        ballots = count_of(f"Ballots counted, with {BLANK} and rejected ones")
        if agree("Are those right?"):
            try:
                hand_counts.hand_count(
                    self.file,
                    totals,
                    ballots=ballots,
                    contest=contest.name,
                    set_name=self.name,
                    by=self.by,
                )
            except AuditError as error:
                tell(error)

    def _report(self) -> None:
        output = self.file.path.with_name(f"{self.file.path.stem}-report.html")
        publishing.write_report(self.file, output)
        display.say_fingerprint(self.file.current())
        say(f"Wrote the report to {output}. Open it in a browser.", bold=True)
        say(f"Next: publish the evidence, with {display.command('export evidence')}.")
