"""A study's results in words and tables, for a terminal or a notebook."""

from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from snippets.stability import Stability
from snippets.study.fit.comparison import WORSE
from snippets.study.fit.tuning import BASELINE
from snippets.study.table.reading import Table

NAMED_MEMBERS = 3


@dataclass(frozen=True, repr=False)
class TextAndHtml:
    """Part of a report, as `text` for a terminal and `html` for a notebook."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return without_maths(self.html)


def summarize(comparison: pd.DataFrame, chosen: str, table: Table) -> str:
    """Say what was chosen, how well it does, and whether the choice mattered."""
    where = "later rows" if table.times is not None else "new rows"
    if table.groups is not None:
        where = "new groups" if table.times is None else "later rows of new groups"
    error, spread = _errors_as_text(comparison).loc[chosen].iloc[:2]
    sentences = [
        f"Chosen to predict {_describe_target(table)} from {len(table.y):,} rows: "
        f"{chosen.lower()}.",
        f"{comparison.columns[0]} to expect on {where}: {error}, with a standard error "
        f"of {spread}.",
    ]
    close = comparison.index[comparison["Verdict"] != WORSE]
    if len(close) > 1:
        others = "one other model" if len(close) == 2 else f"{len(close) - 1} others"
        sentences.append(f"Its difference from {others} may be noise.")
    if BASELINE in close:
        sentences.append("No model clearly beats a constant, so do not rely on one.")
    return " ".join(sentences)


def overview(
    summary: str, notes: list[str], comparison: pd.DataFrame, measures: pd.DataFrame
) -> TextAndHtml:
    """Lay out the summary, the notes, the comparison and the other measures."""
    rounded = {
        name: [_format(number, _decimals(row["Value"])) for number in row]
        for name, row in measures.iterrows()
    }
    others = pd.DataFrame.from_dict(rounded, "index", columns=measures.columns)
    tables = [_errors_as_text(comparison), others.rename_axis("Chosen model")]
    tables = [table for table in tables if len(table)]
    plain = [table.rename_axis(None).to_string() for table in tables]
    items = "".join(f"<li>{escape(note)}</li>" for note in notes)
    return TextAndHtml(
        "\n\n".join([summary, *notes, *plain]),
        f"<p>{escape(summary)}</p>"
        + (items and f"<ul>{items}</ul>")
        + "".join(map(html_table, tables)),
    )


def top_coefficients(coefficients: pd.DataFrame, table: Table, n: int) -> pd.DataFrame:
    """Tabulate the largest effects, each to three significant digits."""
    largest = coefficients[coefficients["fitted"] != 0].head(n)
    names = {"per_unit": "Per unit", "fitted": "Per standard deviation"}
    shown = largest[list(names)].rename(columns=names)
    shown = shown.map(lambda w: _format(w, _decimals(w)))
    if "ratio" in largest:
        what = {"classes": "Odds", "survival": "Hazard", "count": "Rate"}
        title = f"{what.get(table.target.kind, 'Mean')} ratio per unit"
        shown[title] = [_format_ratio(ratio) for ratio in largest["ratio"]]
    if "class" in largest:
        shown.insert(0, "Class", largest["class"].astype(str).to_numpy())
    return shown.rename_axis("Feature")


def top_blocks(stability: Stability, n: int) -> pd.DataFrame:
    """Tabulate how often each block was selected, and its best member alone."""
    alone, rows = stability.by_feature, []
    for members, frequency in stability.by_block.head(n).to_numpy():
        ranked = alone[alone.index.isin(members)]
        names = ", ".join(ranked.index[:NAMED_MEMBERS])
        if len(members) > NAMED_MEMBERS:
            names += f" and {len(members) - NAMED_MEMBERS:,} more"
        rows.append([names, f"{frequency:.0%}", f"{ranked.iloc[0]:.0%}"])
    columns = ["Block", "Any member selected", "First member selected"]
    return pd.DataFrame(rows, columns=columns).set_index("Block")


def predictions(
    predicted: np.ndarray, bounds: np.ndarray, index: pd.Index
) -> pd.DataFrame:
    """Give each row the decimals that show two digits of its interval's width."""
    rows = []
    for value, (low, high) in zip(predicted, bounds):
        decimals = _decimals(10 * (high - low or value))
        rows.append([_format(number, decimals) for number in (value, low, high)])
    return pd.DataFrame(rows, index, ["Prediction", "Low", "High"])


def html_table(table: pd.DataFrame) -> str:
    """Lay out a table of text, all of which is escaped."""
    head = "".join(f"<th>{name}</th>" for name in [table.index.name, *table.columns])
    rows = (
        f"<tr><th>{escape(name)}</th><td>{'</td><td>'.join(cells)}</td></tr>"
        for name, *cells in table.map(escape).itertuples()
    )
    return (
        f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows)}</tbody></table>"
    )


def without_maths(html: str) -> str:
    """Stop Jupyter from typesetting what lies between two dollar signs."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _describe_target(table: Table) -> str:
    name, kind, _, classes, _ = table.target
    if classes is not None and len(classes) == 2:
        return f"the probability that {name!r} is {classes[1]!r}"
    if classes is not None:
        return f"the probabilities of the {len(classes)} classes of {name!r}"
    if table.events is not None:
        return f"the risk of {table.roles.event!r} ({table.events.sum():,.0f} events)"
    what = {"count": "the count ", "positive": "the positive amount "}.get(kind, "")
    exposure = table.roles.exposure
    return f"{what}{name!r}" + f", in proportion to {exposure!r}," * bool(exposure)


def _errors_as_text(comparison: pd.DataFrame) -> pd.DataFrame:
    """Give every error the decimals that show three digits of the lowest."""
    errors = comparison.iloc[:, :2]
    decimals = _decimals(errors.iloc[:, 0].min())
    return errors.map(_format, decimals=decimals).join(comparison["Verdict"])


def _format_ratio(ratio: float) -> str:
    """What matters in 1.00042 is how it differs from 1."""
    if abs(ratio - 1) < 0.01:
        return f"{ratio:.{_decimals(ratio - 1) - 1}f}"
    return _format(ratio, _decimals(min(ratio, 0.5) if ratio < 1.1 else ratio))


def _decimals(value: float) -> int:
    return max(0, 2 - int(f"{value:.2e}".partition("e")[2]))


def _format(value: float, decimals: int) -> str:
    is_extreme = (decimals > 7 and abs(value) < 1e-4) or abs(value) >= 1e15
    return f"{value:.3g}" if is_extreme else f"{value:z,.{decimals}f}"
