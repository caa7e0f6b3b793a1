"""The plan as a page, for one contest or a whole election."""

from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from audit.findings.plans import Plan, totals_of
from audit.reports.charts import Curve, chance_chart
from audit.reports.pages import render
from audit.stats.stopping_rule import StoppingRule

_MOST_DETAILED = 12
_ADVICE = {
    "sample": "The advice is to read a sample of them.",
    "hand-count": "The advice is to count them all by hand.",
    "done": "No more need to be read.",
    "unusable": "No round can be planned.",
}


def _curves(plan: Plan) -> list[Curve]:
    if plan.advice == "done":
        return []
    options = sorted(plan.options, key=lambda option: option.size)
    columns = {
        f"If the {plan.basis} result is right": [option.chance for option in options],
        "If a few ballots are misread": [option.misread_chance for option in options],
        "On the evidence so far": [option.posterior_chance for option in options],
        "If the size is not fixed first": [option.uncommitted_chance for option in options],
    }
    known = {
        label: [(option.size, chance or 0) for option, chance in zip(options, column, strict=True)]
        for label, column in columns.items()
        if column and None not in column
    }
    styles = ("solid", "dashed", "dotted")
    return [Curve(label, style, known[label]) for label, style in zip(known, styles, strict=False)]


def _chart(plan: Plan, curves: Sequence[Curve]) -> Markup:
    if not curves or len(set(curves[0].points)) < 2:
        return Markup()
    in_batches = plan.options[0].batch_ballots is not None
    return chance_chart(
        curves,
        title="The chance of finishing, by the size of the round",
        description="The table that follows holds the same figures.",
        caption="Batches in the round" if in_batches else "Ballots in the round",
        dots=curves[0].points,
    )


def render_plans(plans: Sequence[Plan], rule: StoppingRule) -> str:
    advised = {advice: [plan for plan in plans if plan.advice == advice] for advice in _ADVICE}
    detailed = [(plan, _curves(plan)) for plan in plans if len(plans) <= _MOST_DETAILED]
    notes = Counter(note for plan in advised["sample"] for note in plan.notes)
    return render(
        "plan.html",
        plans=plans,
        rule=rule,
        totals=totals_of(plans),
        advised=advised,
        advice_words=_ADVICE,
        details=[(plan, curves, _chart(plan, curves)) for plan, curves in detailed],
        shared_notes=[note for note, _ in notes.most_common(2)],
        hours=sum(plan.usual.hours for plan in advised["sample"] if plan.usual),
    )
