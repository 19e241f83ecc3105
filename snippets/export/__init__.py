"""A fitted pipeline as plain numbers, which `snippets.serving` reads back."""

from snippets.export.freezing import freeze
from snippets.export.writing import export_model

__all__ = ["export_model", "freeze"]
