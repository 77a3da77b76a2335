"""Refuse a table in which a title or a row of units would be misread as names or as a case."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from .rows import Row
from .values import DASHES, NUMBER, Column, as_float

# How often a table of plain cases would look as suspicious: below these, a refusal or a note.
REFUSE_BELOW, NOTE_BELOW = 0.01, 0.1


def check_title(rows: list[Row]) -> None:
    """A title fills far fewer cells than the rows below it."""
    filled = [len(cells) - cells.count("") for _, cells in rows[:50]]
    header = next(k for k, count in enumerate(filled) if 2 * count > max(filled))
    if header and max(filled) > 2:
        above = [number for number, _ in rows[:header]]
        first = next(cell for cell in rows[0][1] if cell != "")
        raise ValueError(
            f"Row {above[0]} ({str(first)[:60]!r}) looks like a title: the table seems to start in "
            f"row {rows[header][0]}. Delete what is above that, or pass skip_rows={above}."
        )


def check_names(columns: list[Column]) -> None:
    """The first row must be names: not a case like the others, and no name twice."""
    numeric = [column for column in columns if column.is_numeric]
    if numeric and all(NUMBER.fullmatch(column.name) for column in numeric):
        # Years and wavelengths are fair names. They rise evenly, or lie far from the values.
        steps = np.diff([as_float(column.name) for column in numeric])
        evenly = len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.05)
        is_data = not evenly and 2 * sum(map(_name_fits_in, numeric)) >= len(numeric)
    else:
        is_data = False
    recur = all(column.name in column.counts for column in columns)
    for k, row in enumerate(columns[0].rows if recur else ()):
        if not numeric and all(column.cells[k] == column.name for column in columns):
            raise ValueError(
                f"Row {row} repeats the first row. If that holds the names, {how_to_skip(row)}. "
                "If not, add a row of column names at the top."
            )
    if is_data or recur:
        raise ValueError(
            f"The first row ({', '.join(column.name for column in columns[:4])}) looks like data. "
            "Add a row of column names above it. If these are names, start them with a letter."
        )
    name, count = Counter(column.name for column in columns).most_common(1)[0]
    if count > 1:
        raise ValueError(
            f"{count} columns are named {name!r}. Give each a name of its own. If the first row "
            "names groups of columns, delete it."
        )


def _name_fits_in(column: Column) -> bool:
    x = [as_float(cell) for cell in column.numbers]
    return 2 * min(x) - max(x) <= as_float(column.name) <= 2 * max(x) - min(x)


def check_units_row(columns: list[Column]) -> None:
    """Units, or the real names, show as a first row with text over numbers and no number."""
    odd = [column for column in columns if column.cells[0] in column.stray_words()]
    if odd and not any(column.cells[0] in column.numbers[:1] for column in columns):
        first, row = odd[0], odd[0].rows[0]
        raise ValueError(
            f"{first.where(first.cells[0])} above numbers, and the row has no number. If it is a "
            f"row of units, {how_to_skip(row)}. If it holds the column names, delete the title "
            "above it. If it is data, correct the cell."
        )
    dashed = any(column.is_numeric and column.cells[0] in DASHES for column in columns)
    if dashed and all(column.cells[0] in {"", *DASHES} for column in columns):
        row = columns[0].rows[0]
        raise ValueError(f"Row {row} holds only dashes, like a row of units: {how_to_skip(row)}.")


def check_second_header(columns: list[Column], top: int) -> Iterator[str]:
    """Where all is text, names below a title show as the only row that shares no value."""
    if any(c.is_numeric or c.cells[0] == "" or c.counts[c.cells[0]] > 1 for c in columns):
        return
    alone = np.array([[column.counts[cell] == 1 for cell in column.cells] for column in columns])
    if alone.all(axis=0).sum() == 1:
        row = columns[0].rows[0]
        yield from doubt(
            f"Row {row} ({', '.join(str(c.cells[0])[:30] for c in columns[:4])}) shares no value "
            "with the rows below it. If it holds the column names, the row above is a title: "
            f"{how_to_skip(top)}. If it describes the columns, {how_to_skip(row)}. If "
            "it is a case, move it down.",
            chance=alone.mean(axis=1).prod(),
        )


def doubt(message: str, chance: float, may_refuse: bool = True) -> Iterator[str]:
    """Refuse the table, give a note or keep quiet, by the chance that the sign is an accident."""
    if chance < REFUSE_BELOW and may_refuse:
        raise ValueError(message)
    if chance < NOTE_BELOW:
        yield message


def how_to_skip(row: int) -> str:
    """The cure for a row that does not belong, as the end of a sentence."""
    return f"delete it or pass skip_rows=[{row}]"
