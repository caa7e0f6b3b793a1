"""Opening a round, giving it its seed, and handing out its ballots."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from audit.errors import AuditError
from audit.ledger.chain import Data
from audit.ledger.pulling import Pull, fair_piles, missing_draws, numbers_drawn
from audit.ledger.rules.drawing import check_boards, check_seed
from audit.ledger.state import Audit, BallotSet, Round
from audit.workflow.audit_file import AuditFile, Writer


@dataclass(frozen=True, kw_only=True)
class Drawn:
    ballot_set: BallotSet
    round: Round
    pulls: list[Pull]  # Empty until there is a seed.
    advice: str = ""


def where(ballot_set: BallotSet, current: Round) -> Data:
    return {"set": ballot_set.number, "round": current.number}


def seed_data(audit: Audit, ballot_set: BallotSet, current: Round, typed: str) -> Data:
    seed = "".join(typed.split())  # Dice are often written down in groups.
    check_seed(audit, ballot_set, seed)
    numbers = numbers_drawn(ballot_set, current, seed)
    return {"seed": seed, "missing": missing_draws(ballot_set, current, numbers)}


def share_out(writer: Writer, ballot_set: BallotSet, current: Round, boards: int) -> None:
    if current.closed:  # Every draw fell past the manifest's end.
        return
    pulls = [pull for pull in writer.pulls(ballot_set, current).values() if pull.board]
    shares = fair_piles(current.to_pull, boards, pulls)
    writer.log("boards", **where(ballot_set, current), shares=shares)


def _find_round(ballot_set: BallotSet, number: int) -> Round:
    if not 1 <= number <= len(ballot_set.rounds):
        raise AuditError(f"There is no round {number}: {len(ballot_set.rounds)} have been drawn.")
    return ballot_set.rounds[number - 1]


def _check_unchanged(
    ballot_set: BallotSet,
    current: Round,
    size: int | None,
    chance: float | None,
    named: Sequence[str],
) -> None:
    asked_for = current.opening.data.get("chance")
    other_chance = chance is not None and asked_for != repr(chance)
    unread = {ballot_set.find_contest(name).name for name in named} - set(current.contests)
    if size not in (None, current.size) or other_chance or unread:
        cure = "Finish it first" if current.seed or current.touched else "`--cancel` withdraws it"
        if not current.committed:
            raise AuditError(
                f"Round {current.number} is open, with a size of {current.size:,}. Finish it or, "
                f"if that was mistyped, use `audit correct {current.opening.number} --size N`."
            )
        raise AuditError(
            f"Round {current.number} is fixed at {current.size:,} ballots, and neither its size "
            f"nor its contests can change. {cure}; `audit draw` alone shows it again."
        )


def _open(
    writer: Writer,
    ballot_set: BallotSet,
    size: int | None,
    chance: float | None,
    named: Sequence[str],
) -> str:
    """Open the next round, and return any advice against it."""
    from audit.findings.plans import USUAL_CHANCE  # Giving a seed does without NumPy.
    from audit.workflow.sizing import choose_round

    chance = chance or USUAL_CHANCE
    asked = {"chance": repr(chance)} if size is None else {}
    contests, size = choose_round(ballot_set, named, size, chance)
    left = min(map(ballot_set.ballots_left, contests))
    number = len(ballot_set.rounds) + 1
    writer.log(
        "round",
        set=ballot_set.number,
        round=number,
        size=size,
        committed=True,
        contests=contests,
        **asked,
    )
    if 2 * size < left:
        return ""
    return (
        f"This round takes {size:,} of the {left:,} unread ballots, so a full hand count is less "
        "work. To count instead, use `audit hand-count`."
    )


def draw(
    file: AuditFile,
    *,
    size: int | None = None,
    chance: float | None = None,
    seed: str | None = None,
    boards: int | None = None,
    contests: Sequence[str] = (),
    round_number: int | None = None,
    set_name: str | None = None,
    output: Path | None = None,
    by: str | None = None,
) -> Drawn:
    """Take the next step in drawing: fix a size, or give the seed, or show the round again."""
    if size is not None and chance is not None:
        raise AuditError("Give --size or --chance, not both.")
    if seed is not None and (size, chance) != (None, None):
        raise AuditError(
            "The size must be fixed before the dice are rolled, so it cannot come with a seed. "
            "Fix the size now, announce it, then roll new dice."
        )
    with ExitStack() as later:
        if output:
            from audit.workflow.outputs import output_file

            draft = later.enter_context(output_file(output))
        with file.writing(by) as writer:
            ballot_set = writer.audit.find_set(set_name, contests[0] if contests else None)
            current, advice = ballot_set.open_round, ""
            if round_number is not None:
                current = _find_round(ballot_set, round_number)
            if current is not None:
                _check_unchanged(ballot_set, current, size, chance, contests)
            elif seed is not None:
                raise AuditError(
                    "No round is open, and its size must be fixed before the dice are rolled. "
                    "Run `audit draw`, announce the size, then roll new dice."
                )
            else:
                advice = _open(writer, ballot_set, size, chance, contests)
                current = ballot_set.rounds[-1]
            _seed_and_share(writer, ballot_set, current, seed, boards)
            pulls = list(writer.pulls(ballot_set, current).values())
            if output:
                # Written before the commit, so that a full disk refuses the whole step.
                draft.write_bytes(_paper(writer.audit, ballot_set, current, pulls, output))
    return Drawn(
        ballot_set=ballot_set,
        round=current,
        pulls=pulls,
        advice=advice,
    )


def _seed_and_share(
    writer: Writer, ballot_set: BallotSet, current: Round, seed: str | None, boards: int | None
) -> None:
    wanted = boards or len(current.boards)
    if seed is not None and "".join(seed.split()) != current.seed:
        data = seed_data(writer.audit, ballot_set, current, seed)
        writer.log("seed", **where(ballot_set, current), **data)
    if boards:
        check_boards(boards, current.size)
    if wanted != len(current.boards):
        if current.closed and current.touched:
            raise AuditError(f"Round {current.number} is closed. Leave out --boards.")
        share_out(writer, ballot_set, current, wanted)


def _paper(
    audit: Audit, ballot_set: BallotSet, current: Round, pulls: list[Pull], output: Path
) -> bytes:
    from audit.reports.sheets import pull_list_csv
    from audit.workflow.outputs import is_page

    if current.seed is None:
        raise AuditError(
            "There is no pull list until the round has its seed. Fix the size without --output, "
            "roll the dice, then use `audit draw --seed DIGITS --output FILE`. "
            "For an earlier round's list, give --round N."
        )
    if not is_page(output):
        return pull_list_csv(ballot_set, current, pulls)
    from audit.reports.paperwork import render_papers

    return render_papers(audit, ballot_set, current, pulls).encode()


def cancel_round(
    file: AuditFile, *, none_pulled: bool, set_name: str | None = None, by: str | None = None
) -> Round:
    with file.writing(by) as writer:
        ballot_set = writer.audit.find_set(set_name)
        current = ballot_set.open_round
        if current is None:
            raise AuditError("No round is open, so there is nothing to cancel.")
        writer.log("cancel", **where(ballot_set, current), none_pulled=none_pulled)
        return current
