"""From a file to rows of text. Libraries find the encoding and the delimiter, and open workbooks.

Each library is imported where it is used, so a notebook that reads no table never loads it.
"""

import csv
import io
import re
import string
import unicodedata
import zipfile
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from course_utils.datasets.report import Report, quoted
from course_utils.datasets.values import EITHER_MARK
from course_utils.settings import require_choice

# Every cell is held as a Python string. At these limits that takes about 1 GB.
MAX_BYTES = 50_000_000
MAX_CELLS = 5_000_000
SAMPLE = 10_000  # characters, from which to find the delimiter
# Unicode, and the code pages in which Excel most often saves. With more to choose from, one accent
# in a Western table is often taken for another script.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030"),
)
ORDINARY = (
    dict.fromkeys("\0\u00ad\u200b\u200e\u200f\u2060\ufeff", "")  # invisible
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | {chr(ord(c) + 0xFEE0): c for c in string.digits + string.ascii_letters + ".-%"}  # full-width
)
UNUSUAL = re.compile(f"[{''.join(ORDINARY)}]")
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .xlsb and .ods; .xls

Rows: TypeAlias = dict[int, list[str]]  # by line number


class Sheet(NamedTuple):
    """The rows that hold anything. A text file is one sheet with no name."""

    name: str
    rows: Rows
    delimiter: str | None


def read_sheets(
    path: Path, sheet: str | None, encoding: str | None, delimiter: str | None, report: Report
) -> list[Sheet]:
    """The sheets of a workbook or a text file. Its first bytes tell which, whatever its name."""
    _refuse_above(MAX_BYTES, path.stat().st_size, "bytes")
    data = path.read_bytes()
    if data.startswith(WORKBOOK_SIGNATURES):
        return _read_workbook(data, sheet)
    return [_read_text(_decode(data, encoding, report), delimiter, report)]


def tidy(text: str) -> str:
    """`text` with one spelling of each accent, no invisible marks, and ordinary widths."""
    return UNUSUAL.sub(lambda found: ORDINARY[found[0]], unicodedata.normalize("NFC", text))


def _refuse_above(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise ValueError(
            f"The table has more than {limit:,} {things}, which is the limit. "
            "Save a part of it, or read it with pandas."
        )


def _decode(data: bytes, encoding: str | None, report: Report) -> str:
    import chardet

    options: dict[str, Any] = {"max_bytes": MAX_BYTES, "include_encodings": ENCODINGS}
    if chardet.__version__.startswith("5."):  # Colab's, which takes no options
        options = {}
    encoding = encoding or chardet.detect(data, **options).get("encoding")
    if encoding is None:
        raise ValueError("The file is neither text nor a workbook. Save it as CSV or .xlsx.")
    text = data.decode(encoding)
    if "utf" not in encoding.lower() and (letter := re.search(r"[^\0-\x7f]\w{0,12}", text)):
        line = text[max(letter.start() - 12, 0) : letter.end()].splitlines()[-1]
        report.add("Decoded as {}. If that looks wrong, pass encoding=.", f"{encoding}: {line!r}")
    return tidy(text)


def _read_text(text: str, delimiter: str | None, report: Report) -> Sheet:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=(.).*', text, re.IGNORECASE):  # Excel's hint
        delimiter = delimiter or declared[1]
        text = text[declared.end() :]
    dialect = _dialect(text[: text.rfind("\n", 0, SAMPLE) + 1] or text[:SAMPLE], delimiter)
    _refuse_above(MAX_CELLS, text.count(dialect["delimiter"]) + text.count("\n"), "cells")
    lines = io.StringIO(text).readlines()
    reader = csv.reader(lines, **dialect)
    rows = {}
    line = 1
    try:
        for row in reader:
            if reader.line_num > line:  # a stray quotation mark would swallow the rows after it
                next(csv.reader(lines[line - 1 : reader.line_num], **dialect, strict=True))
                report.add("Quoted cells run over several lines, from {}.", f"line {line}")
            if any(cells := list(map(str.strip, row))):
                rows[line] = cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line}, {quoted(lines[line - 1])}, cannot be split into cells ({error}). "
            "Look there for a quotation mark that is not closed."
        ) from error
    return Sheet("", rows, dialect["delimiter"])


def _dialect(sample: str, delimiter: str | None) -> dict[str, Any]:
    """Options for `csv.reader`, from the start of a file."""
    import clevercsv

    candidates = [delimiter] if delimiter else [",", ";", "\t", "|", " "]
    found = clevercsv.Sniffer().sniff(sample, candidates) if sample.strip() else None
    return {
        "delimiter": delimiter or (found and found.delimiter) or ",",
        "quotechar": "'" if found and found.quotechar == "'" else '"',
        "escapechar": "\\" if found and found.escapechar == "\\" else None,
        "skipinitialspace": True,
    }


def _read_workbook(data: bytes, wanted: str | None) -> list[Sheet]:
    import python_calamine as calamine

    sheets = []
    size = 0
    try:
        is_ods = False
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                unpacked = sum(member.file_size for member in archive.infolist())
                is_ods = "content.xml" in archive.namelist()
            _refuse_above(MAX_BYTES, unpacked, "bytes when unpacked")
        workbook = calamine.load_workbook(io.BytesIO(data))
        if wanted is not None:
            require_choice("sheet", wanted, workbook.sheet_names)
        for about in workbook.sheets_metadata:
            visible = about.visible == calamine.SheetVisibleEnum.Visible
            if about.name == wanted or (wanted is None and visible):
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
                size += (sheet.total_height + 1) * (sheet.total_width + 1)
                _refuse_above(MAX_CELLS, size, f"cells, counting the empty ones in {about.name!r}")
                grid = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                for (top, left), (bottom, _) in [] if is_ods else sheet.merged_cell_ranges:
                    for row in grid[top + 1 : bottom + 1]:  # one value, shown beside several rows
                        row[left : left + 1] = grid[top][left : left + 1]
                rows = {line: row for line, row in enumerate(grid, start=1) if any(row)}
                sheets.append(Sheet(about.name, rows, None))
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(
            f"The file cannot be opened as a workbook ({error}). If it is an archive, unpack it. "
            "Otherwise save the table again, as CSV or .xlsx, with no password."
        ) from error
    return sheets


def _as_text(cell: object) -> str:
    """A workbook's cell, written so that it can be read in only one way."""
    if not isinstance(cell, float):
        return tidy(str(cell)).strip()
    text = repr(cell).removesuffix(".0")
    return text + "0" if EITHER_MARK.fullmatch(text) else text
