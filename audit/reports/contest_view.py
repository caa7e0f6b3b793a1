"""One contest as a page shows it. The macros of contest.html take this."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from audit.contests.marks import MISSING, UNDECIDED
from audit.contests.runoff import Runoff
from audit.findings.figures import Figures
from audit.ledger.rounds import Round
from audit.numerals import show_limit, show_risk
from audit.reports import compared, totals
from audit.reports.by_area import AreaCountRow, area_count_rows
from audit.reports.candidates import CandidateRow, candidate_rows
from audit.reports.charts import risk_by_draw_chart, risk_chart
from audit.reports.claims import (
    ClaimRow,
    CountTable,
    claim_rows,
    closest_seat_sentence,
    count_tables,
    show_readings,
)
from audit.reports.prospects import Prospect, prospect_of
from audit.reports.record import undecided_in_batches
from audit.wording.flags import flags_of
from audit.wording.outcomes import outcome_of, rule_of, show_margin
from audit.wording.verdicts import label_of, verdict_of


class RoundRow(NamedTuple):
    round: Round
    readings: str
    not_found: int  # With the undecided.
    risk: float
    standing: str  # Against the limit.


@dataclass(frozen=True)
class ContestView:
    figures: Figures
    charted: bool = True  # Otherwise only what is quick to work out is shown.

    @cached_property
    def anchor(self) -> str:
        ballot_set = self.figures.ballot_set
        place = list(ballot_set.contests).index(self.figures.contest.name) + 1
        return f"contest-{ballot_set.number}-{place}"

    @cached_property
    def words(self) -> dict[str, object]:
        figures, contest = self.figures, self.figures.contest
        return {
            "label": label_of(figures),
            "verdict": verdict_of(figures),
            "flags": flags_of(figures),
            "outcome": outcome_of(contest),
            "rule": rule_of(contest),
            "margin": show_margin(contest),
        }

    @property
    def decided_by_count(self) -> bool:
        return self.figures.counting_by_hand or self.figures.full_count is not None

    @property
    def quoted_risk(self) -> str:
        """The one figure to quote. Empty where no sample decides the contest."""
        risk = self.figures.risk
        return "" if risk is None or self.decided_by_count else show_risk(risk)

    @property
    def estimated(self) -> bool:
        """Whether there is a posterior worth showing. A full count leaves nothing to estimate."""
        figures = self.figures
        if figures.full_count or figures.ballot_set.compares:
            return False
        informed = bool(figures.rounds) or totals.has_prior(figures)
        if not (self.charted and informed) or figures.contest.uncontested:
            return False
        return figures.beliefs.upset_probability is not None  # Some kinds of contest have none.

    @cached_property
    def candidates(self) -> list[CandidateRow]:
        return candidate_rows(self.figures, estimated=self.estimated)

    @property
    def winner_is(self) -> str:
        """What a candidate whom the outcome names is called."""
        contest = self.figures.contest
        if isinstance(contest.rule, Runoff) and len(contest.winners) > 1:
            return "reported to go on to the runoff"
        return "reported winner"

    @property
    def elected_is(self) -> str:
        count = self.figures.full_count
        if count and isinstance(count.counted.rule, Runoff) and len(count.counted.winners) > 1:
            return "goes on to the runoff by the count"
        return "winner by the count"

    @cached_property
    def claims(self) -> list[ClaimRow]:
        """The claims, where they are more than that the winners beat the losers."""
        contest = self.figures.contest
        plain = contest.rule.needs_every_claim and not isinstance(contest.rule, Runoff)
        return [] if plain or contest.uncontested else claim_rows(self.figures)

    @property
    def ranked_counts(self) -> dict[str, list[CountTable]]:
        """The rounds of a ranked count, by whose count it is."""
        count = self.figures.full_count
        tables = {"The reported count": count_tables(self.figures.contest)}
        if count:
            tables["The full count"] = count_tables(count.counted)
        return {title: each for title, each in tables.items() if each}

    @property
    def closest_seat(self) -> str:
        return closest_seat_sentence(self.figures.contest)

    @cached_property
    def area_counts(self) -> list[AreaCountRow]:
        return list(area_count_rows(self.figures))

    @cached_property
    def rounds(self) -> list[RoundRow]:
        figures, rows, was_met = self.figures, [], False
        differing = Counter(row.round for row in self.differences if row.changes_a_lead)
        for read, risk in zip(figures.rounds, figures.assessment.by_round, strict=True):
            readings = read.readings(figures.contest.name)
            lost = readings[MISSING,] + readings[UNDECIDED,]
            if figures.ballot_set.whole_batches:
                lost += undecided_in_batches(read, figures.contest.name)
            met = risk <= figures.ballot_set.rule.limit
            standing = "Met" if met else "Not met"
            if was_met and not met:
                standing = "Confirmation withdrawn"
            shown = show_readings(figures.contest, readings)
            if figures.comparison:
                shown = f"{differing[read.number] or 'None'} changed a lead"
            rows.append(RoundRow(read, shown, lost, risk, standing))
            was_met = met
        return rows

    @cached_property
    def differences(self) -> list[compared.DifferenceRow]:
        return list(compared.difference_rows(self.figures))

    @cached_property
    def recorded(self) -> list[compared.RecordedRow]:
        """The winners' recorded ballots, while a sample is all that is known of them."""
        figures = self.figures
        shown = self.charted and figures.rounds and not figures.full_count
        return list(compared.recorded_rows(figures)) if shown else []

    @property
    def narrowest_lead(self) -> compared.LeadRow:
        return compared.narrowest_lead(self.figures)

    @cached_property
    def recorded_chart(self) -> Markup:
        return compared.recorded_chart(self.figures)

    @cached_property
    def totals_chart(self) -> Markup:
        return totals.totals_chart(self.figures)

    @property
    def totals_meaning(self) -> str:
        return f"{totals.chart_meaning(self.figures)} {totals.prior_meaning(self.figures)}".strip()

    @property
    def upset_meaning(self) -> str:
        return totals.upset_meaning(self.figures)

    @property
    def count_meaning(self) -> str:
        count = self.figures.full_count
        if count is None:
            return ""
        words = "There was a full count, so these totals are counts and not estimates."
        return f"{words} By the count, {outcome_of(count.result)}." if count.result else words

    @cached_property
    def risk_chart(self) -> Markup:
        if not self.rounds or self.figures.contest.uncontested:
            return Markup()
        figures, limit = self.figures, self.figures.ballot_set.rule.limit
        if figures.comparison is None:
            return risk_chart([(row.round.number, row.risk) for row in self.rounds], limit)
        ends = list(accumulate(each.size for each in figures.rounds))
        caption = "Batches counted" if figures.ballot_set.whole_batches else "Ballots read"
        return risk_by_draw_chart(figures.comparison.by_draw, ends, limit, caption)

    @property
    def risk_meaning(self) -> str:
        figures, limit = self.figures, show_limit(self.figures.ballot_set.rule.limit)
        promise = (
            "The audit may stop once the risk is at or below the limit. Suppose that the reported "
            "outcome were wrong. The chance that the audit would confirm it all the same is at "
            f"most {limit}. "
        )
        if figures.counting_by_hand:
            return promise + "A hand count has since taken the place of the sample."
        if figures.assessment.complete:
            return promise + "Here every ballot was read, so the count alone decides."
        if figures.assessment.withdrawn:
            return promise + (
                "Here the risk did fall to the limit. Later ballots went against the outcome and "
                "raised it again, so the confirmation was withdrawn."
            )
        return promise + f"The risk now stands at {show_risk(figures.assessment.risk)}."

    @cached_property
    def prospect(self) -> Prospect | None:
        return prospect_of(self.figures)
