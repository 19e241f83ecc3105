"""PathSearchCV: from the user's settings to folds, curves and the refitted choice."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike
from scipy.stats import rankdata
from sklearn import config_context
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone
from sklearn.utils import Tags, assert_all_finite, column_or_1d, get_tags, indexable
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from snippets.paths.checks import check_alphas, check_offset, check_weights
from snippets.paths.estimator import penalty_name
from snippets.paths.model_path import ModelPath, warn_unconverged
from snippets.paths.models import model_path, path_type
from snippets.paths.problem import Rows
from snippets.paths.threads import allowed_threads, one_blas_thread
from snippets.search.curve import Curve, trace_curve
from snippets.search.folds import prepare_folds, split_rows
from snippets.search.layers import take_apart
from snippets.search.scoring import Scoring, default_score

RULES = ("min", "1se")


def _model_has(method: str) -> Callable[[Any], bool]:
    return lambda search: hasattr(take_apart(search.estimator).model, method)


class PathSearchCV(MetaEstimatorMixin, BaseEstimator):
    """Choose alpha for a penalized model, alone or at the end of a pipeline.

    The scores are those of `GridSearchCV` with a fully converged solver, but the
    preprocessing is fitted once per fold rather than once per candidate, and all
    alphas are solved as one path. The preprocessed folds are held in memory while the
    search runs. Where the lasso has many equally good solutions, as when two columns
    are copies in a training fold, the two searches may find different ones and score
    slightly differently. A Cox model's default score also differs, since it compares
    each held-out row with the training rows too.

    Parameters
    ----------
    estimator : estimator
        `Ridge`, `Lasso`, `ElasticNet`, `LogisticRegression`, `ElasticNetGLM`,
        `GroupLasso`, `RelaxedLasso`, `AdaptiveLasso`, `PenaltyFactors` or
        scikit-survival's `CoxnetSurvivalAnalysis`, inside any `Pipeline` and
        `TransformedTargetRegressor`. For `LogisticRegression`, alpha means `1 / C`.
        The model's other settings are respected, but not its choice of solver.
    alphas : int or array, default=50
        The length of a grid anchored in the data (see `alpha_grid`). It grows until
        the winner is inside it and no signal is left behind the penalty, or until the
        fit is the unpenalized one. An array is searched as it is.
    l1_ratios : array, optional
        L1 shares to search, each with its own grid, for a model that has `l1_ratio`.
    cv : int, splitter or list of (training, validation) positions, default=5
        A number means unshuffled folds that share out any classes or events evenly,
        or `GroupKFold` if `fit` gets `groups`.
    scoring : str or callable, default=default_score
        A scikit-learn scorer; higher is better. The default is the model's own loss.
        A callable receives the final model, inside any target transform, and the
        preprocessed rows.
    rule : {"min", "1se"}, default="min"
        Take the best mean score, or the largest alpha that comes within one
        standard error of it, at the same L1 share.
    n_jobs : int, optional
        How many folds of a large table to solve at once, in threads; -1 means every
        core. The default is as many as NumPy may use. The pipeline's steps and the
        scorer always run one at a time, and the result does not depend on it.

    Attributes
    ----------
    alpha_, l1_ratio_ : float
        The chosen strength and L1 share.
    best_estimator_ : estimator
        A copy of `estimator` with that choice, fitted on all the rows by the engine.
        Fitting it again would use its own solver, at its own tolerance.
    coef_, intercept_
        Those of its model, so they go with the preprocessed features and target.
    best_params_ : dict
        The choice, as arguments for `estimator.set_params`.
    best_score_ : float
        Its mean validation score, which is optimistic because it was chosen.
    best_index_ : int
        Its position in `cv_results_`.
    at_edge_ : bool
        Whether the best mean score is at an end of the final grid.
    cv_results_ : dict of arrays
        Ready for `pandas.DataFrame`, with alphas falling within each L1 share:
        `alpha`, `l1_ratio`, `params`, `mean_test_score`, `std_test_score`,
        `se_test_score`, `rank_test_score`, `converged`, and `split0_test_score` and
        so on. A `ConvergenceWarning` is raised only if the best or the chosen
        candidate did not converge. A candidate with no finite score gets `-inf`.
    n_splits_ : int
        The number of folds.

    Examples
    --------
    >>> search = PathSearchCV(make_pipeline(StandardScaler(), Lasso()), rule="1se")
    >>> search.fit(X, y, groups=cells).alpha_

    For nested validation, hand the groups to the outer and the inner folds:

    >>> cross_val_score(
    ...     search, X, y, cv=GroupKFold(), groups=cells, params={"groups": cells}
    ... )
    """

    # With metadata routing switched on, these arrive without being requested.
    __metadata_request__fit = {"groups": True, "offset": True}
    __metadata_request__predict = {"offset": True}
    __metadata_request__predict_proba = {"offset": True}
    __metadata_request__decision_function = {"offset": True}
    __metadata_request__score = {"offset": True}

    def __init__(
        self,
        estimator: Any,
        *,
        alphas: int | ArrayLike = 50,
        l1_ratios: ArrayLike | None = None,
        cv: Any = 5,
        scoring: Scoring | None = default_score,
        rule: str = "min",
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.alphas = alphas
        self.l1_ratios = l1_ratios
        self.cv = cv
        self.scoring = scoring
        self.rule = rule
        self.n_jobs = n_jobs

    # Weights and offsets are handed to each step directly, which routing would forbid.
    @config_context(enable_metadata_routing=False)
    def fit(
        self,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> Self:
        """Search, then refit the choice on all the rows.

        Parameters
        ----------
        X : anything that the pipeline accepts
            The features.
        y : array of shape (n_rows,)
            The target.
        groups : array of shape (n_rows,), optional
            Rows with the same label stay in one fold. A `cv` that would separate
            them is an error.
        sample_weight : array of shape (n_rows,), optional
            Used by the validation scores, by the model, and by each step of the
            pipeline whose own `fit` takes `sample_weight`. A step or model that has
            `set_fit_request(sample_weight=False)` does not get them. One that stands
            inside another step, such as a `ColumnTransformer`, has to request them.
        offset : array of shape (n_rows,), optional
            For `ElasticNetGLM`. Predictions then need an offset too.

        Returns
        -------
        self
        """
        self._check_settings()
        estimator = clone(self.estimator)
        model = take_apart(estimator).model
        kind, choices = path_type(model), self._l1_choices(model)
        candidates = [clone(model).set_params(**choice) for choice in choices]
        for candidate in candidates:
            kind.check_settings(candidate)
        rows = _check_rows(X, y, groups, sample_weight, offset)
        splits = split_rows(self.cv, rows, groups, kind.strata(model, rows.y))
        if self.rule == "1se" and len(splits) < 2:
            raise ValueError("The one-standard-error rule needs at least two folds.")

        n_threads = (
            allowed_threads() if self.n_jobs is None else effective_n_jobs(self.n_jobs)
        )
        folds, prepared = prepare_folds(estimator, rows, splits, n_threads)
        layers = take_apart(estimator)
        is_anchored = isinstance(self.alphas, int | np.integer)
        with one_blas_thread():
            paths = [model_path(candidate, prepared) for candidate in candidates]
            curves = [
                trace_curve(
                    candidate,
                    folds,
                    self._first_grid(path),
                    grow=is_anchored,
                    n_threads=n_threads,
                    scoring=default_score if self.scoring is None else self.scoring,
                )
                for candidate, path in zip(candidates, paths)
            ]
            winner = int(np.argmax([curve.mean.max() for curve in curves]))
            curve = curves[winner]
            chosen = curve.choose(self.rule)
            self.alpha_ = float(curve.alphas[chosen])
            if not curve.converged[[curve.best, chosen]].all():
                warn_unconverged(self.alpha_)
            vars(layers.model).update(vars(paths[winner].fit(self.alpha_)))

        self.cv_results_ = _tabulate(curves, candidates, choices, layers.prefix)
        self.best_index_ = chosen + sum(len(c.alphas) for c in curves[:winner])
        self.best_params_ = self.cv_results_["params"][self.best_index_]
        self.best_estimator_ = estimator.set_params(**self.best_params_)
        self.best_score_ = float(curve.mean[chosen])
        self.l1_ratio_ = kind.l1_ratio(layers.model)
        self.at_edge_ = curve.at_edge
        self.n_splits_ = len(folds)
        return self

    def predict(self, X: Any, offset: ArrayLike | None = None) -> np.ndarray:
        """Predict with `best_estimator_`."""
        return self._call("predict", X, offset=offset)

    @available_if(_model_has("predict_proba"))
    def predict_proba(self, X: Any, offset: ArrayLike | None = None) -> np.ndarray:
        """For a classifier, return the probability of each class."""
        return self._call("predict_proba", X, offset=offset)

    @available_if(_model_has("decision_function"))
    def decision_function(self, X: Any, offset: ArrayLike | None = None) -> np.ndarray:
        """For a classifier, return the log odds."""
        return self._call("decision_function", X, offset=offset)

    def score(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        offset: ArrayLike | None = None,
    ) -> float:
        """Return the model's own score, whatever `scoring` is.

        That is R², D², accuracy or concordance.
        """
        return self._call("score", X, y, sample_weight=sample_weight, offset=offset)

    @property
    def coef_(self) -> np.ndarray:
        coef = self._model.coef_
        # A Cox model has a column for each alpha, where the others have none.
        return coef[:, 0] if hasattr(self._model, "alphas_") else coef

    @property
    def intercept_(self) -> float | np.ndarray:
        return self._model.intercept_

    @property
    def classes_(self) -> np.ndarray:
        return self._model.classes_

    @property
    def penalty(self) -> str:
        return penalty_name(self.l1_ratio_)

    @property
    def n_features_in_(self) -> int:
        return self._first_step.n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self._first_step.feature_names_in_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        inner = deepcopy(get_tags(take_apart(self.estimator).model))
        tags.estimator_type = inner.estimator_type
        tags.classifier_tags = inner.classifier_tags
        tags.regressor_tags = inner.regressor_tags
        tags.target_tags.required = True
        tags.target_tags.positive_only = inner.target_tags.positive_only
        tags.input_tags.sparse = get_tags(self.estimator).input_tags.sparse
        return tags

    @property
    def _model(self) -> Any:
        return take_apart(self.best_estimator_).model

    @property
    def _first_step(self) -> Any:
        return [*take_apart(self.best_estimator_).steps, self._model][0]

    def _call(self, method: str, X: Any, *target: Any, **options: Any) -> Any:
        """Call the model directly, since a pipeline would not pass it every option."""
        check_is_fitted(self)
        layers = take_apart(self.best_estimator_)
        given = {name: value for name, value in options.items() if value is not None}
        if "offset" in given and not path_type(layers.model).takes_offset:
            raise ValueError(f"{type(layers.model).__name__} takes no offset.")
        function = getattr(layers.wrap(layers.model), method)
        return function(layers.transform(X), *target, **given)

    def _check_settings(self) -> None:
        if self.rule not in RULES:
            raise ValueError(f"rule must be one of {RULES}, got {self.rule!r}.")
        if not (isinstance(self.scoring, str | None) or callable(self.scoring)):
            raise ValueError(
                f"scoring must be one name or callable, got {self.scoring!r}."
            )
        if not isinstance(self.n_jobs, int | np.integer | None) or self.n_jobs == 0:
            raise ValueError(f"n_jobs must be a count or -1, got {self.n_jobs!r}.")
        if not isinstance(self.alphas, int | np.integer):
            check_alphas(self.alphas)
        elif self.alphas < 2:
            raise ValueError(
                f"alphas={self.alphas} is too short a grid. To try one value, list it."
            )

    def _first_grid(self, path: ModelPath) -> np.ndarray:
        if isinstance(self.alphas, int | np.integer):
            return path.grid(int(self.alphas))
        return np.unique(check_alphas(self.alphas))[::-1]

    def _l1_choices(self, model: Any) -> list[dict[str, float]]:
        """Return the settings, alpha aside, of each curve to be traced."""
        if self.l1_ratios is None:
            return [{}]
        if "l1_ratio" not in model.get_params():
            raise ValueError(
                f"l1_ratios needs ElasticNet, not {type(model).__name__}, or another "
                "model with an l1_ratio."
            )
        shares = np.atleast_1d(np.asarray(self.l1_ratios, dtype=float))
        if shares.ndim != 1 or shares.size == 0:
            raise ValueError(f"l1_ratios must list numbers, got {self.l1_ratios!r}.")
        return [{"l1_ratio": share} for share in shares.tolist()]


def _check_rows(
    X: Any,
    y: ArrayLike,
    groups: ArrayLike | None,
    sample_weight: ArrayLike | None,
    offset: ArrayLike | None,
) -> Rows:
    """Check all but the contents of X, which only the pipeline can judge."""
    if y is None:
        raise ValueError(
            "PathSearchCV requires y to be passed, but the target y is None."
        )
    target = column_or_1d(y, warn=True)
    assert_all_finite(target, input_name="y")
    X, target, _ = indexable(X, target, groups)
    n = len(target)
    return Rows(X, target, check_weights(sample_weight, n), check_offset(offset, n))


def _tabulate(
    curves: list[Curve], models: list[Any], choices: list[dict], prefix: str
) -> dict[str, np.ndarray]:
    tables = []
    for curve, model, choice in zip(curves, models, choices):
        kind = path_type(model)
        settings = [kind.params(alpha) | choice for alpha in curve.alphas.tolist()]
        params = [{prefix + key: value for key, value in s.items()} for s in settings]
        table = {
            "alpha": curve.alphas,
            "l1_ratio": np.full(len(curve.alphas), kind.l1_ratio(model)),
            "params": np.array(params),
            "mean_test_score": curve.mean,
            "std_test_score": curve.spread,
            "se_test_score": curve.standard_error,
            "converged": curve.converged,
        }
        splits = {f"split{k}_test_score": s for k, s in enumerate(curve.scores)}
        tables.append(table | splits)
    results = {key: np.concatenate([t[key] for t in tables]) for key in tables[0]}
    ranks = rankdata(-results["mean_test_score"], method="min")
    return results | {"rank_test_score": ranks.astype(int)}
