"""A set-up between its upload and its saving, while the official settles and checks it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from audit.advice import Field, Use
from audit.errors import AuditError, Question
from audit.ledger.state import Audit
from audit.readers.results import ReportedContest
from audit.readers.sources import Source
from audit.workflow.setting_up import Draft, InputFiles, Request, answered, contests_in, prepare
from audit.workflow.setting_up.request import Titles


@dataclass(frozen=True)
class Rules:
    """One contest's rule, as typed. What is empty is taken from the results."""

    seats: str = ""
    votes_allowed: str = ""
    threshold: str = ""


@dataclass(frozen=True, kw_only=True)
class SetUpForm:
    """The set-up as it was typed, so that the form can show it again."""

    results: Sequence[Source] = ()
    manifests: Sequence[Source] = ()
    winners: Sequence[str] = ()
    reported: Sequence[str] = ()
    contests: Sequence[str] = ()
    observed: Sequence[str] = ()
    polls: Sequence[str] = ()
    answers: tuple[Use, ...] = ()  # To questions.
    ballots: str | None = None
    risk_limit: str | None = None
    method: str | None = None
    prior: str | None = None
    forecast: str | None = None
    name: str | None = None
    set_name: str | None = None

    def as_request(self, *rules: Use) -> Request:
        typed = {
            Field.WINNER: self.winners,
            Field.REPORTED: self.reported,
            Field.CONTEST: self.contests,
            Field.OBSERVE: self.observed,
            Field.POLL: self.polls,
            Field.BALLOTS: [self.ballots],
            Field.RISK_LIMIT: [self.risk_limit],
            Field.METHOD: [self.method],
            Field.PRIOR: [self.prior],
            Field.FORECAST: [self.forecast],
            Field.SET: [self.set_name],
        }
        uses = [what(text) for what, texts in typed.items() for text in texts if text]
        files = InputFiles(results=self.results, manifests=self.manifests)
        request = Request(files=files, titles=Titles(audit=self.name or ""))
        return answered(request, *uses, *rules, *self.answers)


@dataclass
class Upload:
    request: SetUpForm  # Without the rules.
    rules: dict[str, Rules] = field(default_factory=dict)  # By contest; "" for typed totals.
    version: int = 0  # A form quotes it, so that what is saved is what was shown.
    saved: bool = False
    # What reading the request gave:
    reported: Sequence[ReportedContest] = ()
    draft: Draft | None = None
    refusal: AuditError | None = None

    @property
    def doubt(self) -> Question | None:
        return self.refusal if isinstance(self.refusal, Question) else None

    @property
    def chosen(self) -> list[str]:
        """The contests whose rules can be given."""
        if not self.request.results:
            return [""]
        named = [*self.request.contests, *self.request.observed]
        return named if len(self.reported) > 1 else [each.name for each in self.reported]

    def _typed(self, rule: str, what: Field) -> list[Use]:
        values = ((name, getattr(self.rules.get(name, Rules()), rule)) for name in self.chosen)
        return [what(f"{name}={value}" if name else value) for name, value in values if value]

    def read(self, audit: Audit | None) -> None:
        self.version += 1
        self.reported, self.draft, self.refusal = (), None, None
        try:
            if self.request.results:
                self.reported = contests_in(self.request.as_request())
                known = {each.name for each in self.reported}  # Another column renames them.
                self.request = replace(
                    self.request,
                    contests=[name for name in self.request.contests if name in known],
                    observed=[name for name in self.request.observed if name in known],
                )
            if len(self.reported) > 1 and not self.request.contests:
                return
            whole = self.request.as_request(
                *self._typed("seats", Field.SEATS),
                *self._typed("votes_allowed", Field.VOTES_ALLOWED),
                *self._typed("threshold", Field.THRESHOLD),
            )
            self.draft = prepare(whole, audit)
        except AuditError as error:
            self.refusal = error
