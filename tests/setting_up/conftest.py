import shutil

import pytest

from tests.conftest import ROOT

WARDS = "Ward,Bundle,Papers\nNorth,1,450\nNorth,2,550\nSouth,3,3000\nSouth,4,1000\n"


@pytest.fixture
def cases(office):
    """An office that has the small results files, and a council's manifest."""
    shutil.copytree(ROOT / "tests/readers/results/cases", office.folder, dirs_exist_ok=True)
    office.write("council-manifest.csv", WARDS)
    return office
