"""Refuse a table in which a row of totals or averages would be misread as a case."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import takewhile

import numpy as np

from .layout import doubt, how_to_skip
from .values import Column

SUMMARY = re.compile(
    r"((grand |sub-? ?)?totals?|sum|mean|average|avg|median|gesamt|summe|mittelwert|totale|totaal"
    r"|moyenne|promedio|итого|合計|合计)\s?[:.]?",
    re.IGNORECASE,
)


def check_summary_labels(columns: list[Column]) -> None:
    """A word like "Total" that starts one row is a label. In many rows it is a category."""
    for k, column in enumerate(columns):
        labels = list(filter(SUMMARY.fullmatch, column.words))
        last = str(column.cells[-1])  # in the last row it may be a phrase: "All birds (mean)"
        if last in column.words and any(map(SUMMARY.fullmatch, re.findall(r"\w+", last))):
            labels.append(last)
        for word in labels:
            at = column.cells.index(word)
            alone = column.counts[word] == 1 or word.lower().startswith("sub")
            if alone and all(left.cells[at] == "" for left in columns[:k]):
                raise ValueError(
                    f"{column.where(word)}. If it is a row of totals or averages, "
                    f"{how_to_skip(column.rows[at])}. If it is a case, pass text=[{column.name!r}]."
                )


def check_sums(x: np.ndarray, last_row: int) -> None:
    """Totals under any other label, or none, give themselves away by adding up."""
    above, last = np.nan_to_num(x[:-1]), x[-1]
    telling = ~np.isnan(last) & (np.count_nonzero(above, axis=0) >= 3)
    adds_up = telling & np.isclose(above.sum(axis=0), last, rtol=1e-3, atol=0) & (last != 0)
    if adds_up.any() and 2 * adds_up.sum() >= telling.sum():
        raise ValueError(
            f"Row {last_row} is the sum of the rows above it. If it is a row of totals, "
            f"{how_to_skip(last_row)}. If it is a case like the others, move it up."
        )


def check_averages(columns: list[Column], x: np.ndarray) -> Iterator[str]:
    """Look for the mean of the rows above in the last three rows. x holds the numeric columns."""
    text = [column for column in columns if column.words]
    for k in range(max(3, len(x) - 3), len(x)):
        filled = np.flatnonzero(~np.isnan(x[k]))
        chances = list(takewhile(bool, (_chance_of_mean(x[:k, j], x[k, j].item()) for j in filled)))
        if not 0 < len(chances) == len(filled):
            continue
        # A case has its labels, and averages have none, or one that no case has.
        blank = [c.counts[""] / len(x) for c in text if c.cells[k] == ""]
        labelled = any(c.cells[k] != "" and c.counts[c.cells[k]] > 1 for c in text)
        row = columns[0].rows[k]
        yield from doubt(
            f"Row {row} is the mean of the rows above it. If it is a row of averages, "
            f"{how_to_skip(row)}. If it is a case like the others, move it up.",
            chance=float(np.prod(chances + blank)),
            may_refuse=not labelled,
        )


def _chance_of_mean(above: np.ndarray, value: float) -> float:
    """0 unless `value` is the mean, rounded. If it is, the chance that a case lies as near."""
    above = above[~np.isnan(above)]
    if len(above) < 3 or not np.ptp(above):
        return 1.0
    decimals = max(0, -int(Decimal(repr(value)).normalize().as_tuple().exponent))
    reach = 0.6 * 10.0**-decimals + 1e-12 * abs(value)
    if abs(value - above.mean()) > reach:
        return 0.0
    on_a_bell_curve = 0.8 * reach / above.std()
    return min(1.0, max(on_a_bell_curve, np.mean(abs(above - above.mean()) <= reach)))
