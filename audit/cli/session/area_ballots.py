"""Going down one area's list at the prompt. A ballot that two sets drew is picked up once."""

from collections.abc import Iterator

from audit.cli.common import say
from audit.cli.session.ballots import RoundPrompt, Turn, where_is
from audit.errors import AuditError
from audit.ledger.areas import Area
from audit.ledger.pulling import Pull
from audit.ledger.rounds import Round
from audit.ledger.state import BallotSet
from audit.workflow.areas import errands_in, open_rounds
from audit.workflow.audit_file import AuditFile
from audit.workflow.shared_ballots import is_boards


def is_unread(current: Round, pull: Pull, contest: str) -> bool:
    stored = current.ballots.get(pull.draw, ())
    return contest not in stored and not current.tallied(contest, pull.board)


class AreaPrompt(RoundPrompt):
    """The set in hand changes from one reading to the next."""

    def __init__(self, file: AuditFile, area: Area, board: int | None, by: str | None) -> None:
        rounds = open_rounds(file.current(), area)
        super().__init__(file, rounds[0][0].name, board, by)
        self.area, self.home = area.name, area
        # A round that opens meanwhile is on no list that the board holds, so it is left out.
        self.numbers = {each.name: current.number for each, current in rounds}
        self.seeds = {each.name: current.seed for each, current in rounds}
        self.place = ""  # The heading of the ballot in hand.

    def _rounds(self) -> dict[str, tuple[BallotSet, Round]]:
        sets = (each for each in self.file.current().sets if each.name in self.numbers)
        return {each.name: (each, each.rounds[self.numbers[each.name] - 1]) for each in sets}

    def _state(self) -> tuple[BallotSet, Round]:
        return self._rounds()[self.set_name]

    def _listed_as(self) -> list[object]:
        """What the area's list rests on. Other areas' boards may change without touching it."""
        return [
            (read.seed, [read.pile(board) for board in self._boards(read)])
            for _, read in self._rounds().values()
        ]

    def _boards(self, current: Round) -> list[int]:
        own = [board for board in current.area_boards if self.home.has_board(board)]
        return own if current.area_boards else list(current.boards)

    def _has_boards(self) -> bool:
        return len(self._boards(self._state()[1])) > 1

    def _waiting(self) -> Iterator[Turn]:
        with self.file.reading() as view:
            errands = errands_in(view, self.home, self._rounds().values())
        own, listed_as = [e for e in errands if is_boards(e.pull, self.board)], self._listed_as()
        for place, errand in enumerate(own, 1):
            self.place = f"{place:,}/{len(own):,}  {where_is(errand.pull)}"
            for ballot_set, current, pull in errand.draws:
                self.set_name, self.seed = ballot_set.name, self.seeds[ballot_set.name]
                for name in [each for each in current.awaited if is_unread(current, pull, each)]:
                    while is_unread(self._state()[1], pull, name):
                        yield Turn(pull.draw, pull, ballot_set.contests[name])
                        if self._listed_as() != listed_as:
                            return

    def _heading(self, turn: Turn) -> str:
        return f"{self.place}, {turn.contest.title}"

    def _check_seeds(self) -> None:
        seeds = {name: read.seed for name, (_, read) in self._rounds().items()}
        changed = [
            read for name, (_, read) in self._rounds().items() if read.seed != self.seeds[name]
        ]
        if changed:
            self._change_lists(changed[0])
        self.seeds = seeds

    def run(self) -> None:
        """Take entries until the list is done, and its last entry is accepted."""
        whose = f"Board {self.board}" if self.board else self.area
        while True:
            self._check_seeds()
            try:
                if not self._enter_turns():
                    say(f"{whose} has entered all that is on its list.")
                    if self._accepted("to finish"):
                        return
            except AuditError as error:
                self._tell(error)
