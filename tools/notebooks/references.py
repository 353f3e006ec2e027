"""Lookup of page titles, section titles and bibliography entries for cross-references."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pybtex.backends import plaintext
from pybtex.database import parse_file
from pybtex.richtext import Text

from tools import BOOK_DIRECTORY, BookError
from tools.notebooks import myst, pages
from tools.notebooks.chapter import get_title, join_markdown, read_notebook


@cache
def find_page_title(path: Path) -> str | None:
    """Return the title of the page at `path`, ignoring its suffix, or None if there is none."""
    for source_path in (path.with_suffix(".py"), path.with_suffix(".md")):
        if source_path.is_file():
            return get_title(read_notebook(source_path))
    return None


@cache
def find_section_title(label: str) -> str | None:
    """Return the heading that follows the target ``(label)=``, or None if there is none."""
    for source_path in [*BOOK_DIRECTORY.rglob("*.py"), *BOOK_DIRECTORY.rglob("*.md")]:
        if source_path.is_file() and f"({label})=" in pages.read_source(source_path):
            blocks = myst.parse_markdown(join_markdown(read_notebook(source_path).cells)).children
            for target, heading in pairwise(blocks):
                is_match = target.type == "myst_target" and target.content == label
                if is_match and heading.type == "heading":
                    return heading.children[0].content
    return None


def format_citation(keys: list[str], is_textual: bool) -> str:
    """Format `keys` as "Author (Year)" if `is_textual`, and otherwise as "(Author, Year)"."""
    bibliography = _load_bibliography()
    if unknown_keys := [key for key in keys if key not in bibliography]:
        raise BookError(f"Citation keys not in book/references.bib: {', '.join(unknown_keys)}.")
    citations = [(_format_authors(key), bibliography[key].fields["year"]) for key in keys]
    if is_textual:
        return "; ".join(f"{authors} ({year})" for authors, year in citations)
    return "(" + "; ".join(f"{authors}, {year}" for authors, year in citations) + ")"


def format_bibliography_entry(key: str) -> str:
    """Format the BibTeX entry `key` as one line of Markdown."""
    fields = _load_bibliography()[key].fields
    title = _decode_latex(fields["title"])
    venue = _decode_latex(fields.get("booktitle") or fields.get("journal") or "")
    return f"{_format_authors(key)} ({fields['year']}). *{title}*. {venue}".strip()


@cache
def _load_bibliography() -> Any:
    return parse_file(BOOK_DIRECTORY / "references.bib").entries


def _format_authors(key: str) -> str:
    authors = _load_bibliography()[key].persons["author"]
    surnames = [
        _decode_latex(" ".join(author.prelast_names + author.last_names)) for author in authors
    ]
    return " and ".join(surnames) if len(surnames) <= 2 else f"{surnames[0]} et al."


def _decode_latex(latex: str) -> str:
    # render_as("text") would scan the entry points of all installed packages on each call.
    return Text.from_latex(latex).render(plaintext.Backend())
