"""Refusals name the browser's own fields and pages, and never a command."""

import pytest
from flask import g

from audit.advice import Action, Advice, Field
from audit.errors import AuditError
from audit.web.advice import for_browser


def worded(room, advice, role="administrator", path="/sets/1/boards"):
    with room.app.test_request_context(path):
        g.role = role
        return for_browser(advice)


@pytest.mark.parametrize("path", ["/sets/1/boards", "/settings"])
def test_every_field_has_a_label_and_every_action_a_page(room, path):
    labels = {worded(room, Advice(field), path=path) for field in Field}
    assert len(labels) == len(Field)
    for action in Action:
        link = worded(room, Advice(action), path=path)
        assert "audit " not in link.striptags()
        assert room.admin.open(link.split('"')[1]).status == 200, action


def test_a_value_is_named_and_stays_text(room):
    error = AuditError("<b> is wrong.", "Give ", Field.CONTEST("<i>"), " and ", Field.SIZE("N"))
    assert worded(room, error) == "&lt;b&gt; is wrong. Give &lt;i&gt; under “Contests” and “Size”"


def test_only_the_administrator_gets_a_link(room):
    advice = Advice(Action.CORRECT(7))
    assert worded(room, advice) == '<a href="/log/7">entry 7 in the log</a>'
    assert worded(room, advice, role="board") == "entry 7 in the log"
