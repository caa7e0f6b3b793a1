import io

import pytest

from audit.readers.tables.decoding import open_text

NAMES = ["Ynys Môn", "Siân", "Émile Lefèvre", "Köln-Süd", "Straße", "Cañon City", "O’Brien"]


def decode(content):
    return open_text(io.BytesIO(content)).read()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman"])
def test_very_short_files_in_excels_encodings(encoding):
    line_end = "\r" if encoding == "mac-roman" else "\r\n"
    texts = [f"Batch,Ballots{line_end}{name},5" for name in NAMES]
    assert [decode(text.encode(encoding)) for text in texts] == texts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_spoils_no_accent(encoding):
    assert decode("Llŷn,Môn\n1".encode(encoding) + b"\xa0200") == "Llŷn,Môn\n1\xa0200"


def test_the_first_accent_may_come_late():
    text = "A,1\n" * 100_000 + "Siân,2"
    assert decode(text.encode("cp1252")) == text
