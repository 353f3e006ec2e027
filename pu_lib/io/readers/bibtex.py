"""Read BibTeX files."""

import logging
import re
from functools import cache, lru_cache
from typing import Any

from pu_lib.core import limits
from pu_lib.io.input_file import InputFile
from pu_lib.io.table import Record, Table, build_table_from_records, collapse_whitespace

# Matches an accent command with its letter, a letter command with the space that terminates it,
# any other command, or a brace. pylatexenc converts only these matches: on whole fields it is
# slow, and parses the text after "50%" as a comment.
_MARKUP_PATTERN = re.compile(
    r"""\\(?:["'`^~=.]|[bcdHkrtuv](?![a-zA-Z]))\s*(?:\{\\?\w\}|\\[ij]\b ?|\w)"""
    r"|\\(?:ss|aa|AA|ae|AE|oe|OE|[oOlLij]) |\\[a-zA-Z]+|\\.|[{}]"
)
_CONCATENATION_PATTERN = re.compile(r'\\.|[{}"]|(#)')
_NAME_SEPARATOR_PATTERN = re.compile(r"\\.|[{}]|(?<=\s)(and)(?=\s)", re.IGNORECASE)
# The key line is repaired: EndNote omits the key and its comma, and Scopus keys can contain commas.
# The lookbehind replaces a leading "^", which `re` would test at every character.
_KEY_LINE_PATTERN = re.compile(r"@(?<!.@)(?!(?i:string))\w+\{[^={}\r\n]*(?=[\r\n]\s*\w)")
# Text between entries is a comment. A field in it means that an unbalanced brace closed an entry.
_FIELD_PATTERN = re.compile(r"^[^\S\n]*[\w-]+ *= *\{", re.MULTILINE)
_VERBATIM_FIELDS = ("file", "url")
# pylatexenc omits these symbols, and adds brackets for the last two commands.
_SYMBOL_OVERRIDES = {
    r"\textless": "<",
    r"\textgreater": ">",
    r"\textbar": "|",
    r"\textunderscore": "_",
    r"\url": "",
    r"\href": "",
}
_MAX_EXPANSION_RATIO = 100
_NAME_FIELDS = ("author", "editor")


def read_bibtex(file: InputFile) -> Table:
    """Read one row per BibTeX entry, including entries with a duplicate key or field."""
    import bibtexparser
    from bibtexparser.model import Entry, ImplicitComment, ParsingFailedBlock

    limits.MAX_ROWS.check_count(file.text.count("\n@"), file.path)
    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # Parse errors are raised below.
    text = _KEY_LINE_PATTERN.sub(lambda match: match[0].replace(",", "") + ",", file.text)
    library = bibtexparser.parse_string(text, parse_stack=[])
    macros = _MacroTable(file)
    for string in library.strings:
        macros.define_macro(string.key, string.value)
    records = []
    for block in library.blocks:
        failed = isinstance(block, ParsingFailedBlock) and block.ignore_error_block is None
        if failed or (isinstance(block, ImplicitComment) and _FIELD_PATTERN.search(block.comment)):
            raise ValueError(
                f"{file.path}, line {(block.start_line or 0) + 1}: invalid BibTeX entry (a missing "
                "comma, or an unbalanced brace or quotation mark)."
            )
        entry = getattr(block, "ignore_error_block", block)
        if isinstance(entry, Entry):
            records.append(_convert_entry(entry, macros))
    table = build_table_from_records(records, file.path)
    table.messages.append("read as BibTeX")
    return table


class _MacroTable:
    """The ``@string`` macros of ``file``, with a limit on the total size of their expansions."""

    def __init__(self, file: InputFile) -> None:
        self._path = file.path
        self._values: dict[str, str] = {}
        self._expanded_size = 0
        self._limit = limits.Limit(
            _MAX_EXPANSION_RATIO * len(file.text), "characters of expanded @string macros"
        )

    def define_macro(self, name: str, expression: str) -> None:
        """Define the case-insensitive macro ``name`` as the value of ``expression``."""
        self._values[name.lower()] = self.expand_expression(expression)

    def expand_expression(self, expression: str) -> str:
        """Concatenate the literals and macros that "#" separates in ``expression``."""
        values = []
        operands = [expression]
        if "#" in expression:
            operands = _split_top_level(expression, _CONCATENATION_PATTERN)
        for operand in map(str.strip, operands):
            if operand.startswith(("{", '"')):
                values.append(operand[1:-1])
            else:
                values.append(self._values.get(operand.lower(), operand))
                self._expanded_size += len(values[-1])
                self._limit.check_count(self._expanded_size, self._path)
        return "".join(values)


def _split_top_level(text: str, pattern: re.Pattern[str]) -> list[str]:
    """Split ``text`` at group 1 of ``pattern``, outside the braces and quotes that it matches."""
    parts, start, depth, is_quoted = [], 0, 0, False
    for match in pattern.finditer(text):
        depth += (match[0] == "{") - (match[0] == "}")
        is_quoted ^= match[0] == '"' and depth == 0
        if match[1] and depth == 0 and not is_quoted:
            parts.append(text[start : match.start()])
            start = match.end()
    return [*parts, text[start:]]


def _convert_entry(entry: Any, macros: _MacroTable) -> Record:
    """Convert ``entry`` to a record with decoded LaTeX markup, and one author per line."""
    record = {"entry type": entry.entry_type, "entry key": entry.key}
    for field in entry.fields:
        name, value = field.key.lower(), macros.expand_expression(field.value)
        if name in _NAME_FIELDS:
            value = "\n".join(map(_decode_text, _split_top_level(value, _NAME_SEPARATOR_PATTERN)))
        elif name not in _VERBATIM_FIELDS:
            value = _decode_text(value)
        record[name] = f"{record[name]}\n{value}" if name in record else value
    return record


def _decode_text(text: str) -> str:
    if "\\" in text:
        text = _MARKUP_PATTERN.sub(lambda match: _decode_command(match[0]), text)
    else:
        text = text.replace("{", "").replace("}", "")
    return collapse_whitespace(text)


@lru_cache(maxsize=4096)
def _decode_command(command: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    if command in _SYMBOL_OVERRIDES:
        return _SYMBOL_OVERRIDES[command]
    # The empty groups are placeholder arguments; the actual arguments remain in the field text.
    text = str(LatexNodes2Text().latex_to_text(command.rstrip() + "{}{}"))
    return text or _load_symbols().get(command, "")


@cache
def _load_symbols() -> dict[str, str]:
    """Invert pylatexenc's encoding table, which has symbols that its decoder omits."""
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    commands = get_builtin_uni2latex_dict()
    return {command: chr(code) for code, command in sorted(commands.items(), reverse=True)}
