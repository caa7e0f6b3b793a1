"""The audit of a majority at the prompt."""

from audit.cli.areas import say_areas
from audit.cli.common import say
from audit.cli.majority import say_majority
from audit.cli.majority_draws import say_drawn_seats, say_round_progress
from audit.cli.session.areas import work_area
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
from audit.cli.session.terminal import agree, ask_until
from audit.cli.steps import say_fingerprint
from audit.findings.majority import MajorityFigures
from audit.ledger.majority import NationalRound, contest_in
from audit.ledger.rules.majority import parliament_of
from audit.ledger.state import BallotSet
from audit.names import listed
from audit.numerals import plural
from audit.wording.outcomes import NUMBER_THE_BUNDLES
from audit.workflow.audit_file import AuditFile
from audit.workflow.majority import draw_majority
from audit.workflow.progress import progress_of


class MajoritySession:
    def __init__(self, file: AuditFile, by: str | None) -> None:
        self.file, self.by = file, by

    def run(self) -> None:
        while True:
            parliament = parliament_of(self.file.current())
            if current := parliament.open_round:
                (self._enter if current.seed else self._roll_dice)(current)
                continue
            say()
            say_majority(figures := MajorityFigures(parliament))
            if figures.is_decided:
                write_report(self.file)
                return
            to_count = listed(seat.name for seat in figures.to_count)
            if to_count:
                say(f"The plan is to count {to_count} by hand.")
            if to_count and (not figures.can_draw or agree("Do that next?")):
                self._count(figures.to_count[0])
            else:
                self._fix_size()

    def _count(self, advised: BallotSet | None = None) -> None:
        seat = ask_until(
            "Which seat", self.file.current().find_set, advised.name if advised else ""
        )
        enter_hand_count(self.file, seat.name, contest_in(seat), None, self.by)

    def _fix_size(self) -> None:
        def fix(typed: str) -> None:
            if typed.lower() == "h":
                self._count()
                return
            size, chance = size_typed(typed)
            drawn = draw_majority(self.file, size=size, chance=chance, by=self.by)
            say_drawn_seats(self.file.current(), drawn, None)

        say_ways_to_size("ballots", counted="one seat")
        ask_until("Next round", fix)

    def _roll_dice(self, current: NationalRound) -> None:
        def plant(seed: str) -> None:
            check_typed_seed(seed)
            boards = ask_whole("How many boards will read ballots in each seat", "1")
            read_back(seed)
            draw_majority(self.file, seed=seed, boards_per_area=boards, by=self.by)

        if self.file.current().sets[0].has_made_bundles:
            say(NUMBER_THE_BUNDLES)
        announce(self.file, f"that round {current.number} has {plural(current.size, 'ballot')}")
        ask_until("The digits", plant)
        say_fingerprint(self.file.current())
        write_papers(
            self.file,
            f"round-{current.number}",
            lambda output: draw_majority(self.file, output=output, by=self.by),
        )

    def _enter(self, current: NationalRound) -> None:
        late = [each for each in progress_of(self.file) if each.entered < each.to_read]
        say()
        if not current.touched:
            say_areas(late)
        say_round_progress(current)
        find = self.file.current().find_area
        area = ask_until("Which seat's ballots will you enter", find, late[0].area.name)
        work_area(self.file, area, None, self.by)
