"""Results that speak of a share needed are asked about. With the most votes, a bond can fail."""

import re
from dataclasses import replace
from fractions import Fraction

from audit.advice import Field
from audit.contests.claims import HALF
from audit.errors import Answer, Question
from audit.names import fold
from audit.numerals import show_share
from audit.readers.results import ReportedContest, Results
from audit.readers.results.answers import given_for
from audit.readers.results.titles import share_in, speaks_of_share
from audit.workflow.setting_up.amounts import show_share_needed
from audit.workflow.setting_up.request import Request, ShareNeeded

_USUAL_SHARES = (Fraction(2, 3), Fraction(3, 5), Fraction(11, 20), HALF)
_PLAIN_MAJORITY = re.compile(r".*: ((simple )?majority|50 ?%( ?\+ ?1)?|1/2|0\.50*)", re.I)


def with_share_questions(results: Results, request: Request) -> Results:
    contests = (
        replace(each, refusal=question)
        if not each.refusal and (question := _question(each, request))
        else each
        for each in results.contests
    )
    return results._replace(contests=tuple(contests))


def _question(contest: ReportedContest, request: Request) -> Question | None:
    titles = (contest.name, *contest.aliases)
    texts = [*filter(speaks_of_share, titles), *contest.share_notes]
    if len(contest.candidates) == 2:  # Then a majority is the most votes.
        texts = [text for text in texts if not _PLAIN_MAJORITY.fullmatch(text)]
    label = f"share in {contest.name}"
    if not texts or request.answers.passes_over(label):
        return None
    choice, names = request.contests, (contest.name, contest.aliases)
    if given_for(choice.runoffs, *names) or given_for(choice.minimums, *names):
        return None  # The official has given it a rule with a share of its own.
    stated = list(dict.fromkeys(filter(None, map(share_in, texts))))
    for given in request.contests.thresholds:
        is_its_own = fold(given.contest) in map(fold, titles)
        if is_its_own or (not given.contest and stated in ([], [given.share])):
            return None
    answers = [
        Answer(
            f"It needs more than {show_share(share)}",
            Field.THRESHOLD(show_share_needed(ShareNeeded(contest.name, share))),
        )
        for share in stated or _USUAL_SHARES
    ]
    return Question(
        f'{contest.name}: "{texts[0]}" may give a share of the votes that is needed to win.',
        [*answers, Answer("That is not a share that it needs", Field.TREAT(f"{label}=ignore"))],
    )
