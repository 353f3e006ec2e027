"""Read EndNote XML, which EndNote, Zotero and Mendeley write, and PubMed XML."""

from collections.abc import Iterator
from functools import cache
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pu_lib.core import limits
from pu_lib.io.detection.field_names import extract_year
from pu_lib.io.input_file import InputFile
from pu_lib.io.readers.tagged import restore_output_columns
from pu_lib.io.table import Record, Table, build_table_from_records, collapse_whitespace

_CHUNK_CHARACTERS = 1 << 16
# XML forbids these control characters, but text that was pasted from a PDF file contains them.
_CONTROL_CHARACTERS = [chr(code) for code in range(32) if chr(code) not in "\t\n\r"]
# The space-separated element paths of each column. The first path with any text is used.
_ENDNOTE_PATHS = {
    "title": "titles/title titles/translated-title title",
    "abstract": "abstract",
    "authors": "contributors/authors/author",
    "year": "dates/year dates/pub-dates/date",
    "journal": "titles/secondary-title periodical/full-title",
    "volume": "volume",
    "issue": "issue number",
    "pages": "pages",
    "doi": "electronic-resource-num",
    "keywords": "keywords/keyword",
    "url": "urls/related-urls/url urls/web-urls/url",
    "editors": "contributors/secondary-authors/author",
    **{tag: tag for tag in ("publisher", "isbn", "accession-num", "rec-number", "label")},
    **{f"custom{number}": f"custom{number}" for number in range(1, 9)},
}
# Each path starts below MedlineCitation or BookDocument. None matches a cited reference.
_PUBMED_PATHS = {
    "title": "*/Article/ArticleTitle */ArticleTitle */Article/VernacularTitle */Book/BookTitle",
    "abstract": "*/Article/Abstract/AbstractText */Abstract/AbstractText "
    "*/OtherAbstract/AbstractText",
    "authors": "*/Article/AuthorList/Author */AuthorList[@Type!='editors']/Author "
    "*/AuthorList/Author */Book/AuthorList[@Type='authors']/Author",
    "year": "*/Article/Journal/JournalIssue/PubDate */Book/PubDate",
    "journal": "*/Article/Journal/Title BookDocument[ArticleTitle]/Book/BookTitle",
    "volume": "*/Article/Journal/JournalIssue/Volume",
    "issue": "*/Article/Journal/JournalIssue/Issue",
    "pages": "*/Article/Pagination/MedlinePgn",
    "doi": "*/ArticleIdList/ArticleId[@IdType='doi'] */Article/ELocationID[@EIdType='doi']",
    "pmid": "*/PMID",
    "keywords": "*/KeywordList/Keyword",
    "mesh terms": "*/MeshHeadingList/MeshHeading/DescriptorName",
    "publication type": "*/Article/PublicationTypeList/PublicationType */PublicationType",
}
_FORMAT_BY_TAG = {"record": "EndNote", "PubmedArticle": "PubMed", "PubmedBookArticle": "PubMed"}


def read_xml_records(file: InputFile) -> Table:
    """Read one row per record of ``file``, without inline markup."""
    format_names = set()

    def iter_records() -> Iterator[Record]:
        for element in _RecordParser(file).iter_elements():
            format_names.add(_FORMAT_BY_TAG[element.tag])
            convert = _convert_endnote if element.tag == "record" else _convert_pubmed
            yield convert(element)

    table = build_table_from_records(iter_records(), file.path)
    if table.rows and not {"title", "abstract"} & set(table.column_names):
        raise ValueError(
            f"{file.path}: no XML record has an EndNote or PubMed title or abstract. Export "
            "records as RIS or CSV."
        )
    table.messages += [f"read as {name} XML" for name in sorted(format_names)]
    return table


class _RecordParser:
    """A streaming parser that builds one element tree per record.

    It uses expat directly, since ElementTree has no handler for entity declarations. Expat loads
    no DTD or external entity without an ``ExternalEntityRefHandler``.
    """

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._builder = TreeBuilder()
        self._elements: list[Element] = []
        self._depth = self._max_depth = 0
        self._record_depth = 0  # 0 outside a record.
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.specified_attributes = True  # Default attributes could multiply the input size.
        parser.StartElementHandler = self._start_element
        parser.EndElementHandler = self._end_element
        parser.EntityDeclHandler = self._reject_entity
        parser.SkippedEntityHandler = self._add_named_character

    def iter_elements(self) -> Iterator[Element]:
        """Yield the element of each record. Raise ValueError if the XML is not well-formed."""
        text = self._file.text
        offset = text.find("<")  # Expat rejects whitespace before the XML declaration.
        for start in range(offset, len(text), _CHUNK_CHARACTERS):
            end = start + _CHUNK_CHARACTERS
            chunk = text[start:end]
            for character in _CONTROL_CHARACTERS:  # Faster than `re.sub` and `str.translate`.
                chunk = chunk.replace(character, " ")
            try:
                self._parser.Parse(chunk, end >= len(text))
            except expat.ExpatError as error:
                line_number = error.lineno + text.count("\n", 0, offset)
                raise ValueError(
                    f"{self._file.path}, line {line_number}, column {error.offset + 1}: invalid or "
                    f"truncated XML ({expat.ErrorString(error.code)})."
                ) from None
            yield from self._elements
            self._elements.clear()

    def _start_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > self._max_depth:
            self._max_depth = self._depth
            limits.MAX_DEPTH.check_count(self._depth, self._file.path)
        if not self._record_depth and tag in _FORMAT_BY_TAG:
            self._builder, self._record_depth = TreeBuilder(), self._depth
            self._parser.CharacterDataHandler = self._builder.data
        if self._record_depth:
            self._builder.start(tag, attributes)

    def _end_element(self, tag: str) -> None:
        if self._record_depth:
            element = self._builder.end(tag)
            if self._depth == self._record_depth:
                self._elements.append(element)
                self._record_depth, self._parser.CharacterDataHandler = 0, None
        self._depth -= 1

    def _add_named_character(self, name: str, is_parameter_entity: bool) -> None:
        """Resolve an entity of the unloaded DTD, such as ``&alpha;``, by its HTML name."""
        if self._record_depth:
            self._builder.data(html5.get(f"{name};", f"&{name};"))

    def _reject_entity(self, name: str, *declaration: object) -> None:
        raise ValueError(
            f"{self._file.path} declares the XML entity {name[:40]!r}; entity declarations are "
            "not supported. Export the records again."
        )


def _convert_endnote(element: Element) -> Record:
    record = _extract_fields(element, _ENDNOTE_PATHS)
    # The type numbers differ between programs; the names do not.
    if (type_element := element.find("ref-type[@name]")) is not None:
        record["reference type"] = type_element.get("name")
    notes = element.findall("notes") + element.findall("research-notes")
    if lines := [line for note in notes for line in "".join(note.itertext()).splitlines()]:
        record["notes"] = "\n".join(lines)
    return restore_output_columns(record, "notes")


def _convert_pubmed(element: Element) -> Record:
    record = _extract_fields(element, _PUBMED_PATHS)
    if element.tag == "PubmedArticle":
        return record | {"reference type": "Journal Article"}
    is_chapter = element.find("*/ArticleTitle") is not None
    return record | {"reference type": "Book Section" if is_chapter else "Book"}


def _extract_fields(element: Element, paths_by_column: dict[str, str]) -> Record:
    """Return the non-empty columns of ``element``, joining repeated elements."""
    record, tags = {}, {descendant.tag for descendant in element.iter()}
    for column, paths in paths_by_column.items():
        for path, required_tags in _parse_paths(paths):
            matches = element.findall(path) if required_tags <= tags else None
            if matches and (values := list(filter(None, map(_format_element, matches)))):
                record[column] = (" " if column == "abstract" else "\n").join(values)
                break
    return record


@cache
def _parse_paths(paths: str) -> list[tuple[str, set[str]]]:
    """Return each of the space-separated ``paths``, with the tags that a match requires."""
    return [
        (path, {step.partition("[")[0] for step in path.split("/")} - {"*"})
        for path in paths.split()
    ]


def _format_element(element: Element) -> str:
    """Return the text of ``element``. PubMed's names, dates and section labels have a structure."""
    if element.tag == "Author":
        parts = (element.find(tag) for tag in ("CollectiveName", "LastName", "ForeName"))
        return ", ".join(_format_element(part) for part in parts if part is not None)
    text = collapse_whitespace("".join(element.itertext()))
    if element.tag == "PubDate":
        return element.findtext("Year") or extract_year(text)
    label = element.get("Label", "")
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text
