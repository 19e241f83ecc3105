"""The sizes of table that a study takes."""

MIN_ROWS = 20
MIN_GROUPS = 5
MIN_TIMES = 5
MAX_COLUMNS = 10_000  # finding correlated blocks takes time for every pair
MAX_CELLS = 25_000_000
MAX_LABELS = 20_000
MAX_SIDE = 2000  # of a dense table: time grows with the cube of its shorter side
SPARSE_CELL = 3  # dense cells that one filled cell of a sparse table costs


def check_shape(n_rows: int, n_columns: int) -> None:
    """Refuse a table that would exhaust a laptop's memory, before reading it."""
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise ValueError(
            f"The table is too large: {n_rows:,} rows by {n_columns:,} columns. The "
            f"limits are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Take a "
            "sample of the rows, or drop columns."
        )


def check_labels(counts: dict[str, int]) -> None:
    """Refuse more labels than can be fitted in good time."""
    if sum(counts.values()) > MAX_LABELS:
        most = max(counts, key=counts.__getitem__)
        raise ValueError(
            f"The table is too large: its categories have more than {MAX_LABELS:,} "
            f"labels, and {most!r} alone has {counts[most]:,}. Merge rare labels, or "
            "drop columns."
        )


def check_work(n_rows: int, n_columns: int, filled: int | None, n_classes: int) -> None:
    """Refuse fits that would take too long. A sparse table has `filled` cells."""
    copies = n_classes if n_classes > 2 else 1
    cells = n_rows * n_columns if filled is None else SPARSE_CELL * filled
    side = min(n_rows, n_columns) if filled is None else 0
    if copies * cells > MAX_CELLS or copies * side > MAX_SIDE:
        each = f", for each of {copies} classes" * (copies > 1)
        raise ValueError(
            f"The table is too large: {n_rows:,} rows by {n_columns:,} columns once "
            f"each label has its own{each}. That counts as {copies * cells:,} cells "
            f"with a shorter side of {copies * side:,}, and the limits are "
            f"{MAX_CELLS:,} and {MAX_SIDE:,}. Sample the rows, or drop columns."
        )
