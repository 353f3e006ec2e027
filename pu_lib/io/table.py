"""The `Table` type that every reader returns, and functions on its cells."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from pu_lib.core import limits

Row = list[Any]
Record = dict[str, Any]


class JsonNumber(str):
    """A JSON number, stored as its source text to preserve precision and formatting."""


@dataclass
class Table:
    """The rows of one input, each with ``len(column_names)`` cells."""

    column_names: list[str]
    rows: list[Row]
    # The document text of each row. A reader leaves it empty if the text columns are selectable.
    texts: list[str] = field(default_factory=list)
    # Status messages that report each auto-detected setting and all skipped content.
    messages: list[str] = field(default_factory=list)
    # The 1-based spreadsheet row number of each row, if the table was built from a grid.
    row_numbers: list[int] = field(default_factory=list)
    has_header_row: bool = False
    has_text_columns: bool = False
    encodings: set[str] = field(default_factory=set)

    def get_column_texts(self, column_index: int) -> list[str]:
        """Return the cells of the column at ``column_index``, converted to strings."""
        return [format_cell(row[column_index]) for row in self.rows]

    def describe_row(self, row_index: int) -> str:
        """Return the 1-based location of ``row_index`` for messages: "row 7" or "record 3"."""
        if self.row_numbers:
            return f"row {self.row_numbers[row_index]}"
        return f"record {row_index + 1}"

    def log_skipped(self, count: int, noun: str) -> None:
        """Append a message such as "skipped 2 blank rows" to ``messages`` if ``count`` > 0."""
        if count:
            self.messages.append(f"skipped {format_count(count, noun)}")


def build_table_from_records(records: Iterable[Record], path: Path) -> Table:
    """Build a table with one row per record and one column per key in any of ``records``."""
    record_list: list[Record] = []
    keys: Record = {}
    for record in records:
        record_list.append(record)
        keys.update(record)
        limits.MAX_ROWS.check_count(len(record_list), path)
        limits.MAX_CELLS.check_count(len(record_list) * len(keys), path)
    return Table(list(keys), [list(map(record.get, keys)) for record in record_list])


def make_unique_names(names: Iterable[str]) -> list[str]:
    """Append underscores to the duplicates in ``names``, so that all can be dictionary keys."""
    unique_names: dict[str, None] = {}
    for name in names:
        while name in unique_names:
            name += "_"
        unique_names[name] = None
    return list(unique_names)


def format_count(count: int, noun: str) -> str:
    """Format ``count`` with the singular or plural of ``noun``: "1 row", "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_blank(cell: Any) -> bool:
    """Return whether ``cell`` is None, an empty string or only whitespace."""
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def is_prose(text: str) -> bool:
    """Return whether ``text`` has a space or a non-ASCII character, unlike a URL or identifier."""
    return " " in text or not text.isascii()


def collapse_whitespace(text: str) -> str:
    """Strip ``text``, and replace each run of whitespace in it with one space."""
    # The space is the only printable whitespace character, so most texts need no splitting.
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.split())


def format_cell(cell: Any) -> str:
    """Convert ``cell`` to a string. The values of a list or dict are joined with newlines."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, (list, dict)):
        return "\n".join(map(format_cell, cell.values() if isinstance(cell, dict) else cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return date.isoformat(cell)
    return str(cell)
