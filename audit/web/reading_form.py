"""The form for whatever was drawn: a ballot's marks, or a whole batch's count.

It is built from the contests alone. Nothing that the count said of the paper comes near it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from flask import request

from audit.contests.marks import MISSING, Read
from audit.errors import AuditError
from audit.ledger.pulling import Pull
from audit.ledger.state import BallotSet
from audit.web.ballot_form import ContestBoxes, marks_sent, questions, ticks_for, ticks_sent
from audit.web.batch_form import ContestStacks, batch_fields, batch_sent, stacks
from audit.workflow.audit_file import View


@dataclass(frozen=True, kw_only=True)
class ReadingForm:
    pull: Pull | None  # None for a ballot that was picked without dice.
    questions: Sequence[ContestBoxes] = ()
    stacks: Sequence[ContestStacks] = ()
    from_bundles: bool = False  # Whether the batch may be labelled with a candidate.
    ticks: set[tuple[str, int]] = field(default_factory=set)
    values: Mapping[str, str] = field(default_factory=dict)

    @property
    def imprinted(self) -> str:
        return self.pull.imprinted if self.pull else ""

    def as_sent(self) -> "ReadingForm":
        return replace(self, ticks=ticks_sent(self.questions), values=request.form)

    def showing(self, view: View, read: Mapping[str, Read]) -> "ReadingForm":
        values = batch_fields(view, self.stacks, read)
        return replace(self, ticks=ticks_for(self.questions, read), values=values)

    def showing_mixed(self, view: View, read: Mapping[str, Read]) -> "ReadingForm":
        """Batches that were counted together stay so. Name them, and show nothing else."""
        return replace(self, values={"mixed": self.showing(view, read).values.get("mixed", "")})

    def read(self, view: View) -> Mapping[str, Read]:
        """Return what was sent, by contest."""
        if self.stacks:
            return batch_sent(view, self.stacks)
        marks = marks_sent(self.questions)
        if self.imprinted:
            self._check_imprinted(found=(MISSING,) not in marks.values())
        return marks

    def _check_imprinted(self, *, found: bool) -> None:
        matches = "imprinted" in request.form
        if found and not matches:
            raise AuditError(
                f"Check that this ballot has {self.imprinted} printed on it, and tick that box.",
                "If it has another id, look for the right ballot nearby. If that is not there, "
                "tick “Ballot not found”.",
            )
        if matches and not found:
            raise AuditError(
                "“Ballot not found” is ticked, and so is its id.", "Untick whichever is not true."
            )


def reading_form(ballot_set: BallotSet, names: Sequence[str], pull: Pull | None) -> ReadingForm:
    """Return the empty form for these contests."""
    if ballot_set.whole_batches and pull:
        return ReadingForm(pull=pull, stacks=stacks(ballot_set, names, pull))
    return ReadingForm(
        pull=pull, questions=questions(ballot_set, names), from_bundles=ballot_set.from_bundles
    )


def joined_form(forms: Sequence[ReadingForm]) -> ReadingForm:
    """Return one form for a paper that several sets drew."""
    pulls = [form.pull for form in forms if form.imprinted] + [form.pull for form in forms]
    return ReadingForm(
        pull=next(iter(pulls), None),
        questions=[each for form in forms for each in form.questions],
        stacks=[each for form in forms for each in form.stacks],
        from_bundles=any(form.from_bundles for form in forms),
    )
