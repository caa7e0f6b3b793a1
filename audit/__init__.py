"""Risk-limiting ballot audits. docs/python.md describes the names here."""

from importlib import import_module
from typing import TYPE_CHECKING

from audit.errors import AuditError, Mismatch
from audit.version import VERSION as __version__

if TYPE_CHECKING:
    from audit.api.files import OpenAudit, open_audit, verify
    from audit.api.sample import Sample, contest
    from audit.api.setting_up import create_audit
    from audit.stats.estimates.forecast import Forecast
    from audit.stats.estimates.posterior import Posterior
    from audit.stats.sampler import draw_sample

__all__ = [
    "AuditError",
    "Forecast",
    "Mismatch",
    "OpenAudit",
    "Posterior",
    "Sample",
    "__version__",
    "contest",
    "create_audit",
    "draw_sample",
    "open_audit",
    "verify",
]

# Imported on first use, since the command starts through this package too.
_HOMES = {
    "Forecast": "stats.estimates.forecast",
    "OpenAudit": "api.files",
    "Posterior": "stats.estimates.posterior",
    "Sample": "api.sample",
    "contest": "api.sample",
    "create_audit": "api.setting_up",
    "draw_sample": "stats.sampler",
    "open_audit": "api.files",
    "verify": "api.files",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'audit' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"audit.{_HOMES[name]}"), name)
        return globals()[name]
