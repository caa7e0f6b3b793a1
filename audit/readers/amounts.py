"""Reading the numbers that people type. `what` names the number in a refusal."""

import re
from collections.abc import Sequence
from fractions import Fraction

from audit.errors import AuditError


def parse_whole(text: str, what: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}|[1-9][0-9]{0,2}(,[0-9]{3}){1,4}", text.strip()):
        raise AuditError(
            f'{what}: "{text}" is not a count.', "Give a whole number, 0 or more, such as 1250."
        )
    return int(text.replace(",", ""))


def parse_share(text: str, what: str) -> Fraction:
    """Read "5%", "0.05" or "2/3" as a fraction from 0 to 1."""
    number = r"(?:[0-9]{1,15}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})"
    typed = text.replace(" ", "")
    if not re.fullmatch(rf"{number}%?|[0-9]{{1,15}}/[1-9][0-9]{{0,14}}", typed):
        raise AuditError(f'{what}: "{text}" is not a share.', "Write it as 55%, 0.55 or 11/20.")
    share = Fraction(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)
    if share > 1:
        cure = f"For a percentage, write {typed}%." if re.fullmatch(number, typed) else "Check it."
        raise AuditError(f"{what}: {text} is more than the whole.", cure)
    return share


def parse_chance(text: str) -> float:
    chance = parse_share(text, "Chance")
    if not 0 < chance < 1:
        raise AuditError(f"Chance: {text} is out of range.", "Give one above 0 and below 100%.")
    return float(chance)


def parse_prior(text: str) -> tuple[float, float]:
    try:
        alpha, beta = map(float, text.split(","))
    except ValueError:
        alpha = beta = 0
    if not (1e-6 <= alpha <= 1e12 and 1e-6 <= beta <= 1e12):
        raise AuditError(f'Prior: "{text}" is not two numbers above 0.', "Write it as 1,1.")
    return alpha, beta


def split_pair(text: str, form: str) -> tuple[str, str]:
    """Split NAME=VALUE at its last sign, since a name may hold one too."""
    name, _, value = text.rpartition("=")
    if not name.strip():
        raise AuditError(
            f'"{text}" is not of the form {form}.', "Put quotes round a name with spaces."
        )
    return name.strip(), value


def parse_counts(typed: Sequence[str]) -> list[tuple[str, int]]:
    """Read NAME=COUNT pairs."""
    pairs = (split_pair(text, "NAME=COUNT") for text in typed)
    return [(name, parse_whole(count, name)) for name, count in pairs]
