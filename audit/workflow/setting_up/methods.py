"""The risk limit, and whether a set of ballots is polled or compared."""

from dataclasses import dataclass, replace
from fractions import Fraction

from audit.advice import Field
from audit.errors import AuditError
from audit.ledger.events import SetUp
from audit.ledger.state import Audit
from audit.stats.comparison.misreading import DEFAULT_ERROR_RATE
from audit.stats.comparison.risk import ACCOUNTS, WEIGHTED
from audit.stats.stopping_rule import StoppingRule
from audit.workflow.setting_up.request import Request


@dataclass(frozen=True)
class MethodChosen:
    limit: Fraction
    name: str
    error_rate: Fraction

    @property
    def compares(self) -> bool:
        return self.name in ACCOUNTS

    @property
    def rule(self) -> StoppingRule:
        return StoppingRule(limit=float(self.limit), method=self.name)

    def as_polling(self) -> "MethodChosen":
        return replace(self, name=StoppingRule().method) if self.compares else self

    def as_comparison(self) -> "MethodChosen":
        return self if self.compares else replace(self, name=WEIGHTED)


def logged_method(set_up: SetUp) -> MethodChosen:
    rate = set_up.comparison.error_rate if set_up.comparison else str(DEFAULT_ERROR_RATE)
    return MethodChosen(Fraction(set_up.risk_limit), set_up.method, Fraction(rate))


def method_of(request: Request, audit: Audit | None = None) -> MethodChosen:
    """Return the method as it was given, else as in the audit's first set, else the usual one."""
    terms, usual = request.terms, StoppingRule()
    limit, name = Fraction(str(usual.limit)), WEIGHTED if request.can_compare else usual.method
    if audit and audit.sets:
        first = audit.sets[0]
        limit = Fraction(first.set_up.risk_limit)
        if first.compares == request.can_compare:
            name = first.rule.method
    if terms.method in ACCOUNTS and not request.can_compare:
        raise AuditError(
            f"The {terms.method} method compares the paper with what the count left.",
            "Give ",
            Field.SORTED,
            ", ",
            Field.RECORDS,
            " or ",
            Field.BATCH_TOTALS,
            ".",
        )
    rate = Fraction(str(DEFAULT_ERROR_RATE)) if terms.error_rate is None else terms.error_rate
    return MethodChosen(terms.risk_limit or limit, terms.method or name, rate)
