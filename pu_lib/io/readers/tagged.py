"""Read tagged bibliographic formats: RIS, PubMed, ERIC, Web of Science, RefWorks and EndNote."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pu_lib.core import limits
from pu_lib.io.detection.field_names import find_field_columns, get_field
from pu_lib.io.input_file import InputFile
from pu_lib.io.output_columns import RIS_NOTE_PREFIX
from pu_lib.io.table import Record, Table, build_table_from_records, format_count


class Dialect(NamedTuple):
    """A tagged format: the prefix of a record's first line, and a regex that captures a tag."""

    name: str
    record_start: str
    tag_pattern: str


_MEDLINE_TAG_PATTERN = r"([A-Z][A-Z0-9]{1,3}) *-(?: |$)"
_BARE_TAG_PATTERN = r"([A-Z][A-Z0-9])(?: |$)"
_DIALECTS = [
    Dialect("RIS", "TY  -", r"([A-Z][A-Z0-9])  -"),
    Dialect("RIS", "TY - ", r"([A-Z][A-Z0-9]) -(?: |$)"),
    Dialect("PubMed", "PMID-", _MEDLINE_TAG_PATTERN),
    Dialect("ERIC", "OWN - ERIC", _MEDLINE_TAG_PATTERN),
    Dialect("Web of Science", "PT ", _BARE_TAG_PATTERN),
    Dialect("RefWorks", "RT ", _BARE_TAG_PATTERN),
    Dialect("EndNote", "%0 ", r"(%\S)(?: |$)"),
]
_TEXT_FIELDS = ("title", "abstract")
_END_TAG = "ER"
# Zotero wraps each exported note in an HTML paragraph.
_OUTPUT_NOTE_PATTERN = re.compile(
    rf"^(?:<p>)?{RIS_NOTE_PREFIX}(\w+): *(.*?)(?:</p>)?$\n?", re.MULTILINE
)


def detect_dialect(file: InputFile) -> Dialect | None:
    """Return the dialect whose start line is followed by a tag in ``file.head_text``, or None."""
    for dialect in _DIALECTS:
        start = dialect.record_start
        pattern = rf"^{start}[^@\n]{{0,60}}\n+(?!{start}){dialect.tag_pattern}"
        if re.search(pattern, file.head_text, re.MULTILINE):
            return dialect
    return None


def read_tagged(file: InputFile) -> Table:
    """Read one row per record and one column per tag, joining repeated tags with newlines."""
    dialect = detect_dialect(file)
    if dialect is None:
        names = ", ".join(dict.fromkeys(dialect.name for dialect in _DIALECTS))
        raise ValueError(f"{file.path} does not start with a record in a known format: {names}.")
    limits.MAX_ROWS.check_count(file.text.count(f"\n{dialect.record_start}"), file.path)
    table = build_table_from_records(map(_flatten_record, _parse_records(file, dialect)), file.path)
    if not find_field_columns(table.column_names, *_TEXT_FIELDS):
        raise ValueError(f"{file.path}: no {dialect.name} record has a title or an abstract.")
    table.messages.append(f"read as {dialect.name}")
    return table


def _parse_records(file: InputFile, dialect: Dialect) -> Iterator[dict[str, list[str]]]:
    """Yield each record's lines by tag. Raise ValueError if a text field is outside any record."""
    # `re` finds a leading newline much faster than "^".
    field_pattern = re.compile(rf"\n{dialect.tag_pattern}", re.MULTILINE)
    start_tag = re.split("[ -]", dialect.record_start)[0]
    text = re.sub(r"\n\n+", "\n", f"\n{file.text}".replace("\r", "\n"))
    preamble, *record_texts = text.split(f"\n{dialect.record_start}")
    skipped_counts = Counter(field_pattern.findall(preamble))
    for record_text in record_texts:
        # A first line without its space, such as "PMID-1", does not match `field_pattern`.
        unmatched_text, *parts = field_pattern.split(f"\n{dialect.record_start}{record_text}")
        record = defaultdict(list, {start_tag: [unmatched_text]})
        fields = zip(parts[::2], parts[1::2], strict=True)
        for tag, value in fields:
            if tag == _END_TAG:
                skipped_counts.update(skipped_tag for skipped_tag, _ in fields)
            else:
                record[tag] += value.split("\n")
        yield record
    for tag, count in skipped_counts.items():
        if get_field(tag) in _TEXT_FIELDS:
            raise ValueError(
                f"{file.path}: found {format_count(count, f'{tag} line')} outside any record. "
                f"Each record must start with a {start_tag} line."
            )


def _flatten_record(lines_by_tag: dict[str, list[str]]) -> Record:
    """Join each tag's lines into one string, with the unwrapped title and abstract first."""
    titles: Record = {}
    abstracts: Record = {}
    other_fields: Record = {}
    for tag, lines in lines_by_tag.items():
        if (field := get_field(tag)) in _TEXT_FIELDS:
            text_fields = titles if field == "title" else abstracts
            text_fields[tag] = " ".join(map(str.strip, lines)).strip()
        else:
            other_fields[tag] = "\n".join(map(str.strip, lines)).strip()
    return restore_output_columns(titles | abstracts | other_fields, "N1")


def restore_output_columns(record: Record, notes_key: str) -> Record:
    """Convert the notes of `write_ris` in ``record[notes_key]`` back to output columns."""
    notes = record.get(notes_key, "")
    if RIS_NOTE_PREFIX not in notes:
        return record
    other_notes = _OUTPUT_NOTE_PATTERN.sub("", notes).strip()
    return record | {notes_key: other_notes} | dict(_OUTPUT_NOTE_PATTERN.findall(notes))
