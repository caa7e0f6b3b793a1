"""A refusal in Python names keywords and methods, and no command-line option."""

import re

import pytest

import audit
from audit.advice import Action, Field
from audit.api.refusals import in_python
from audit.errors import AuditError, Question
from tests.office import SEED
from tests.setting_up.test_kinds import made_up

TOTALS = {"Ash": 600, "Birch": 400}


def refusal(act, *args, **keywords):
    with pytest.raises(AuditError) as caught:
        act(*args, **keywords)
    return str(caught.value)


@in_python
def advise(what):
    raise AuditError("No.", what)


@pytest.mark.parametrize("what", [*Field, *Action], ids=lambda what: what.name)
def test_no_advice_spells_an_option(what):
    said = refusal(advise, what)
    assert "--" not in said
    for method in re.findall(r"(\w+)\(", said):
        assert hasattr(audit.OpenAudit, method) or hasattr(audit, method)


def test_setting_up_names_its_keywords(office):
    assert "manifest=..., or the number cast with ballots=" in refusal(
        audit.create_audit, reported=TOTALS
    )
    assert "treat={'Blank': 'candidate'}" in refusal(audit.contest, {"Ash": 6, "Blank": 4}, 10)


def test_a_question_stays_a_question_and_its_answer_works_as_written(office):
    made_up(office)
    files = {"manifest": "manifest.csv", "records": "records.csv"}
    with pytest.raises(Question, match=re.escape("ranked={'Mayor': 'maine'}")):
        audit.create_audit(**files)
    assert audit.create_audit(**files, ranked={"Mayor": "maine"}).status()["contests"]


def test_an_open_audit_names_its_methods(official):
    mayor = audit.open_audit()
    assert "Fix it with draw()," in refusal(mayor.draw, seed=SEED)
    mayor.draw(size=5)
    assert "use cancel_round()" in refusal(mayor.draw, size=6)
    mayor.cancel_round()
    assert mayor.draw(size=6)["size"] == 6
    assert "draw(seed=DIGITS)" in refusal(mayor.record, {"Ash": 6})
