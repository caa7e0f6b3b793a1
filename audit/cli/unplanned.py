"""What a plan of a whole election says of the contests that it could not plan."""

from collections import defaultdict
from collections.abc import Sequence

from audit.advice import Advice, Use, joined
from audit.cli.common import say
from audit.errors import AuditError
from audit.findings.plans import Plan
from audit.numerals import plural

_KINDS_TOLD = 5


def unplanned(plans: Sequence[Plan]) -> list[Plan]:
    return [plan for plan in plans if plan.advice == "unusable"]


def refuse_if_none_planned(plans: Sequence[Plan]) -> None:
    if len(unplanned(plans)) < len(plans):
        return
    if len(plans) == 1:
        raise AuditError(f"{plans[0].title} cannot be planned:", joined(plans[0].notes))
    cause = f"None of the {len(plans):,} contests can be planned."
    raise AuditError(cause, joined(_reasons(plans)))


def say_unplanned(plans: Sequence[Plan]) -> None:
    """End on what is left to do, since the totals above leave these contests out."""
    left = unplanned(plans)
    say(
        f"This plan is not complete. It leaves out {len(left):,} of the {len(plans):,} contests, "
        "and so do its totals.",
        bold=True,
    )
    for reason in _reasons(left):
        say(reason)
    say("Next: deal with those, and run `audit plan` again. The other contests can be audited now.")


def _reasons(plans: Sequence[Plan]) -> list[Advice]:
    """Give one example of each kind of reason, the commonest first."""
    by_cure: dict[object, list[Plan]] = defaultdict(list)
    for plan in plans:
        parts = joined(plan.notes).parts
        options = frozenset(part.what for part in parts if isinstance(part, Use))
        by_cure[options or parts[-1]].append(plan)
    kinds = sorted(by_cure.values(), key=len, reverse=True)
    reasons = []
    for first, *alike in kinds[:_KINDS_TOLD]:
        whose = f"{first.name}, and {len(alike):,} more like it" if alike else first.name
        reasons.append(Advice(f"{whose}: ", joined(first.notes)))
    if others := sum(map(len, kinds[_KINDS_TOLD:])):
        reasons.append(Advice(f"There are other reasons for {plural(others, 'contest')}."))
    return reasons
