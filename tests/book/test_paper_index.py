"""Checks of the links in book/reference/paper_index.md."""

import re

import pytest

from tools import BOOK_DIRECTORY, PROJECT_ROOT
from tools.notebooks.pages import get_name_from_path, read_source
from tools.sphinx.source_links import find_definition, find_test

ROW_PATTERN = re.compile(
    r"\| (?P<item>.+?) \| \{ref\}`.+ <(?P<label>.+?)>` "
    r"\| \{source\}`(?P<source>.+?)` \| \{test\}`(?P<test>.+?)` \|"
)
PAPER_SECTIONS = read_source(BOOK_DIRECTORY / "reference/paper_index.md").split("\n## Liu ")[1:]
ROWS_BY_PAPER = [
    [line for line in section.splitlines() if line.startswith("| ")][1:]
    for section in PAPER_SECTIONS
]
ITEM_COUNTS_BY_PAPER = [
    {"Equation ({})": 3, "Figure {}": 6, "Table {}": 3},
    {"Equation ({})": 10, "Figure {}": 4, "Table {}": 2, "Algorithm {}": 1},
]


@pytest.fixture(scope="module")
def chapter_sources():
    return {get_name_from_path(path): read_source(path) for path in BOOK_DIRECTORY.glob("*/*.py")}


def read_lines_from(location):
    """Return the lines of a file, starting at the `SourceLocation` `location`."""
    return read_source(PROJECT_ROOT / location.path).splitlines()[location.line_number - 1 :]


@pytest.mark.parametrize("paper_index", [0, 1])
def test_paper_index_lists_every_numbered_item(paper_index):
    expected = {
        template.format(number)
        for template, count in ITEM_COUNTS_BY_PAPER[paper_index].items()
        for number in range(1, count + 1)
    }
    assert expected <= {ROW_PATTERN.fullmatch(row)["item"] for row in ROWS_BY_PAPER[paper_index]}


@pytest.mark.parametrize(
    "row", ROWS_BY_PAPER[0] + ROWS_BY_PAPER[1], ids=lambda row: ROW_PATTERN.fullmatch(row)["label"]
)
def test_paper_index_row_links_resolve(row, chapter_sources):
    item, label, qualified_name, test_name = ROW_PATTERN.fullmatch(row).groups()
    lines = read_lines_from(find_definition(qualified_name))
    definition = next(line for line in lines if "@" not in line)
    assert re.search(rf"(def|class) {qualified_name.rpartition('.')[2]}\b", definition)
    assert read_lines_from(find_test(test_name))[0].startswith(f"def {test_name}(")
    if match := re.fullmatch(r"Equation \((\d+)\)", item):
        page_name, _, anchor = label.partition(":")
        assert anchor == f"equation-{match[1]}"
        assert rf"\tag{{{match[1]}}}" in chapter_sources[page_name]
    else:
        (source,) = (source for source in chapter_sources.values() if f"({label})=" in source)
        assert item.startswith("§") or item in source
