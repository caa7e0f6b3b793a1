"""The evidence of an audit whose areas gave their own files."""

from pathlib import Path

import pytest

from audit.errors import Mismatch
from tests import stranger
from tests.forgeries import events_in, made_to_fit, read_folder, rechained, replayed, with_data
from tests.in_memory import verify_files
from tests.office import SEEDS
from tests.setting_up.test_uploads import GOVERNOR, state, write_county  # noqa: F401

# ruff: noqa: F811


def test_an_open_set_up_is_refused_by_name_and_a_frozen_one_is_held_to_the_uploads(state):
    state(write_county(state, "North"))
    for command in ("verify", "export evidence", "report", "report --area North"):
        state.refused(command, saying="no manifest yet from South")
    for county in GOVERNOR:
        state(write_county(state, county))
    state("freeze")
    state("draw --size 5")
    state(f"draw --seed {SEEDS[0]}")
    state("export evidence")
    files = read_folder(Path("evidence"))
    assert verify_files(files).audit.head == stranger.verify(Path("evidence"))
    upload = [each for each in events_in(files) if each["kind"] == "upload"][-1]
    other = [each | {"sha256": str(i) * 64} for i, each in enumerate(upload["data"]["inputs"])]
    forged = replayed(rechained(files, with_data(upload["number"], inputs=other)))
    with pytest.raises(Mismatch, match="frozen for South is not the one"):
        verify_files(made_to_fit(forged, files))
