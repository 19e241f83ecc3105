"""Run a page's code in processes of its own, and keep what it did."""
