"""The sizes of table that a study takes."""

MIN_ROWS = 20
MIN_GROUPS = 5
MIN_TIMES = 5
MAX_COLUMNS = 10_000  # finding correlated blocks takes time for every pair
MAX_CELLS = 25_000_000
MAX_LABELS = 20_000
MAX_WORK = 10_000_000_000


def check_shape(n_rows: int, n_columns: int) -> None:
    """Refuse a table that would exhaust a laptop's memory, before reading it."""
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise ValueError(
            f"The table is too large: {n_rows:,} rows by {n_columns:,} columns. The "
            f"limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Take a "
            "sample of the rows, or drop columns."
        )


def check_work(
    n_rows: int, n_columns: int, labels: dict[str, int], n_classes: int
) -> None:
    """Refuse a table whose fits would take far too long."""
    if sum(labels.values()) > MAX_LABELS:
        most = max(labels, key=labels.__getitem__)
        raise ValueError(
            f"The table is too large: its categories have more than {MAX_LABELS:,} "
            f"labels, and {most!r} alone has {labels[most]:,}. Merge rare labels, or "
            "drop columns."
        )
