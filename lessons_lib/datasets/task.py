"""From a table to a classification task, with a word for everything that is left out."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

MAX_CLASSES = 100
FEW = 20  # with more different values than this, numbers are probably a measurement
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|unnamed)$|^(no|nr|row|#)\.?$)|[a-z](Id|ID)$")
USEFUL = ("number", "category")


def describe_columns(table: pd.DataFrame) -> pd.DataFrame:
    """For each column: its kind, its gaps and different values, and what it can serve as.

    The kinds are "number" and "category", which make features, and "id", "free text", "constant"
    and "empty", which do not. A target needs a few classes that each come up several times.

    >>> table = pd.DataFrame({"row": [1, 2, 3], "kg": [0.5, None, 2.0], "ripe": list("yny")})
    >>> describe_columns(table)["kind"].tolist()
    ['id', 'number', 'category']
    """
    different = table.nunique()
    kinds = [_kind(column, n) for (_, column), n in zip(table.items(), different, strict=True)]
    about = pd.DataFrame({"kind": kinds, "gaps": table.isna().sum(), "values": different})
    about["feature"] = about["kind"].isin(USEFUL)
    repeats = 2 * about["values"] <= table.count()
    most = about["kind"].map({"number": FEW, "category": MAX_CLASSES})
    about["target"] = (about["values"] <= most) & repeats
    return about


def _kind(column: pd.Series, different: int) -> str:
    if different < 2:
        return "constant" if different else "empty"
    if ID_NAME.search(str(column.name)):
        return "id"
    if is_numeric_dtype(column):
        x = column.to_numpy(float, na_value=np.nan)
        x = x[~np.isnan(x)]
        counts_rows = different == len(x) > 9 and np.median(np.diff(np.sort(x))) == 1
        in_order = all(x[1:] >= x[:-1]) or np.ptp(x) == different - 1
        return "id" if counts_rows and in_order else "number"
    if different == column.count():
        return "id"
    return "free text" if different > max(20, column.count() / 2) else "category"


def make_task(
    table: pd.DataFrame, target: str, features: Sequence[str], folds: int = 5
) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    """The features X of all rows, the classes y of those fit to learn from, and notes on the rest.

    y leaves out rows with no class, and classes too rare to have a row in each of `folds` folds;
    `X.loc[y.index]` goes with it. Classes and categories become text; a gap is a category too.
    """
    features = [name for name in features if name != target]
    if unknown := [name for name in [target, *features] if name not in table]:
        raise ValueError(f"There is no column {unknown[0]!r}. The columns are {list(table)}.")
    if not features:
        raise ValueError(f"Choose at least one feature other than the target, {target!r}.")
    about = describe_columns(table)
    y = table[target].dropna().map(_label)
    sizes = y.value_counts()
    rare = sizes[sizes < folds]
    if len(sizes) > MAX_CLASSES or len(sizes) - len(rare) < 2 or 2 * rare.sum() > len(y):
        raise ValueError(
            f"The target {target!r} has {len(sizes):,} different values in {len(y):,} rows. It "
            f"needs 2 to {MAX_CLASSES} classes, and most rows in classes of {folds} or more. "
            "Choose another column, or sort a measurement into classes such as low and high first."
        )
    X = table[features].copy()
    for name in X.select_dtypes(exclude="number"):
        X[name] = X[name].map(_label, na_action="ignore").astype(object).fillna("(gap)")

    notes = [
        f"{name!r} ({kind}) is {'a feature: is that wise?' if name in features else 'left out.'}"
        for name, kind in about["kind"].drop(target).items()
        if kind not in USEFUL
    ]
    if is_numeric_dtype(table[target]) and len(sizes) > FEW:
        notes.append(f"Each of the {len(sizes)} numbers in {target!r} is a class, in no order.")
    if unlabelled := len(table) - len(y):
        notes.append(f"Rows with no {target!r}: {unlabelled:,}. They are only predicted.")
    if len(rare):
        listed = ", ".join(f"{name!r} ({size})" for name, size in rare.items())
        notes.append(f"Classes with under {folds} rows are set aside, never predicted: {listed}.")
    y = y[~y.isin(rare.index)]
    if twins := int(table.loc[y.index, [*features, target]].duplicated().sum()):
        notes.append(f"Rows that repeat an earlier row: {twins:,}. If they are copies, they leak.")
    return X, y, notes


def _label(value: object) -> str:
    """A gap turns a column of whole numbers into floats, but class 1 is still called 1."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
