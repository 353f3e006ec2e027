"""Load an input file within the size limits, and decode its bytes."""

import codecs
import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from pu_lib.core import limits

_BLOCK_BYTES = 1 << 20
_HEAD_CHARACTERS = 100_000
# Matches whole lines of about 16,000 characters in total. StringIO copies 4 bytes per character.
_LINE_BLOCK_PATTERN = re.compile(r".{1,16000}[^\r\n]*\r?\n?", re.DOTALL)
_SUFFIXES_WITHOUT_LINE_LIMIT = (".json", ".xml", ".xlsx", ".ods", ".parquet")
# Obsolete encodings that chardet reports wrongly: the first two for LaTeX and formulas, the last
# for cp1251.
_EXCLUDED_ENCODINGS = ("hz", "utf-7", "mac-cyrillic")
_PACKAGE_BY_MODULE = {"docx": "python-docx"}  # "docx" on PyPI is an unrelated project.


@dataclass(frozen=True)
class ReadOptions:
    """The path of an input and the command-line options for reading it."""

    path: Path
    columns: tuple[str, ...] = ()
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    no_header: bool = False
    # The prefix of this input's option names in error messages: "--" or "--positives-".
    option_prefix: str = "--"


class InputFile:
    """The bytes of one file or pipe, decompressed if its name ends in ``.gz``."""

    def __init__(self, options: ReadOptions) -> None:
        self.options, self.path = options, options.path
        self.is_gzip = self.path.suffix.lower() == ".gz"
        self.suffix = (self.path.with_suffix("") if self.is_gzip else self.path).suffix.lower()
        self.size_on_disk = self.path.stat().st_size
        limits.MAX_BYTES.check_count(self.size_on_disk, self.path)
        self.data = self._read_bytes()
        self.encoding: str | None = None  # Set on the first access to `text`.

    @cached_property
    def text(self) -> str:
        """The decoded content, without any byte order marks (concatenated files have several)."""
        # A UTF-8 byte order mark overrides --encoding: a ranking file written with one may be
        # read again with the options of the original input.
        requested = None if self.data.startswith(codecs.BOM_UTF8) else self.options.encoding
        self.encoding = requested or detect_encoding(self.data)
        option = f"{self.options.option_prefix}encoding"
        hint = f"If it is a text file, specify its encoding with {option}."
        if self.encoding is None:
            raise ValueError(f"{self.path} is a binary file in an unsupported format. {hint}")
        try:
            return self.data.decode(self.encoding).replace("\ufeff", "")
        except UnicodeError as error:
            raise ValueError(
                f"Cannot decode {self.path} as {self.encoding} ({error}). {hint}"
            ) from None
        except LookupError:
            raise ValueError(
                f"{option} must be a known text encoding, such as utf-8; got {self.encoding!r}."
            ) from None

    @cached_property
    def head_text(self) -> str:
        """The start of ``text`` for format detection, with line endings normalized to LF."""
        return io.StringIO(self.text[:_HEAD_CHARACTERS], newline=None).read()

    def iter_lines(self) -> Iterator[str]:
        """Iterate over the lines with endings. Unlike `str.splitlines`, split only on CR and LF."""
        blocks = _LINE_BLOCK_PATTERN.finditer(self.text)
        return chain.from_iterable(io.StringIO(block[0], newline="") for block in blocks)

    def open_stream(self) -> io.BytesIO:
        """Return a new binary stream over ``data``."""
        return io.BytesIO(self.data)

    def check_zip_size(self) -> None:
        """Raise LimitExceededError if the file is a zip archive that decompresses over a limit."""
        # zipfile never decompresses more than a member's declared size, so that size is reliable.
        if zipfile.is_zipfile(self.open_stream()):
            with zipfile.ZipFile(self.open_stream()) as archive:
                size = sum(member.file_size for member in archive.infolist())
                self._check_uncompressed_size(size)

    def _check_uncompressed_size(self, size: int) -> None:
        limits.MAX_UNCOMPRESSED_BYTES.check_count(size, self.path)
        if size > _BLOCK_BYTES:  # Small files are exempt from the compression ratio limit.
            limits.MAX_COMPRESSION_RATIO.check_count(size // max(self.size_on_disk, 1), self.path)

    def _read_bytes(self) -> bytes:
        """Read the file in blocks, so that a limit is enforced before all of it is in memory."""
        buffer, line_length = io.BytesIO(), 0
        with open(self.path, "rb") as raw_file, wrap_parser_errors(self, "gzip data"):
            file = gzip.GzipFile(fileobj=raw_file) if self.is_gzip else raw_file
            while block := file.read(_BLOCK_BYTES):
                buffer.write(block)
                limits.MAX_BYTES.check_count(buffer.tell(), self.path)
                if self.is_gzip:
                    self._check_uncompressed_size(buffer.tell())
                line_length = 0 if b"\n" in block or b"\r" in block else line_length + len(block)
                if self.suffix not in _SUFFIXES_WITHOUT_LINE_LIMIT:
                    limits.MAX_CHARACTERS.check_count(line_length, self.path)
        return buffer.getvalue()


def detect_encoding(data: bytes) -> str | None:
    """Return the codec name of the encoding of ``data``, or None if ``data`` is binary."""
    import chardet

    return chardet.detect(
        data, max_bytes=len(data) + 1, compat_names=False, exclude_encodings=_EXCLUDED_ENCODINGS
    )["encoding"]


@contextmanager
def wrap_parser_errors(file: InputFile, format_name: str) -> Iterator[None]:
    """Re-raise a parser error as a one-line ValueError naming ``file`` and ``format_name``."""
    try:
        yield
    except (limits.LimitExceededError, MemoryError):
        raise
    except ModuleNotFoundError as error:
        module = str(error.name).partition(".")[0]
        package = _PACKAGE_BY_MODULE.get(module, module)
        raise ValueError(
            f"Reading {file.path} requires the package {package}, which is not installed."
        ) from None
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise ValueError(
            f"Cannot parse {file.path} as {format_name}: the file is in another format, corrupted "
            f"or password-protected ({cause})."
        ) from None
