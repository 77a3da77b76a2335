"""Read a learner's own table: from a file to rows, to named columns, to a DataFrame."""

from collections.abc import Iterable, Iterator, Sequence, Set
from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from . import rows as files
from .layout import check_names, check_second_header, check_title, check_units_row, how_to_skip
from .rows import Cell, Row
from .summaries import check_averages, check_summary_labels, check_sums
from .values import MARKS, Column

WORKBOOKS = {".xlsx", ".xlsm"}
OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".json", ".parquet", ".pdf", ".zip", ".gz"}


def read_table(
    path: str | PathLike[str] | IO[bytes],
    *,
    skip_rows: Iterable[int] = (),
    text: Iterable[str] = (),
    decimal: str | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """The table in a CSV or .xlsx file: a row of column names, then a row for each case.

    Each column comes back as numbers or as text, with NaN for a gap. Where the file could mean
    two things, a ValueError names the place and the cure, which may be one of the options.
    `attrs["notes"]` of the result lists what deserves a second look.

    Parameters
    ----------
    path : a path, or a binary file whose `name` has the extension.
    skip_rows : rows to leave out, numbered from 1 as in a spreadsheet.
    text : columns to keep as written. Only their empty cells are gaps.
    decimal : "." or ",", for a file whose numbers all look like 1,234.
    sep, encoding : for a text file, the separator and an encoding that is not Unicode.
    sheet : for a workbook, the sheet's name. By default the first.

    >>> from io import BytesIO
    >>> read_table(BytesIO(b"fruit;kg\\r\\npear ;0,25\\r\\n;\\r\\nfig;n/a\\r\\n"))
      fruit    kg
    0  pear  0.25
    1   fig   NaN
    """
    skip = set(skip_rows) if isinstance(skip_rows, Iterable) else {0}
    if not all(isinstance(row, int | np.integer) and row > 0 for row in skip):
        raise ValueError(f"skip_rows must list rows from 1 on, like [1, 2], not {skip_rows!r}.")
    if decimal not in (None, *MARKS):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f"sep must be the one character between two cells, not {sep!r}.")
    as_text = {text} if isinstance(text, str) else set(text)
    source = Path(path).expanduser() if isinstance(path, str | PathLike) else path
    suffix = Path(getattr(source, "name", "")).suffix.lower()
    if suffix in OTHER_FORMATS:
        raise ValueError(f'A {suffix} file cannot be read. Save it as .xlsx or as "CSV UTF-8".')
    data = files.contents(source)

    notes = []
    try:
        if suffix in WORKBOOKS:
            sheets = files.sheet_names(data)
            if sheet is not None and sheet not in sheets or not sheets:
                raise ValueError(f"There is no sheet {sheet!r}. The sheets are {sheets}.")
            sheet, sep = sheet or sheets[0], None
            if others := [name for name in sheets if name != sheet]:
                notes.append(f"This is sheet {sheet!r}. For another, pass sheet={others[0]!r}.")
            rows = files.sheet_rows(data, sheet)
        else:
            content = files.decode(data, encoding)
            sep = sep or files.separator(content, skip)
            rows = files.text_rows(content, sep)
        filled = _filled(rows, skip)
        columns = _columns(filled, as_text, sep)
        table = _table(columns, decimal, usual="." if sep == "," else None)
        notes += check_second_header(columns, top=filled[0][0])
    except ValueError as error:
        for option, given in {"skip_rows": sorted(skip), "text": sorted(as_text)}.items():
            if given and f"pass {option}=" in str(error):
                notes.insert(0, f"Keep {given} in the list for {option} as well.")
        raise ValueError(" ".join([str(error), *notes])) from None
    table.attrs["notes"] += notes
    return table


def _filled(rows: Iterator[Row], skip: Set[int]) -> list[Row]:
    """The rows that hold something."""
    kept: list[Row] = []
    width = 0
    for number, cells in rows:
        if number not in skip and cells.count("") < len(cells):
            kept.append((number, cells))
            width = max(width, len(cells))
            if width * len(kept) > files.MAX_CELLS:
                raise ValueError(files.TOO_MANY_CELLS)
    if len(kept) < 2:
        found = "has only one row" if kept else "is empty"
        raise ValueError(f"The table {found}. It needs a row of names, and rows of data below it.")
    return kept


def _columns(rows: list[Row], as_text: Set[str], sep: str | None) -> list[Column]:
    """The columns under their names. In a text file, which has a `sep`, rows must be complete."""
    (top, header), body = rows[0], rows[1:]
    check_title(rows)
    named = _length(header)
    for number, cells in body if sep else ():
        if len(cells) < named or len(cells) > len(header) and _length(cells) > len(header):
            raise ValueError(
                f"Row {number} splits at {sep!r} into {len(cells)} cells, but row {top} names "
                f"{named} columns. Give it one cell for each, and quote any cell with {sep!r} in "
                f"it. If one of the two is a title or a note, {how_to_skip(top)} or [{number}]."
            )
    width = max(len(cells) for _, cells in rows)
    grid = zip(*(cells + [""] * (width - len(cells)) for _, cells in rows), strict=True)
    used = [(k, cells) for k, cells in enumerate(grid, 1) if cells.count("") < len(cells)]
    if len(used) < 2:
        raise ValueError("The table has only one column. It needs a class and at least a feature.")
    # pandas and R write the row labels first, under no name.
    for k, column in used[1:]:
        if column[0] == "":
            number = next(n for (n, _), cell in zip(rows, column, strict=True) if cell != "")
            raise ValueError(
                f"Column {k} has no name in row {top}, but a value in row {number}. Name it or "
                f"delete it. If row {top} is a title or names groups of columns, "
                f"{how_to_skip(top)}."
            )
    names = [" ".join(str(cells[0]).split()) or "unnamed" for _, cells in used]
    if unknown := as_text - set(names):
        raise ValueError(f"text names {sorted(unknown)}, but the columns are {names}.")
    numbers = [number for number, _ in body]
    return [
        Column(name, cells[1:], numbers, name in as_text)
        for name, (_, cells) in zip(names, used, strict=True)
    ]


def _table(columns: list[Column], decimal: str | None, usual: str | None) -> pd.DataFrame:
    """Check the columns, together and one by one. `usual` is the decimal mark if none is sure."""
    check_names(columns)
    check_units_row(columns)
    check_summary_labels(columns)
    numeric = [column for column in columns if column.is_numeric]
    marks = set().union(*(column.sure_marks() for column in numeric)) or set(usual or "")
    for column in columns:
        if column.is_numeric:
            column.check_marks(marks, decimal)
        else:
            column.check_words()
    table = pd.DataFrame({column.name: column.values() for column in columns})
    x = table[[column.name for column in numeric]].to_numpy(float)
    check_sums(x, columns[0].rows[-1])
    doubts = check_averages(columns, x)
    table.attrs["notes"] = [*doubts, *(note for column in columns for note in column.notes())]
    return table


def _length(cells: Sequence[Cell]) -> int:
    """The number of cells up to the last that holds something."""
    return max(k for k, cell in enumerate(cells, 1) if cell != "")
