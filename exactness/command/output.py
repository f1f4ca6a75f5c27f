"""Writing the command's result, to standard output or to a file."""

from __future__ import annotations

import os
import sys
from shutil import get_terminal_size
from typing import TYPE_CHECKING

from ..core.optional_packages import require
from ..core.writing import check_writable, writing_bytes, writing_text

if TYPE_CHECKING:
    from .. import Report
    from ..corpus import Concordance, Ranking

FORMATS = ("text", "csv", "jsonl", "html")
_PICTURES = ("png", "svg", "pdf")
_BY_EXTENSION = {"txt": "text", "htm": "html", "ndjson": "jsonl"}
_ROWS_ON_A_TERMINAL = 40


class Output:
    """Where the result goes, and in what format. Any fault in either is found before the work."""

    def __init__(self, command: str, form: str | None, path: str | None) -> None:
        self._path = None if path == "-" else path
        known = ("text", "html") if command == "table" else (*FORMATS, "xlsx", *_PICTURES)
        extension = os.path.splitext(self._path or "")[1].lower().lstrip(".")
        implied = _BY_EXTENSION.get(extension, extension)
        self._form = form or implied or "text"
        if self._form not in known:
            raise ValueError(
                f"{path} has no known extension; add --format, or use one of {', '.join(known)}"
            )
        if implied in known and implied not in (self._form, "text"):
            raise ValueError(f"--format {form} does not fit the name {path}")
        if self._form in _PICTURES:
            require("plot", "A picture", "matplotlib")
        if self._form == "xlsx":
            require("excel", "A workbook", "xlsxwriter")
        if self._path is not None:
            check_writable(self._path)

    def write_report(self, report: Report) -> None:
        self._write(report.to_html() if self._form == "html" else str(report))

    def write_rows(self, rows: Ranking | Concordance, all_asked_for: bool) -> None:
        if self._form == "html":
            self._write(rows.to_html())
        elif self._form == "text" and not self._path and sys.stdout.isatty():
            cut = not all_asked_for and len(rows) > _ROWS_ON_A_TERMINAL
            self._write(rows.to_text(_ROWS_ON_A_TERMINAL if cut else None, get_terminal_size()[0]))
            if cut:
                self._write("For all of them, use --output FILE or a pipe.")
        elif self._form == "text":
            self._write(str(rows))
        else:
            self._export(rows)
            for note in rows.notes:
                print("exactness: note:", note, file=sys.stderr)

    def _export(self, rows: Ranking | Concordance) -> None:
        if self._form in ("csv", "jsonl"):
            (rows.to_csv if self._form == "csv" else rows.to_jsonl)(self._path or sys.stdout)
            return
        assert self._path
        if self._form == "xlsx":
            rows.to_excel(self._path)
            return
        import matplotlib

        matplotlib.use("agg")  # no window is wanted, and there may be no display
        with writing_bytes(self._path) as file, matplotlib.rc_context({"pdf.fonttype": 42}):
            rows.plot().savefig(file, format=self._form, dpi=200)

    def _write(self, text: str) -> None:
        with writing_text(self._path or sys.stdout) as file:
            if self._form == "html":
                print('<!DOCTYPE html>\n<meta charset="utf-8">', file=file)
            print(text, file=file)
