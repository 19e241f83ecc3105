"""The engine that fits every penalized model of the library, along a path of alphas.

Each file builds on those before it:

- `losses`, `penalty` and `problem` say what is minimized.
- `hessian`, `quadratic` and `objective` take one step.
- `newton` and `groups` reach the minimum at one α.
- `screening`, `solver` and `ridge` follow it as α falls.
- `grid` says where that starts, and `unpenalized` where it ends.
- `model_path` links that to an estimator. `scikit_learn`, `cox` and `estimator` do so
  for each kind, and `models` picks the right one.
"""

from snippets.paths.models import alpha_grid, solve_path
from snippets.paths.problem import FittedPath

__all__ = ["FittedPath", "alpha_grid", "solve_path"]
