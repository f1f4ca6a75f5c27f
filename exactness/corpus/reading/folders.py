"""Which files of a folder or an archive are documents, and in what order they are read."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

# What operating systems, editors and data tools leave beside the files that people save.
_LEFT_BY_PROGRAMS = re.compile(
    r"\..*|~\$.*|.*~|#.*#|.*\.(?:bak|lnk)|.*Zone\.Identifier|desktop\.ini|(?:eh)?thumbs\.db|Icon\r"
    r"|__MACOSX|__pycache__|\$RECYCLE\.BIN|System Volume Information"
    r"|_SUCCESS|_(?:common_)?metadata|dataset_(?:infos?|dict)\.json|state\.json",
    re.IGNORECASE,
)
# A document may well be called notice.txt or license-to-kill.txt, so most of these need capitals.
_ABOUT_THE_FOLDER = re.compile(
    r"(?i:read[-_ ]?me|licen[cs]e)(?:\.\w+)*|(?:README|LICEN[CS]E|COPYING)(?:[-_.][\w.-]*)?"
    r"|(?:AUTHORS|CHANGELOG|CHANGES|CITATION|CONTENTS|CONTRIBUTING|COPYRIGHT|MANIFEST|NOTICE"
    r"|(?:MD5|SHA\d+)SUMS)(?:\.(?:txt|md|rst|cff|bib))?"
)


def is_document(*parts: str) -> bool:
    """Tell from the names of a file's folders, and last of all its own, whether to read it."""
    left_by_a_program = any(map(_LEFT_BY_PROGRAMS.fullmatch, parts))
    return not left_by_a_program and not _ABOUT_THE_FOLDER.fullmatch(parts[-1])


def no_documents(place: str) -> ValueError:
    return ValueError(
        f"{place} holds no files to read; a hidden file, or one such as a README, is read only "
        "if you name it"
    )


def identity_of(path: Path) -> object:
    """Return a value that is the same for every name of one file, links included."""
    status = path.stat()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def documents_below(folder: Path, seen: set[object]) -> Iterator[Path]:
    """Yield the documents in order of name. Pipes, sockets and devices are passed over."""
    if (identity := identity_of(folder)) in seen:
        return
    seen.add(identity)
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir():
            if not _LEFT_BY_PROGRAMS.fullmatch(entry.name):
                yield from documents_below(folder / entry.name, seen)
        # A broken link is listed, so that it is reported.
        elif is_document(entry.name) and (entry.is_file() or not os.path.exists(entry)):
            yield folder / entry.name
