"""Refusals in Python's words: keywords and methods, where the command line has options."""

from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from keyword import iskeyword
from typing import ParamSpec, TypeVar

from audit.advice import Action, Field, Use
from audit.errors import AuditError
from audit.workflow.setting_up.options import FLAGS

P = ParamSpec("P")
R = TypeVar("R")
C = TypeVar("C", bound=type)

_TRUE_OR_FALSE = (*FLAGS, Field.AGAIN, Field.NONE_PULLED)
# Each has a place for the value that the advice may give.
_CALLS = {
    Action.CANCEL: "cancel_round({})",
    Action.CORRECT: "correct({})",
    Action.DRAW: "draw({})",
    Action.DRAW_ALL: "draw_all({})",
    Action.FIX_SIZE: "draw(size={})",
    Action.HAND_COUNT: "hand_count({})",
    Action.LOG: "log({})",
    Action.PLAN: "plan({})",
    Action.PULL_LIST: "draw(output={})",
    Action.REPORT: "report({})",
    Action.SEED: "draw(seed={})",
    Action.SET_UP: "create_audit({})",
    Action.STATUS: "status({})",
    Field.VOID: "void({})",
}
_KEYWORDS = {Field.SET: "set_name", Field.ROUND: "round_number", Field.DB: "path"}


def _literal(value: str) -> str:
    """Return a value as Python code. A word in capitals, such as FILE, only holds its place."""
    if not value or value.isdecimal() or (value.isalpha() and value.isupper()):
        return value
    name, has_sign, given = value.rpartition("=")
    return repr({name: given}) if has_sign else repr(value)


def _spelt(use: Use) -> str:
    what, value = use.what, _literal(use.value)
    if what in _CALLS:
        return _CALLS[what].format(value)
    if isinstance(what, Action):
        return str(use)  # Only the command line can do it.
    keyword = _KEYWORDS.get(what, what.value.replace("-", "_"))
    value = "True" if what in _TRUE_OR_FALSE else value or "..."
    return f"**{{{keyword!r}: {value}}}" if iskeyword(keyword) else f"{keyword}={value}"


def in_python(function: Callable[P, R]) -> Callable[P, R]:
    @wraps(function)
    def reworded(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except AuditError as error:
            error.args = (error.message.worded(_spelt),)
            raise

    return reworded


def methods_in_python(cls: C) -> C:
    for name, member in list(vars(cls).items()):
        if isfunction(member) and (name == "__init__" or not name.startswith("_")):
            setattr(cls, name, in_python(member))
    return cls
