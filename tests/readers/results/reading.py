"""Reading small results files, and answering their questions as an official would."""

from dataclasses import replace

from audit.advice import Field
from audit.errors import AuditError
from audit.readers.results import Answers, parse_treat, read_reported
from audit.readers.tables.columns import parse_columns
from tests.readers.files import text_file

SIMPLE = "Candidate,Votes / Ash,60 / Birch,40"
ASH_BIRCH = {"Ash": 60, "Birch": 40}


def results(*texts, columns=(), treat=(), **answers):
    """Read files whose rows are written on one line, between slashes."""
    files = [text_file(text.replace(" / ", "\n"), f"r{n}.csv") for n, text in enumerate(texts)]
    given = Answers(columns=parse_columns(columns).pairs, treat=parse_treat(treat), **answers)
    return read_reported(files, given)


def read(*texts, **answers):
    return results(*texts, **answers).contests


def one(*texts, **answers):
    (contest,) = read(*texts, **answers)
    assert contest.refusal is None
    return contest


def refusal(*texts, **answers):
    """Return the refusal of the whole file or else of its first contest, if there is one."""
    try:
        return read(*texts, **answers)[0].refusal
    except AuditError as error:
        return error


def votes(contest):
    return {candidate.name: candidate.reported for candidate in contest.candidates}


def offered(question):
    return [f"{answer.given.what.value} {answer.given.value}" for answer in question.answers]


def answered(answers, use):
    """Return the answers with one more, as it was offered."""
    if use.what is Field.PRIMARY:
        return replace(answers, primary=use.value == "yes")
    if use.what is Field.COLUMN:
        return replace(answers, columns=answers.columns + parse_columns([use.value]).pairs)
    if use.what is Field.TREAT:
        return replace(answers, treat=answers.treat + parse_treat([use.value]))
    contest, _, seats = use.value.rpartition("=")
    return replace(answers, seats=(*answers.seats, (contest, int(seats))))
