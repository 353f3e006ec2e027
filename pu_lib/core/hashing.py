"""Hash the contents of a directory."""

import hashlib
from pathlib import Path


def hash_files(directory: Path, *patterns: str) -> str:
    """Hash the relative paths and the bytes of the files that match any of the glob ``patterns``.

    Returns
    -------
    str
        The first 16 hexadecimal digits of a SHA-256 hash.
    """
    matches = {path for pattern in patterns for path in directory.glob(pattern) if path.is_file()}
    checksum = hashlib.sha256()
    for name in sorted(path.relative_to(directory).as_posix() for path in matches):
        checksum.update(name.encode() + hashlib.sha256((directory / name).read_bytes()).digest())
    return checksum.hexdigest()[:16]
