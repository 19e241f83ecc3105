"""Split a page into prose, blocks, values and formulas."""
