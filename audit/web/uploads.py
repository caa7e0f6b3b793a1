"""A set-up between its upload and its saving, while the official settles and checks it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from audit.errors import AuditError
from audit.ledger.state import Audit
from audit.readers.results import ReportedContest
from audit.readers.tables.columns import ColumnDoubt
from audit.workflow.setting_up import Draft, Request, contests_in, prepare


@dataclass(frozen=True)
class Rules:
    """One contest's rule, as typed. What is empty is taken from the results."""

    seats: str = ""
    votes_allowed: str = ""
    threshold: str = ""


@dataclass
class Upload:
    request: Request  # Without the rules.
    rules: dict[str, Rules] = field(default_factory=dict)  # By contest; "" for typed totals.
    version: int = 0  # A form quotes it, so that what is saved is what was shown.
    saved: bool = False
    # What reading the request gave:
    reported: Sequence[ReportedContest] = ()
    draft: Draft | None = None
    refusal: AuditError | None = None

    @property
    def doubt(self) -> ColumnDoubt | None:
        return self.refusal if isinstance(self.refusal, ColumnDoubt) else None

    @property
    def chosen(self) -> list[str]:
        """The contests whose rules can be given."""
        if not self.request.results:
            return [""]
        named = [*self.request.contests, *self.request.observed]
        return named if len(self.reported) > 1 else [each.name for each in self.reported]

    def _typed(self, rule: str) -> list[str]:
        values = ((name, getattr(self.rules.get(name, Rules()), rule)) for name in self.chosen)
        return [f"{name}={value}" if name else value for name, value in values if value]

    def read(self, audit: Audit | None) -> None:
        self.version += 1
        self.reported, self.draft, self.refusal = (), None, None
        try:
            if self.request.results:
                self.reported = contests_in(self.request)
                known = {each.name for each in self.reported}  # Another column renames them.
                self.request = replace(
                    self.request,
                    contests=[name for name in self.request.contests if name in known],
                    observed=[name for name in self.request.observed if name in known],
                )
            if len(self.reported) > 1 and not self.request.contests:
                return
            whole = replace(
                self.request,
                seats=self._typed("seats"),
                votes_allowed=self._typed("votes_allowed"),
                thresholds=self._typed("threshold"),
            )
            self.draft = prepare(whole, audit)
        except AuditError as error:
            self.refusal = error
