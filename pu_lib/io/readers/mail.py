"""Read email messages from .eml and mbox files."""

import re
from functools import cache, lru_cache
from typing import Any

from pu_lib.io.input_file import InputFile, detect_encoding, wrap_parser_errors
from pu_lib.io.readers.document_table import build_document_table
from pu_lib.io.readers.html import extract_html_text
from pu_lib.io.table import Record, Table


def read_eml(file: InputFile) -> Table:
    """Read the email message in ``file`` as one document."""
    with wrap_parser_errors(file, "an email message"):
        return build_document_table([_parse_message(file.data)], file.path)


def read_mbox(file: InputFile) -> Table:
    """Read one document per message of an mbox ``file``."""
    # The standard library's `mailbox` requires a path, so it cannot read decompressed .gz data.
    messages = re.split(rb"(?m)^From .*\n(?=[!-9;-~]+:)", file.data)
    with wrap_parser_errors(file, "an mbox file"):
        return build_document_table(map(_parse_message, filter(bytes.strip, messages)), file.path)


@cache
def _get_policy() -> Any:
    """Return the default email policy with a header cache: it parses a header on every access."""
    from email.policy import default

    return default.clone(header_factory=lru_cache(64)(default.header_factory))


def _parse_message(data: bytes) -> Record:
    """Return the subject and body text of the message in ``data``, ignoring attachments."""
    from email import message_from_bytes

    message = message_from_bytes(data, policy=_get_policy())
    text = ""
    if (body := message.get_body(("plain", "html"))) is not None:
        payload: bytes = body.get_payload(decode=True)
        encoding = body.get_content_charset() or detect_encoding(payload)
        text = payload.decode(encoding or "utf-8", errors="replace")
        if body.get_content_subtype() == "html":
            text = extract_html_text(text)
    return {"subject": str(message.get("subject", "")), "text": text}
