"""Mend the rows to predict where that is safe, and warn of values never seen before."""

import warnings

import numpy as np
import pandas as pd

from snippets.serving import FrozenModel
from snippets.study.table.columns import read_labels, read_numbers
from snippets.study.table.dates import read_dates, read_days
from snippets.study.table.names import list_names, with_text_names
from snippets.study.table.reading import Table
from snippets.study.table.wild import fences


def read_new_rows(
    frame: pd.DataFrame, table: Table, model: FrozenModel
) -> pd.DataFrame:
    """Return rows that the model takes.

    Rows that it takes as they are stay untouched, so a study and its export agree.
    """
    frame = with_text_names(frame)
    if absent := [name for name in model.columns if name not in frame]:
        raise ValueError(
            f"The new rows lack {list_names(absent)}. Add these columns, with NaN "
            "where a value is unknown."
        )
    frame, doubts = frame[model.columns], []
    try:
        typed = model.read(frame)
    except ValueError as refusal:
        frame = pd.DataFrame({name: _mend(frame[name], table) for name in frame})
        typed = model.read(frame)
        doubts.append(f"The exported model would refuse these rows. {refusal}.")
    for name in table.features.columns.intersection(model.columns):
        known, column = table.features[name], typed[name]
        if name in table.spellings:
            labels = read_labels(frame[name])
            strange = labels[labels.notna() & ~labels.isin(known.unique())].tolist()
            doubt = "a label that training never saw. Check its spelling"
        else:
            is_date = table.has_dates and name == table.roles.time
            values, seen = column.days if is_date else column.numbers, known.to_numpy()
            wild = table.wild.get(name, np.empty(0))
            low, high = fences(seen, wild)
            is_far = ((values < low) | (values > high)) & ~np.isin(values, wild)
            strange = frame[name][is_far].tolist()
            is_ignored = len(wild) or (model.link == "log" and name != table.roles.time)
            doubt = "far outside the training range"
            doubt += ", and read as a gap" * bool(is_ignored) + ". Check its units"
        if strange:
            doubts.append(f"Column {name!r} holds {strange[0]!r}, {doubt}.")
        elif len(frame) and column.missing.all() and known.notna().all():
            doubts.append(f"Column {name!r} is empty, but had no gaps in training.")
    if doubts:
        rest = [f"Other columns in doubt: {len(doubts) - 3}."] * (len(doubts) > 3)
        warnings.warn(" ".join(doubts[:3] + rest), stacklevel=4)
    return frame


def read_lead(frame: pd.DataFrame, table: Table) -> np.ndarray | float:
    """Return how far each row lies after the last time, in tenths of the time seen."""
    frame, name = with_text_names(frame), table.roles.time
    if name not in table.features or name not in frame:
        return 0.5
    moments = (read_days if table.has_dates else read_numbers)(frame[name]).to_numpy()
    seen = table.features[name].to_numpy()
    tenth = np.ptp(seen) / min(10, len(np.unique(seen)) - 1)
    return np.nan_to_num((moments - seen.max()) / tenth, nan=0.5).clip(min=0)


def _mend(column: pd.Series, table: Table) -> pd.Series:
    if column.name in table.spellings:
        return read_labels(column)
    if table.has_dates and column.name == table.roles.time:
        return read_dates(column)
    return read_numbers(column)
