import gzip
import re
import sys

import pytest
from sample_files import TEXTS, serialize_csv, serialize_xlsx

from pu_lib.core import limits
from pu_lib.io.input_file import InputFile, ReadOptions


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "The naïve café owner said “no” – it’s 5 °C outside"),
        ("cp1251", "пчёлы собирают мёд и пыльцу для своей семьи"),
        ("cp932", "ミツバチは花の蜜を集めて巣に運びます"),
        ("utf-16", "Пчёлы and ミツバチ"),
    ],
)
def test_input_file_detects_and_reports_encoding(read_file, encoding, text):
    table = read_file("a.csv", f"id,text\r\n1,{text}\r\n".encode(encoding))
    assert (table.texts, table.messages[-1]) == ([text], f"encoding {encoding}")
    assert read_file("a.csv", f"id,text\n1,{text}\n").messages == ["text from 'text'"]


def test_detect_encoding_scans_entire_file(read_file):
    assert read_file("a.txt", "Plain words only\n" * 20_000 + "Café").texts[-1] == "Café"


def test_input_file_uses_requested_encoding(read_file):
    assert (
        read_file("a.csv", serialize_csv().encode("mac-roman"), encoding="mac-roman").texts == TEXTS
    )


def test_input_file_utf8_bom_overrides_requested_encoding(read_file):
    assert (
        read_file("a.csv", serialize_csv().encode("utf-8-sig"), encoding="mac-roman").texts == TEXTS
    )


@pytest.mark.parametrize(
    ("encoding", "match"), [("utf-8", "a.csv as utf-8"), ("klingon", "--encoding .*'klingon'")]
)
def test_input_file_raises_on_invalid_encoding(assert_read_error, encoding, match):
    assert_read_error("a.csv", "text\nCafé".encode("cp1252"), match, encoding=encoding)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.gz.gz", gzip.compress(gzip.compress(serialize_csv().encode()))),
        ("a.csv", serialize_xlsx(a=[["text"]])),
        ("a.txt", bytes(range(128))),
    ],
    ids=["nested gzip", "xlsx", "control characters"],
)
def test_input_file_raises_on_binary_content(assert_read_error, name, content):
    assert_read_error(name, content, f"{name} is a binary file")


def test_input_file_raises_on_truncated_gzip(assert_read_error):
    assert_read_error(
        "a.csv.gz", gzip.compress(serialize_csv().encode())[:-9], "a.csv.gz as gzip data"
    )


def test_input_file_raises_on_excessive_compression_ratio(assert_read_error):
    content = gzip.compress(b"text\n" * 10**6)
    assert_read_error("a.csv.gz", content, re.escape(limits.MAX_COMPRESSION_RATIO.unit))


@pytest.mark.parametrize(
    ("name", "module", "package"),
    [
        ("a.pdf", "pypdf", "pypdf"),
        ("a.docx", "docx", "python-docx"),
        ("a.parquet", "pyarrow.parquet", "pyarrow"),
    ],
)
def test_reader_raises_on_missing_package(assert_read_error, monkeypatch, name, module, package):
    monkeypatch.setitem(sys.modules, module, None)
    assert_read_error(name, "One", f"package {package},")


@pytest.mark.parametrize("offset", range(9))
def test_iter_lines_splits_only_on_cr_and_lf(tmp_path, offset):
    expected = ["x" * offset + "\n", *["a\r\n", "\r", "\x0c\x85\r", "b\n"] * 5000, "c"]
    path = tmp_path / "a.txt"
    path.write_bytes("".join(expected).encode())
    assert list(InputFile(ReadOptions(path, encoding="utf-8")).iter_lines()) == expected
