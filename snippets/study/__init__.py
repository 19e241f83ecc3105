"""Your own table, from a file to an exported model.

A table passes through `table`, `fit` and `report`, which import only in that order.
`run` is the route.
"""

from snippets.study.report.result import Study
from snippets.study.run import run_study
from snippets.study.table.files import load_table

__all__ = ["Study", "load_table", "run_study"]
