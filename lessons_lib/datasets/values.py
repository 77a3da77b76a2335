"""One column's cells as numbers or as text, and a refusal where they could be either."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import repeat
from unicodedata import normalize

import numpy as np
import pandas as pd

from .rows import Cell

# Among numbers any of these is a gap, in any case. Among words "none" or "Na" may be a category.
DASHES = {"-", "--", "---", "\N{EN DASH}", "\N{EM DASH}"}
GAPS = {"", "?", ".", "NA", "N/A", "n/a", "N.A.", "n.a.", "#N/A", "#NA", "<NA>", "\\N"} | DASHES
GAPS |= {"NaN", "nan", "NAN", "NULL", "null", "na", "N/a", "missing", "Missing", "MISSING"}
NUMBER_GAPS = {gap.lower() for gap in GAPS} | {"none", "nil", "unknown", "..", "...", "-nan"}

NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose its zeros or its last digits
GROUPED = r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}(?:[.,'’\s]\d{3})+(?:[.,]\d+)?"
MAYBE_THOUSANDS = re.compile(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2}[.,]\d{3}")
WITH_UNIT = re.compile(rf"-?([$€£¥]?)\s?(?:{GROUPED}|-?\d+(?:[.,]\d+)?)\s?([^\d\s]{{0,6}}[23]?)")
MARKS = {".": "point", ",": "comma"}


class Column:
    """A named column. `numbers` are its different cells that are numbers, `words` the others."""

    def __init__(self, name: str, cells: Sequence[Cell], rows: Sequence[int], text: bool) -> None:
        self.name, self.cells, self.rows, self.as_written = name, cells, rows, text
        self.counts = Counter(cells)
        self.numbers: list[Cell] = []
        self.words: list[str] = []
        for cell in () if text else self.counts:
            if isinstance(cell, float) or NUMBER.fullmatch(cell):
                self.numbers.append(cell)
            elif cell.lower() not in NUMBER_GAPS:
                self.words.append(cell)
        self.typed = [cell for cell in self.numbers if isinstance(cell, str)]
        self.is_code = all(map(str.isdigit, self.typed)) and any(map(CODE.fullmatch, self.typed))
        self.is_numeric = bool(self.numbers) and not self.words and not self.is_code

    def where(self, cell: Cell) -> str:
        """The first place of `cell`, to start a message with."""
        row = self.rows[self.cells.index(cell)]
        return f"Row {row} of column {self.name!r} holds {str(cell)[:60]!r}"

    def stray_words(self) -> list[str]:
        """The words in a column that is mostly numbers, by its cells or by its different values."""
        numbers, words = (sum(self.counts[c] for c in part) for part in (self.numbers, self.words))
        mostly = numbers >= words or len(self.numbers) > max(len(self.words), 5)
        return self.words if mostly and not self.is_code else []

    def check_words(self) -> None:
        """Refuse numbers that stray text, a unit or a thousands separator would turn into text."""
        keep = f"If the column is not meant to be numbers, pass text=[{self.name!r}]."
        strays = self.stray_words()
        if self.words and all(re.fullmatch(GROUPED, word) for word in self.words):
            raise ValueError(
                f"{self.where(self.words[0])}, which has a thousands separator. Format the column "
                f"without one and save it again. {keep}"
            )
        if strays:
            count = sum(self.counts[word] for word in strays)
            raise ValueError(
                f"{self.where(strays[0])} among numbers (cells with text: {count:,}). Correct it, "
                f"empty the cell, or delete the row if it is a note. {keep}"
            )
        # A few different doses such as "10 mg" make good categories; many are measurements.
        matches = [m for word in self.words[:1000] if (m := WITH_UNIT.fullmatch(word))]
        for unit, count in Counter(match.groups() for match in matches).most_common(1):
            if count > max(5, 0.8 * len(self.words[:1000])):
                cell = next(match.string for match in matches if match.groups() == unit)
                raise ValueError(
                    f"{self.where(cell)}, a number with a unit. Remove {''.join(unit)!r} from the "
                    f"cells; it can go in the column's name. {keep}"
                )

    def sure_marks(self) -> set[str]:
        """The decimal marks of numbers such as 0,5 and 12.25, where they cannot mark thousands."""
        return {
            mark
            for mark in MARKS
            if any(mark in cell and not MAYBE_THOUSANDS.fullmatch(cell) for cell in self.typed)
        }

    def check_marks(self, elsewhere: Set[str], decimal: str | None) -> None:
        """Refuse a point or comma that neither `decimal` nor the other numbers explain."""
        sure = {decimal} if decimal else self.sure_marks() or elsewhere
        for mark, name in MARKS.items():
            cell = next((cell for cell in self.typed if mark in cell), None)
            if cell is None or sure == {mark}:
                continue
            if decimal or self.sure_marks():
                other = next((c for c in self.typed if mark not in c and set(c) & set(MARKS)), None)
                rival = f"{self.where(other)}" if other else f"You passed decimal={decimal!r}"
                raise ValueError(
                    f"{self.where(cell)}. {rival}. Use one decimal mark throughout the column, and "
                    "no thousands separators."
                )
            raise ValueError(
                f"{self.where(cell)}. That {name} could mark decimals or thousands. For decimals, "
                f'pass decimal="{mark}". For thousands, format the column without the separator.'
            )

    def values(self) -> pd.Series:
        """Integers if all are whole and none is missing; else floats or text, with NaN for gaps."""
        if not self.is_numeric and (self.words or self.numbers or self.as_written):
            gaps = self._text_gaps()
            return pd.Series([np.nan if cell in gaps else str(cell) for cell in self.cells])
        known = {cell: as_float(cell) for cell in self.numbers}
        x = np.fromiter(map(known.get, self.cells, repeat(np.nan)), float)
        if np.isinf(x).any():
            cell = self.cells[int(np.isinf(x).argmax())]
            raise ValueError(f"{self.where(cell)}, which is too large. Correct it or empty it.")
        return pd.Series(x.astype(np.int64) if np.all((x % 1 == 0) & (abs(x) < 2**53)) else x)

    def notes(self) -> Iterator[str]:
        """What the owner of a text column should know: codes, words read as gaps, near twins."""
        if self.is_code:
            code = next(filter(CODE.fullmatch, self.typed))
            yield f"{self.where(code)}. To keep every digit, the column is read as text."
        if not self.words:
            return
        for gap in sorted(self._text_gaps().intersection(self.counts) - {""}):
            yield (
                f"{self.where(gap)}, which is read as a gap (cells: {self.counts[gap]:,}). "
                f"If it is a category, pass text=[{self.name!r}]."
            )
        spellings = defaultdict(list)
        for word in self.words:
            spellings[" ".join(normalize("NFKC", word).casefold().rstrip(".").split())].append(word)
        for twins in [words for words in spellings.values() if len(words) > 1][:3]:
            rare, *_, usual = sorted(twins, key=self.counts.__getitem__)
            yield f"{self.where(rare)}, which is not {usual!r}. If they are one, spell them alike."

    def _text_gaps(self) -> set[str]:
        if self.as_written:
            return {""}
        return GAPS - DASHES if "+" in self.counts else GAPS  # test results are + and -


def as_float(cell: Cell) -> float:
    """The value of a cell that `NUMBER` matches."""
    if isinstance(cell, float):
        return cell
    return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
