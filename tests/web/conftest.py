import pytest

from tests.web.room import Room


@pytest.fixture
def empty(tmp_path):
    """A server with no audit file yet."""
    return Room(tmp_path / "audit.db")


@pytest.fixture
def room(empty):
    """Two boards share an open round of 12 ballots."""
    empty.set_up()
    empty.draw(12, boards=2)
    return empty
