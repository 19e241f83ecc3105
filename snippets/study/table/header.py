"""Find the header below whatever title a file has."""

FIRST_ROWS = 50  # these show the separator and the header


def find_header(rows: list[list[str]]) -> tuple[int, list[str]]:
    """Count the rows above the first that is half filled, and quote them."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    if not any(filled):
        raise ValueError("The file is empty, at least in its first rows.")
    widest = max(map(len, filled))
    enough = max(widest / 2, min(widest, 2))
    skipped = next(k for k, cells in enumerate(filled) if len(cells) >= enough)
    above = [" ".join(cells) for cells in filled[:skipped] if cells]
    return skipped, [f"Left out above the header: {' / '.join(above)!r}."] * bool(above)
