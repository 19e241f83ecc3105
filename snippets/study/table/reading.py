"""Check a whole table, and put its rows and columns in an order of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_numeric_dtype

from snippets.serving import Label
from snippets.study.table import limits
from snippets.study.table.columns import list_spellings, read_labels
from snippets.study.table.dates import read_times
from snippets.study.table.doubts import list_doubts
from snippets.study.table.features import read_features
from snippets.study.table.kinds import KINDS, guess_kind, refuse_unnamed_event
from snippets.study.table.names import check_roles, with_text_names
from snippets.study.table.roles import Roles, number_rows, read_amounts, read_events
from snippets.study.table.target import (
    Target,
    code_target,
    read_outcome,
    refuse_summary_rows,
)


@dataclass(frozen=True)
class Table:
    """The usable rows, in an order that depends on their contents alone.

    `features` holds floats and labels, with elapsed time among them. `groups` and
    `times` are numbered from zero, and `weights` average one. `spellings` has the cells
    behind each label, and `wild` the values that became gaps. `notes` report every
    decision taken for the reader.
    """

    roles: Roles
    target: Target
    features: pd.DataFrame
    groups: np.ndarray | None
    times: np.ndarray | None
    events: np.ndarray | None
    exposure: np.ndarray | None
    weights: np.ndarray | None
    has_dates: bool
    spellings: dict[str, dict[str, list[Label]]]
    wild: dict[str, np.ndarray]
    rows_without_target: int
    notes: list[str]

    @property
    def y(self) -> np.ndarray:
        return self.target.y

    @cached_property
    def strata(self) -> np.ndarray | None:
        """The classes or events, of which every fold should get its share."""
        labels = self.y if self.target.classes else self.events
        return None if labels is None else labels.astype(int)


def read_table(frame: pd.DataFrame, roles: Roles) -> Table:
    """Return the table ready for fitting, or raise an error that names the remedy."""
    frame = with_text_names(frame)
    notes = list(frame.attrs.get("notes", []))
    frame.attrs = {}  # pandas would copy them at every step
    event, happened = _split_event(roles.event)
    roles, taken = _check_roles(frame, roles._replace(event=event))
    limits.check_shape(len(frame), frame.shape[1] - len(taken))

    outcome = read_outcome(frame[roles.target], roles.kind)
    known = outcome.notna().to_numpy()
    extras = {}
    if event is not None:
        extras["events"] = read_events(frame[str(event)], happened).to_numpy()
        known = known & ~np.isnan(extras["events"])
    if without_target := _count_filled(frame[~known]):
        notes.append(f"Rows left out for lack of a target: {without_target:,}.")
    for role, name in [("weights", roles.weights), ("exposure", roles.exposure)]:
        if name is not None:
            extras[role] = amounts = np.zeros(len(frame))
            amounts[known] = read_amounts(frame[name][known], role)
            if role == "exposure":
                _refuse_outcomes_without_exposure(outcome[known & (amounts == 0)], name)
            if zeros := np.sum(known & (amounts == 0)):
                notes.append(f"Rows left out because {name!r} is zero: {zeros:,}.")
            known = known & (amounts > 0)
    frame, outcome = frame[known], outcome[known]
    extras = {role: values[known] for role, values in extras.items()}
    if len(frame) < limits.MIN_ROWS:
        raise ValueError(
            f"Only {len(frame)} rows have a value of {roles.target!r}. Nested "
            f"cross-validation needs at least {limits.MIN_ROWS} rows: collect more."
        )

    refuse_summary_rows(frame)
    others = frame.drop(columns=taken)
    kind = roles.kind or guess_kind(outcome, roles.exposure is not None)
    if roles.kind is None and roles.exposure is None:
        refuse_unnamed_event(outcome, kind, others)
    if roles.exposure is not None and kind not in ("count", "positive"):
        raise ValueError(f"exposure= goes with counts and amounts, not with {kind!r}.")
    target = code_target(outcome, frame[roles.target], kind)

    time_kind = None
    if roles.groups is not None:
        labels = read_labels(frame[roles.groups])
        extras["groups"] = number_rows(labels, "groups", limits.MIN_GROUPS)
    if roles.time is not None:
        moments, time_kind = read_times(frame[roles.time])
        extras["times"] = number_rows(moments, "times", limits.MIN_TIMES)
    has_trend = time_kind is not None and roles.time not in roles.leave_out
    features, wild, remarks = read_features(
        others, target.y, roles.keep, may_be_empty=has_trend
    )
    order, repeats = _canonical_order(target.y, features, list(extras.values()))
    target = target._replace(y=target.y[order])
    notes += remarks + list_doubts(features.iloc[order], target)
    if roles.time is not None:
        notes.append(_describe_time(roles.time, time_kind, has_trend))
    if has_trend:
        features[roles.time] = moments.to_numpy()
    if repeats and roles.groups is None:
        notes.append(
            f"Rows that repeat another exactly: {repeats:,}. If they are copies, drop "
            "them, or the error will look smaller than it is."
        )
    if unusable := [name for name in roles.keep if name not in features]:
        raise ValueError(
            f"keep= names {unusable[0]!r}, which is no feature: it is constant, names "
            "the rows or has another role."
        )
    extras = {role: values[order] for role, values in extras.items()}
    labelled = [name for name in features if not is_float_dtype(features[name])]
    spellings = {name: list_spellings(frame[name]) for name in labelled}
    groups, weights = extras.get("groups"), extras.get("weights")
    return Table(
        roles,
        target,
        features.iloc[order].reset_index(drop=True),
        # Numbered by first appearance, so that renaming the groups changes nothing.
        groups=None if groups is None else pd.factorize(groups)[0],
        times=extras.get("times"),
        events=extras.get("events"),
        exposure=extras.get("exposure"),
        weights=None if weights is None else weights / weights.mean(),
        has_dates=time_kind == "days",
        spellings=spellings,
        wild=wild,
        rows_without_target=without_target,
        notes=notes,
    )


def _split_event(event: object) -> tuple:
    return event if isinstance(event, tuple) and len(event) == 2 else (event, None)


def _check_roles(frame: pd.DataFrame, roles: Roles) -> tuple[Roles, list[str]]:
    """Return the roles with their names as text, and the columns that they take."""
    if roles.kind not in (None, *KINDS):
        raise ValueError(f"kind must be one of {KINDS}, not {roles.kind!r}.")
    kind = roles.kind or (None if roles.event is None else "survival")
    if (kind == "survival") != (roles.event is not None):
        raise ValueError('event= goes with kind="survival", and that kind needs it.')
    single = ["target", "groups", "time", "event", "exposure", "weights"]
    named = {role: getattr(roles, role) for role in single}
    unwanted, kept = _as_list(roles.leave_out), _as_list(roles.keep)
    # Leaving the time out stops it being a feature, and it still orders the folds.
    others = [("leave_out", name) for name in unwanted if name != roles.time]
    taken = check_roles(frame, [*named.items(), *others])
    check_roles(frame, [("keep", name) for name in kept])
    texts: dict = {role: str(name) for role, name in named.items() if name is not None}
    lists: dict = {"leave_out": [*map(str, unwanted)], "keep": [*map(str, kept)]}
    return roles._replace(**texts, **lists, kind=kind), taken


def _as_list(names: Sequence[str] | None) -> list:
    return [names] if isinstance(names, str) else list(() if names is None else names)


def _refuse_outcomes_without_exposure(outcome: pd.Series, name: str) -> None:
    if len(impossible := outcome[outcome != 0]):
        raise ValueError(
            f"In row {impossible.index[0]}, {name!r} is zero although {outcome.name!r} "
            "is not. Nothing can happen without exposure: correct or drop such rows."
        )


def _describe_time(name: str, kind: str | None, has_trend: bool) -> str:
    if has_trend:
        unit = ", in days" if kind == "days" else ""
        return f"Elapsed time is a feature{unit}, so new rows need it too: {name!r}."
    remedy = "" if kind else " For a trend, give it as dates or numbers."
    return f"Orders the rows, but is no feature: {name!r}.{remedy}"


def _count_filled(rows: pd.DataFrame) -> int:
    """Count the rows that are not entirely blank."""
    filled = np.zeros(len(rows), dtype=bool)
    for _, column in rows.items() if len(rows) else ():
        values = column if is_numeric_dtype(column) else read_labels(column)
        filled |= values.notna().to_numpy()
    return int(filled.sum())


def _canonical_order(
    y: np.ndarray, features: pd.DataFrame, last_keys: list[np.ndarray]
) -> tuple[np.ndarray, int]:
    """Sort by the target, then by each feature, and count the rows that stay tied.

    Only comparisons are used, so a change of units cannot move a row.
    """
    rank = np.zeros(len(y), dtype=np.int64)
    for key in (y, *(column for _, column in features.items()), *last_keys):
        codes, _ = pd.factorize(key, sort=True, use_na_sentinel=False)
        distinct, rank = np.unique(rank * len(y) + codes, return_inverse=True)
        if len(distinct) == len(y):
            break
    return np.argsort(rank), len(y) - len(distinct)
