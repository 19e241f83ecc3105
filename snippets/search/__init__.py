"""Tune a penalized pipeline by cross-validation, quickly and without leaks."""

from snippets.search.estimator import PathSearchCV
from snippets.search.scoring import default_score

__all__ = ["PathSearchCV", "default_score"]
