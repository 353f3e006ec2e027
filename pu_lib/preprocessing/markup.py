"""Removal of markup, which identifies the source of a text and not its topic."""

import html
import re

# Each quantifier is bounded or stops at the next opening delimiter, so matching takes linear time.
_HIDDEN_ELEMENT = re.compile(
    r"<(script|style)\b[^<>]*>(?:[^<]|<(?!/?(?:script|style)\b))*+</\1\s*>"
    r"|<!--(?:[^<-]|-(?!->)|<(?!!--))*+-->",
    re.IGNORECASE,
)
_TAG = re.compile(
    r"""<(?P<closing>/?)(?P<name>[a-z][\w:-]*+)
        (?P<attributes>(?:\s+[\w:-]++(?:\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)*+)
        \s*(?P<empty>/?)>
    | <[!?](?:doctype|xml)[^<>]*+> | <!\[CDATA\[""",
    re.IGNORECASE | re.VERBOSE,
)
# Any other bare tag is markup only if the text has its closing tag: <IBM> and <grin> are words.
_OPTIONAL_END_TAGS = frozenset(
    {"html", "body", "p", "br", "hr", "li", "ul", "ol", "tr", "td", "th", "div", "span", "b", "i"}
)
_INTRAWORD_TAGS = frozenset({"sub", "sup", "inf"})  # CO<sub>2</sub> is CO2
_INLINE_TAGS = frozenset({"a", "b", "i", "u", "em", "strong", "span", "font", "italic", "bold"})
_CLOSING_TAG = re.compile(r"</([\w:-]+)")
# html.unescape alone would also decode the "&para" of "?id=1&parameter=2".
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_BBCODE = re.compile(
    r"\[/?(?:b|i|u|url|img|quote|code|color|size|font|list|center)(?:=[^\[\]]*+)?\]", re.IGNORECASE
)
_LINK_TARGET = re.compile(r"\]\((?:https?:|www\.|/|#)[^()\s]*+\)")
_LATEX = re.compile(
    r"\\(?:(?:begin|end|cite[pt]?|ref|label|usepackage|documentclass)(?:\[[^\[\]]*+\])?\{[^{}]*+\}"
    r"|[a-zA-Z]{2,}+\*?(?=\{)|(?:par|item|noindent|newline|maketitle|it|bf|em|rm)\b)"
)


def strip_markup(text: str) -> str:
    r"""Remove HTML or XML tags, BBCode, LaTeX commands and Markdown link targets from ``text``.

    Character entities are decoded.

    Examples
    --------
    >>> strip_markup('<p class="lead">Caf&eacute; CO<sub>2</sub></p>').split()
    ['Café', 'CO2']
    >>> strip_markup("<IBM> fell, with p<0.05 and n>30")
    '<IBM> fell, with p<0.05 and n>30'
    """
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    if "<" in text:
        text = _remove_tags(_HIDDEN_ELEMENT.sub(" ", text))
    if "]" in text and "[/" in text:  # A search for one character is much faster.
        text = _BBCODE.sub(" ", text)
    if "]" in text and "](" in text:
        text = _LINK_TARGET.sub("]", text)
    if "\\" in text and "{" in text:
        text = _LATEX.sub(" ", text)
    return text


def _remove_tags(text: str) -> str:
    if not _TAG.search(text):
        return text
    closed_names = {name.lower() for name in _CLOSING_TAG.findall(text)}

    def replace_tag(tag: re.Match[str]) -> str:
        if tag["name"] is None:
            return " "
        name = tag["name"].lower()
        is_bare = not (tag["closing"] or tag["empty"] or "=" in tag["attributes"])
        is_known_tag = name in closed_names or name in _OPTIONAL_END_TAGS
        if is_bare and (tag["attributes"] or not is_known_tag):
            return tag[0]
        if name in _INTRAWORD_TAGS:
            return ""
        return " " if name in _INLINE_TAGS else "\n"

    return _TAG.sub(replace_tag, text)
