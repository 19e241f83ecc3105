"""Turn figures, tables and charts into HTML, in the process that made them."""
