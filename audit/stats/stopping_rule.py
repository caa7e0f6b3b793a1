"""When an audit may stop."""

from dataclasses import dataclass

METHOD_NAMES = ("beta-binomial", "providence", "bravo")


@dataclass(frozen=True)
class StoppingRule:
    """Fixed before the first ballot is chosen: to change it is to start a new audit."""

    limit: float = 0.05  # The risk limit, as a fraction of 1.
    method: str = "beta-binomial"
