from functools import cache

import pytest

from audit.workflow.publishing import report_of


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """Return the audit file of a kind, which no test may change, and its report."""

    @cache
    def make(kind):
        file = kind(tmp_path_factory.mktemp("pages") / "audit.db")
        return file, report_of(file)

    return make
