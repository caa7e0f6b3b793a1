"""A set-up as it was typed, so that the form can show it again, and the request that it makes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from audit.advice import Field, Use
from audit.readers.results.answers import EVERY_CONTEST
from audit.readers.tables.columns import parse_columns
from audit.workflow.setting_up import InputFiles, Request, answered
from audit.workflow.setting_up.options import FLAGS, SLOTS
from audit.workflow.setting_up.request import Titles

# What the count left, with the boxes and files that belong to each. Only the chosen one's are used.
LEFT: Mapping[str, tuple[Field, ...]] = {
    "totals": (),
    "sorted": (Field.BUNDLES, Field.VERIFIED, Field.ERROR_RATE),
    "records": (Field.RECORDS, Field.BATCH_TOTALS, Field.CARDS, Field.MATCH, Field.ERROR_RATE),
    "batches": (Field.BATCH_TOTALS, Field.PULL, Field.MATCH, Field.ERROR_RATE),
}
# By the name of their box in the form.
FILES = {
    "results": Field.RESULTS,
    "manifest": Field.MANIFEST,
    "records": Field.RECORDS,
    "batch-totals": Field.BATCH_TOTALS,
    "areas-file": Field.AREAS,
    "in-file": Field.IN,
}
# Each contest has boxes for these.
RULES = (
    Field.SEATS,
    Field.VOTES_ALLOWED,
    Field.THRESHOLD,
    Field.RUNOFF,
    Field.RANKED,
    Field.DIVISORS,
    Field.MINIMUM,
)
_LATER = (*RULES, Field.MAJORITY)  # They are given once the contests are listed.
BOXES = (
    Field.REPORTED,
    Field.WINNER,
    Field.PRIMARY,
    Field.TREAT,
    Field.BALLOTS,
    Field.CARDS_CAST,
    Field.CARDS_PER_BALLOT,
    Field.WIDER_MANIFEST,
    Field.BUNDLES,
    Field.VERIFIED,
    Field.CARDS,
    Field.PULL,
    Field.MATCH,
    Field.AREAS,
    Field.IN,
    Field.RISK_LIMIT,
    Field.METHOD,
    Field.ERROR_RATE,
    Field.PRIOR,
    Field.FORECAST,
    Field.POLL,
    Field.SET,
    Field.NEEDED,
    Field.TOTAL_SEATS,
)


class Said(NamedTuple):
    """An answer, which stays on the page until it is taken back."""

    question: str
    answer: str
    given: Use

    def is_about(self, what: Field, contest: str) -> bool:
        whose = self.given.value.rpartition("=")[0]
        return self.given.what is what and contest in (whose, EVERY_CONTEST)


@dataclass(frozen=True, kw_only=True)
class SetUpForm:
    boxes: Mapping[Field, str] = field(default_factory=dict)  # Those that are not empty.
    left: str = "totals"
    name: str = ""  # The audit's.
    contest_name: str = ""  # For typed totals.
    targets: tuple[str, ...] = ()
    observed: tuple[str, ...] = ()
    of_a_majority: bool = False
    parties: tuple[str, ...] = ()  # Whose majority it is.
    rules: Mapping[tuple[str, Field], str] = field(default_factory=dict)  # By contest.
    said: tuple[Said, ...] = ()

    def typed(self, box: str) -> str:
        return self.boxes.get(Field(box), "")

    def rule(self, contest: str, box: str) -> str:
        return self.rules.get((contest, Field(box)), "")

    @property
    def columns(self) -> tuple[tuple[str, str], ...]:
        """The role and the heading of each column that the official has named."""
        given = [each.given.value for each in self.said if each.given.what is Field.COLUMN]
        return parse_columns(given).pairs

    @property
    def is_ranked(self) -> bool:
        given = [what for _, what in self.rules] + [each.given.what for each in self.said]
        return Field.RANKED in given

    def uses(self, what: Field) -> bool:
        """Whether a box or a kind of file goes with what the count left."""
        if what in (Field.MAJORITY, Field.NEEDED, Field.TOTAL_SEATS):
            return self.of_a_majority
        return what in LEFT[self.left] or not any(what in own for own in LEFT.values())

    def for_listing(self, files: InputFiles) -> Request:
        """Return the request without its contests and their rules."""
        request = Request(files=files, titles=Titles(audit=self.name))
        answers = [each.given for each in self.said if each.given.what not in _LATER]
        return answered(request, *self._typed(), *answers)

    def with_contests(self, request: Request, ruled: Sequence[str]) -> Request:
        named = [self.contest_name] if request.is_typed and self.contest_name else self.targets
        rules = [
            what(text) if contest == EVERY_CONTEST else what(f"{contest}={text}")
            for (contest, what), text in self.rules.items()
            if contest in ruled
        ]
        answers = [each.given for each in self.said if each.given.what in _LATER]
        chosen = [*map(Field.CONTEST, named), *map(Field.OBSERVE, self.observed)]
        if self.of_a_majority:
            chosen = list(map(Field.MAJORITY, self.parties))
        return answered(request, *chosen, *rules, *answers)

    def _typed(self) -> Iterator[Use]:
        if self.left == "sorted":
            yield Use(Field.SORTED)
        for what, text in self.boxes.items():
            if not self.uses(what):
                continue
            if what in FLAGS:
                yield Use(what)
            elif SLOTS[what].repeats:
                yield from map(what, text.splitlines())
            else:
                yield what(text)

    def with_design(self, how: Use) -> "SetUpForm":
        boxes = dict(self.boxes)
        boxes.pop(Field.METHOD, None)
        if how.what is Field.SORTED:
            return replace(self, boxes=boxes, left="sorted")
        return replace(self, boxes=boxes | {Field(how.what.value): how.value})
