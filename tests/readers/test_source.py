import subprocess
import sys

import pytest

from ledger.errors import Refused, Unusable
from ledger.readers.source import MAX_FILE_BYTES, Source, load_source


def test_a_file_keeps_its_path_but_offers_only_its_basename(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"abc")
    source = load_source(path)
    assert (source.name, source.basename, source.text()) == (str(path), "a.txt", "abc")
    assert source.sha256 == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert load_source(source) is source


def test_a_dash_is_standard_input():
    code = "from ledger.readers.source import load_source; print(load_source('-').text())"
    assert subprocess.check_output([sys.executable, "-c", code], input=b"hello") == b"hello\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_byte_order_mark_is_dropped(encoding):
    assert Source("a", "\ufeffHuế".encode(encoding), encoding).text() == "Huế"


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1)])
def test_another_encoding_must_be_named(encoding, line):
    content = "a\ncafé".encode(encoding)
    with pytest.raises(Refused, match=f"a.csv, line {line}: .*--encoding"):
        Source("a.csv", content).text()
    assert Source("a.csv", content, encoding).text() == "a\ncafé"


def test_wide_text_is_not_mistaken_for_utf8():
    with pytest.raises(Refused, match="--encoding"):
        Source("a", "plain".encode("utf-16-le")).text()


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding_is_wrong_usage(encoding):
    with pytest.raises(Unusable, match="--encoding"):
        Source("a", b"ab", encoding).text()


@pytest.mark.parametrize("name", ["absent", "."])
def test_an_unreadable_file_is_unusable(tmp_path, name):
    with pytest.raises(Unusable, match="cannot be read"):
        load_source(tmp_path / name)


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(Refused, match="larger than 64 MiB"):
        load_source(tmp_path / "big")
