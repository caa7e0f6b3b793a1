import pytest

from tests.readers.records.exports import Exports


@pytest.fixture
def exports(tmp_path):
    return Exports(tmp_path)
