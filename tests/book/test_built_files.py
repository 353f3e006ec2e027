"""Checks of the tables and figures that the built book serves, and of paths in its output."""

import csv
import re
import tempfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tools import BUILD_DIRECTORY, PROJECT_ROOT
from tools.sphinx.result_files import DIRECTORY_NAME

pytestmark = pytest.mark.built_book

SITE_DIRECTORY = BUILD_DIRECTORY / "html"
INDEX_PATH = SITE_DIRECTORY / "book/reference/paper_index.html"
TABLES = [*(f"liu2003-table-{n}" for n in (1, 2, 3)), *(f"liu2011-table-{n}" for n in (1, 2))]
FIGURES = [f"liu2011-figure-{n}" for n in (1, 2, 3, 4)]
EXPECTED_FILENAMES = [
    *(f"{name}.{suffix}" for name in TABLES for suffix in ("csv", "tex")),
    *(f"{name}.{suffix}" for name in FIGURES for suffix in ("svg", "pdf", "png", "csv")),
]
SIGNATURES = {".tex": rb"\begin{tabular}", ".svg": b"<?xml", ".pdf": b"%PDF-", ".png": b"\x89PNG"}


@pytest.mark.parametrize("filename", EXPECTED_FILENAMES)
def test_result_file_is_served_in_its_format(filename):
    path = SITE_DIRECTORY / DIRECTORY_NAME / filename
    if path.suffix == ".csv":
        header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        assert rows and all(len(row) == len(header) for row in rows)
    else:
        assert path.read_bytes().startswith(SIGNATURES[path.suffix])


def test_index_links_every_result_file_and_its_chapter():
    page = BeautifulSoup(INDEX_PATH.read_bytes(), "html.parser")
    rows = page.select("#tables-and-figures-as-files tbody tr")
    links = [link for row in rows for link in row.select("a.pu-served")]
    linked_paths = [(INDEX_PATH.parent / link["href"]).resolve() for link in links]
    assert sorted(linked_paths) == sorted((SITE_DIRECTORY / DIRECTORY_NAME).resolve().iterdir())
    assert all((INDEX_PATH.parent / row.select("a")[-1]["href"]).is_file() for row in rows)


def test_pages_and_notebooks_contain_no_machine_path():
    # The lookbehind excludes a match inside a URL or a relative path.
    prefixes = (f"{PROJECT_ROOT}/", f"{Path.home()}/", str(Path(tempfile.gettempdir(), "tmp")))
    pattern = re.compile(rf"(?<![\w./+])({'|'.join(map(re.escape, prefixes))})")
    paths = [*SITE_DIRECTORY.glob("book/**/*.html"), *SITE_DIRECTORY.glob("notebooks/*.ipynb")]
    assert paths
    assert not [path.name for path in paths if pattern.search(path.read_text(encoding="utf-8"))]
