"""Benchmark reading and writing each file format, on a small and a large set of abstracts.

    python -m benchmarks.formats [--large 10000]

Each time is also reported as a ratio to `pandas.read_csv` or `to_csv` on the same records.
"""

import argparse
import gzip
import io
import json
import textwrap
import zipfile
from collections.abc import Callable, Iterable, Iterator
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import measure_cpu_seconds
from pu_lib.io.formats import get_writer, read_table
from pu_lib.io.input_file import ReadOptions

SMALL_RECORD_COUNT = 200
REPEATS = 3  # The minimum of several times excludes the import time of libraries.
# A directory has one file per document, so its benchmarks divide the record count by this factor.
DIRECTORY_SIZE_DIVISOR = 100
OUTPUT_SUFFIXES = ("csv", "tsv", "jsonl", "xlsx", "ris")
ENDNOTE_TEMPLATE = (
    '<record><ref-type name="Journal Article">17</ref-type><titles><title><style>{title}</style>'
    "</title></titles><abstract><style>{abstract}</style></abstract>"
    "<electronic-resource-num><style>{doi}</style></electronic-resource-num></record>"
)
PUBMED_TEMPLATE = (
    "<PubmedArticle><MedlineCitation><Article><ArticleTitle>{title}</ArticleTitle>"
    '<ELocationID EIdType="doi">{doi}</ELocationID><Abstract><AbstractText>{abstract}'
    "</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>\n"
)
# Most elements of an actual PubMed record are authors, subject headings and cited references.
FULL_PUBMED_TEMPLATE = PUBMED_TEMPLATE.replace(
    "</Article></MedlineCitation>",
    "<AuthorList>"
    + 6 * "<Author><LastName>Ash</LastName><ForeName>Al</ForeName><Initials>A</Initials></Author>"
    + "</AuthorList></Article><MeshHeadingList>"
    + 10 * '<MeshHeading><DescriptorName UI="D1">Bees</DescriptorName></MeshHeading>'
    + "</MeshHeadingList></MedlineCitation><PubmedData><ReferenceList>"
    + 20 * "<Reference><Citation>Ash A. Bees. 2020.</Citation></Reference>"
    + "</ReferenceList></PubmedData>",
)
MBOX_TEMPLATE = (
    "From a@example.org Mon Jan  1 00:00:00 2024\nSubject: Record {doi}\n"
    "Content-Type: text/plain; charset=utf-8\n\n{title}\n{abstract}\n\n"
)


def make_records(n_records: int) -> pd.DataFrame:
    """Generate ``n_records`` synthetic records with titles and abstracts of realistic length."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("aeioubdklmnrsté"), 7)) for _ in range(5000)], object)
    return pd.DataFrame(
        {
            "title": [" ".join(row) for row in rng.choice(words, (n_records, 12))],
            "abstract": [" ".join(row) + ", too." for row in rng.choice(words, (n_records, 180))],
            "doi": [f"10.1000/{index}" for index in range(n_records)],
        }
    )


def serialize_records(suffix: str, records: pd.DataFrame) -> bytes:
    """Serialize ``records`` with the writer that ``pu-lib find`` uses for ``suffix``."""
    file = io.BytesIO()
    get_writer(Path(f"records.{suffix}"))(file, list(records), records.values.tolist())
    return file.getvalue()


def render_template(template: str, records: pd.DataFrame, indent: int = 0) -> bytes:
    """Format ``template`` for each of ``records``, wrapping the abstract if ``indent`` > 0."""
    separator = "\n" + " " * indent if indent else ""
    entries = []
    for title, abstract, doi in records.values:
        lines = [abstract[start : start + 80] for start in range(0, len(abstract), 80)]
        entries.append(template.format(title=title, abstract=separator.join(lines), doi=doi))
    return "".join(entries).encode()


def serialize_ods(rows: Iterable[Iterable[str | int]], repeat_count: int = 1) -> bytes:
    """Build a minimal OpenDocument spreadsheet that repeats each row ``repeat_count`` times."""

    def render_cell(value: str | int) -> str:
        if isinstance(value, int):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = "".join(f"<text:p>{line}</text:p>" for line in value.split("\n"))
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'

    row_tag = f'<table:table-row table:number-rows-repeated="{repeat_count}">'
    body = "".join(f"{row_tag}{''.join(map(render_cell, row))}</table:table-row>" for row in rows)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        namespaces = 'xmlns:table="table" xmlns:office="office" xmlns:text="text"'
        sheet = f'<table:table {namespaces} table:name="a">{body}</table:table>'
        archive.writestr("content.xml", sheet)
    return file.getvalue()


def serialize_eml(text: str) -> bytes:
    """Build an email message with ``text`` as its base64-encoded body."""
    message = EmailMessage()
    message.set_content(text, cte="base64")
    return message.as_bytes()


def serialize_pdf(text: str) -> bytes:
    """Build a one-page PDF file that contains ``text``."""
    from matplotlib.figure import Figure

    figure, file = Figure(), io.BytesIO()
    figure.text(0, 0, textwrap.fill(text))
    figure.savefig(file, format="pdf")
    return file.getvalue()


def serialize_docx(text: str) -> bytes:
    """Build a Word document with ``text`` as its only paragraph."""
    from docx import Document

    document, file = Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(file)
    return file.getvalue()


# The file names are part of the "work" keys in book/benchmarks/formats.csv.
TABLE_SERIALIZERS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    **{f"records.{suffix}": partial(serialize_records, suffix) for suffix in OUTPUT_SUFFIXES},
    "cp1252.csv": lambda records: serialize_records("csv", records).decode().encode("cp1252"),
    "records.csv.gz": lambda records: gzip.compress(
        serialize_records("csv", records), compresslevel=1
    ),
    "wrapped.json": lambda records: json.dumps({"data": records.to_dict("records")}).encode(),
    "records.parquet": pd.DataFrame.to_parquet,
    "records.ods": lambda records: serialize_ods([list(records), *records.values]),
    "lines.txt": partial(render_template, "{title} {abstract}\n"),
    "records.nbib": partial(
        render_template, "PMID- 1\nTI  - {title}\nAB  - {abstract}\n\n", indent=6
    ),
    "wos.txt": partial(render_template, "PT J\nTI {title}\nAB {abstract}\nER\n\n", indent=3),
    "records.enw": partial(render_template, "%0 Book\n%T {title}\n%X {abstract}\n\n"),
    "cochrane.txt": partial(render_template, "Record #1\nTI: {title}\nAB: {abstract}\n\n"),
    "endnote.xml": lambda records: (
        b"<xml><records>%b</records></xml>" % render_template(ENDNOTE_TEMPLATE, records)
    ),
    "pubmed.xml": lambda records: (
        b"<PubmedArticleSet>%b</PubmedArticleSet>" % render_template(PUBMED_TEMPLATE, records)
    ),
    "pubmed-full.xml": lambda records: (
        b"<PubmedArticleSet>%b</PubmedArticleSet>" % render_template(FULL_PUBMED_TEMPLATE, records)
    ),
    "records.mbox": partial(render_template, MBOX_TEMPLATE),
    "records.bib": partial(
        render_template, "@book{{{doi},\ntitle={{{title}}},\nabstract={{{abstract}}}}}\n"
    ),
}
DOCUMENT_SERIALIZERS: dict[str, Callable[[str], bytes]] = {
    "txt": str.encode,
    "html": lambda text: f"<html><body><p>{text}</p></body></html>".encode(),
    "eml": serialize_eml,
    "pdf": serialize_pdf,
    "docx": serialize_docx,
}


def read_records(path: Path, n_records: int) -> None:
    """Read ``path``, and assert that it yields ``n_records`` documents."""
    count = len(read_table(ReadOptions(path)).texts)
    assert count == n_records, f"{path}: expected {n_records}; got {count}."


def measure_formats(n_records: int, directory: Path) -> Iterator[dict[str, Any]]:
    """Yield one timing row per reader and writer, creating the input files in ``directory``."""
    records = make_records(n_records)
    write_csv = partial(records.to_csv, index=False)
    csv_text = write_csv()

    def read_csv() -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(csv_text.encode()))

    def measure_work(
        work: str, count: int, function: Callable[[], Any], baseline: Callable[[], Any]
    ) -> dict[str, Any]:
        # The calls alternate, so that a change in the machine's load affects both.
        times = [[measure_cpu_seconds(f)[0] for f in (function, baseline)] for _ in range(REPEATS)]
        seconds, baseline_seconds = np.min(times, axis=0)
        ratio = (seconds / count) / (baseline_seconds / n_records)
        return {"work": work, "records": count, "seconds": seconds, "ratio to pandas": ratio}

    for name, serialize_table in TABLE_SERIALIZERS.items():
        write = partial(serialize_table, records)
        if name.removeprefix("records.") in OUTPUT_SUFFIXES:
            yield measure_work(f"write {name}", n_records, write, write_csv)
        (directory / name).write_bytes(write())
        read = partial(read_records, directory / name, n_records)
        yield measure_work(f"read {name}", n_records, read, read_csv)
    n_files = max(n_records // DIRECTORY_SIZE_DIVISOR, 1)
    for suffix, serialize_document in DOCUMENT_SERIALIZERS.items():
        (directory / suffix).mkdir()
        data = serialize_document(records["abstract"][0])
        for index in range(n_files):
            (directory / suffix / f"{index}.{suffix}").write_bytes(data)
        read = partial(read_records, directory / suffix, n_files)
        yield measure_work(f"read a directory of .{suffix}", n_files, read, read_csv)


def main() -> None:
    """Print a timing table for each input size."""
    parser = argparse.ArgumentParser(description="Benchmark reading and writing each file format.")
    parser.add_argument("--large", type=int, default=10_000, help="record count of the large input")
    for n_records in (SMALL_RECORD_COUNT, parser.parse_args().large):
        with TemporaryDirectory() as directory:
            table = pd.DataFrame(measure_formats(n_records, Path(directory)))
        print(table.round({"seconds": 3, "ratio to pandas": 1}).to_string(index=False), end="\n\n")


if __name__ == "__main__":
    main()
