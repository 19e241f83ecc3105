"""The result of a study, with its text and its plots."""
