"""Rules for choosing alpha other than the lowest error, scored against the truth."""

# --8<-- [start:bench]
import numpy as np
from sklearn.linear_model import lasso_path

truth = np.r_[np.ones(5), np.zeros(45)]
alphas = np.geomspace(3, 1e-4, 50)


def draw(seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(100, 50))
    return X, X @ truth + 2 * rng.normal(size=100)


def true_error(w: np.ndarray) -> np.ndarray:
    return 2**2 + ((w - truth) ** 2).sum(axis=-1)


X, y = draw(0)
path = lasso_path(X, y, alphas=alphas, max_iter=10_000)[1].T  # a row for each α
# --8<-- [end:bench]


# --8<-- [start:elbow]
def elbow(path: np.ndarray, many: float = 0.1) -> int:
    many_gone = (path == 0).mean(axis=1) >= many
    return np.flatnonzero(many_gone)[-1]  # the grid falls, so this is the smallest α


at_elbow, at_best = elbow(path), int(true_error(path).argmin())
# --8<-- [end:elbow]

# --8<-- [start:elbow_figure]
import matplotlib.pyplot as plt

from snippets.figures import FAINT, INK, LASSO, VALIDATION

fig, (top, bottom) = plt.subplots(2, sharex=True, figsize=(6, 4.6))
top.semilogx(alphas, path[:, 5:], color=FAINT, linewidth=0.8)
top.semilogx(alphas, path[:, :5], color=LASSO)
top.set(ylabel="Coefficient")
bottom.plot(alphas, true_error(path), color=INK)
bottom.set(xlabel="Strength α", ylabel="True error")
for name, index in {"Elbow": at_elbow, "Best α": at_best}.items():
    for ax in (top, bottom):
        ax.axvline(alphas[index], color=VALIDATION, linestyle=":")
    top.text(
        alphas[index], 1.02, name, ha="center", transform=top.get_xaxis_transform()
    )
plt.show()
# --8<-- [end:elbow_figure]

# --8<-- [start:measure_elbow]
alpha_elbow, alpha_best = alphas[[at_elbow, at_best]]
error_elbow, error_best = true_error(path[[at_elbow, at_best]])
error_half = true_error(path[elbow(path, many=0.5)])
# --8<-- [end:measure_elbow]

# --8<-- [start:check_elbow]
assert error_half < 0.9 * error_elbow, "another reading of the elbow does much better"
assert alpha_best > 3 * alpha_elbow, "the best α lies far above the elbow"
assert true_error(path[at_elbow:]).min() > 1.15 * error_best, (
    "every α that the elbow allows is much worse than the best"
)
# --8<-- [end:check_elbow]

# --8<-- [start:residuals]
from sklearn.model_selection import KFold


def validation_residuals(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lasso, baseline = np.empty((len(y), len(alphas))), np.empty(len(y))
    for train, held in KFold(5).split(X):
        coefs = lasso_path(X[train], y[train], alphas=alphas, max_iter=10_000)[1]
        lasso[held] = y[held, None] - X[held] @ coefs
        baseline[held] = y[held] - X[held] @ np.linalg.lstsq(X[train], y[train])[0]
    return lasso, baseline


residuals, baseline = validation_residuals(X, y)
# --8<-- [end:residuals]


# --8<-- [start:two_thresholds]
def two_thresholds(lasso: np.ndarray, baseline: np.ndarray, path: np.ndarray) -> int:
    accurate = (lasso**2).mean(axis=0) <= (baseline**2).mean() + 0.01
    safe = abs(lasso).max(axis=0) <= 3 * abs(baseline).max()
    allowed = np.arange(np.flatnonzero(safe)[0], np.flatnonzero(accurate)[-1] + 1)
    return max(allowed, key=lambda i: (np.count_nonzero(path[i]), i))


at_thresholds = two_thresholds(residuals, baseline, path)
# --8<-- [end:two_thresholds]

# --8<-- [start:measure_two_thresholds]
alpha_thresholds = alphas[at_thresholds]
kept_thresholds = np.count_nonzero(path[at_thresholds])
empty_worst = abs(y).max() / abs(baseline).max()
# --8<-- [end:measure_two_thresholds]

# --8<-- [start:check_two_thresholds]
assert at_thresholds == len(alphas) - 1, "the rule returns the bottom of the grid"
assert empty_worst < 2, "even the empty model passes the worst-case test with ease"
# --8<-- [end:check_two_thresholds]


# --8<-- [start:repair]
def repaired(residuals: np.ndarray) -> int:
    errors, worst = (residuals**2).mean(axis=0), abs(residuals).max(axis=0)
    best = errors.argmin()
    allowed = (errors <= 1.05 * errors[best]) & (worst <= 1.2 * worst[best])
    return np.flatnonzero(allowed)[0]  # the largest α that passes both tests


at_repair = repaired(residuals)
# --8<-- [end:repair]

# --8<-- [start:repair_figure]
from snippets.figures import LEAST_SQUARES

errors = (residuals**2).mean(axis=0)
fig, ax = plt.subplots()
ax.semilogx(alphas, errors, color=LASSO)
ax.axhline((baseline**2).mean() + 0.01, color=LEAST_SQUARES, linestyle="--")
ax.axhline(1.05 * errors.min(), color=VALIDATION, linestyle="--")
ax.text(0.01, (baseline**2).mean() + 0.15, "Least squares + 0.01", color=LEAST_SQUARES)
ax.text(1e-4, 1.05 * errors.min() + 0.15, "Lowest error + 5%", color=VALIDATION)
for name, index in {"Original": at_thresholds, "Repaired": at_repair}.items():
    point = (alphas[index], errors[index])
    ax.plot(*point, "o", color=INK)
    ax.annotate(name, point, xytext=(4, -15), textcoords="offset points")
ax.margins(y=0.12)
ax.set(xlabel="Strength α", ylabel="Validation error")
plt.show()
# --8<-- [end:repair_figure]

# --8<-- [start:measure_repair]
alpha_repair = alphas[at_repair]
kept_repair = np.count_nonzero(path[at_repair])
# --8<-- [end:measure_repair]

# --8<-- [start:check_repair]
assert kept_repair < kept_thresholds / 2, "the repair keeps far fewer features"
# --8<-- [end:check_repair]

# --8<-- [start:criteria]
from sklearn.linear_model import LassoLarsIC

aic = LassoLarsIC("aic", fit_intercept=False).fit(X, y)
bic = LassoLarsIC("bic", fit_intercept=False).fit(X, y)
kept_aic, kept_bic = np.count_nonzero(aic.coef_), np.count_nonzero(bic.coef_)
# --8<-- [end:criteria]

# --8<-- [start:criteria_figure]
from snippets.figures import label_curves

fig, ax = plt.subplots()
for name, model, style in [("AIC", aic, "--"), ("BIC", bic, "-")]:
    # The last model on the path has α = 0, which a log axis cannot show.
    ax.plot(model.alphas_[:-1], model.criterion_[:-1], style, color=LASSO, label=name)
    ax.plot(model.alpha_, model.criterion_.min(), "o", color=INK)
ax.set(xscale="log", xlabel="Strength α", ylabel="Criterion (lower is better)")
label_curves(ax, side="left")
plt.show()
# --8<-- [end:criteria_figure]

# --8<-- [start:check_criteria]
assert kept_bic <= kept_aic < 25, "both stop early, and BIC no later than AIC"
# --8<-- [end:check_criteria]

# --8<-- [start:contest]
import pandas as pd


def choices(X: np.ndarray, y: np.ndarray) -> dict[str, np.ndarray]:
    path = lasso_path(X, y, alphas=alphas, max_iter=10_000)[1].T
    residuals, baseline = validation_residuals(X, y)
    by_fold = (residuals**2).reshape(5, 20, -1).mean(axis=1)
    mean, se = by_fold.mean(axis=0), by_fold.std(axis=0, ddof=1) / np.sqrt(5)
    return {
        "Best possible": path[true_error(path).argmin()],
        "Lowest validation error": path[mean.argmin()],
        "One standard error": path[np.argmax(mean <= mean.min() + se[mean.argmin()])],
        "AIC": LassoLarsIC("aic", fit_intercept=False).fit(X, y).coef_,
        "BIC": LassoLarsIC("bic", fit_intercept=False).fit(X, y).coef_,
        "Two thresholds, repaired": path[repaired(residuals)],
        "Two thresholds": path[two_thresholds(residuals, baseline, path)],
        "Elbow": path[elbow(path)],
    }


# --8<-- [end:contest]


# --8<-- [start:scores]
picks = [
    (rule, true_error(w), np.count_nonzero(w[:5]), np.count_nonzero(w[5:]))
    for seed in range(40)
    for rule, w in choices(*draw(seed)).items()
]
headers = ["Rule", "True error", "Real features kept", "Noise features kept"]
contest = pd.DataFrame(picks, columns=headers)
summary = contest.groupby("Rule", sort=False).mean()
summary.round(1)
# --8<-- [end:scores]

# --8<-- [start:contest_figure]
fig, ax = plt.subplots(figsize=(6, 3.8))
for row, (_, runs) in enumerate(contest.groupby("Rule", sort=False)):
    heights = row + np.linspace(-0.2, 0.2, len(runs))
    ax.plot(runs["True error"], heights, "o", color=LASSO, alpha=0.35, markersize=3.5)
    ax.vlines(runs["True error"].mean(), row - 0.35, row + 0.35, color=INK, zorder=3)
ax.set_yticks(range(len(summary)), summary.index)
ax.invert_yaxis()
ax.set(xlabel="True error")
plt.show()
# --8<-- [end:contest_figure]

# --8<-- [start:measure_contest]
error, real, noise = (summary[column] for column in summary)
cv_excess = error["Lowest validation error"] / error["Best possible"] - 1
noise_cv, noise_bic = noise[["Lowest validation error", "BIC"]]
prices = error / error["Lowest validation error"] - 1
bic_price, se_price = prices[["BIC", "One standard error"]]
# --8<-- [end:measure_contest]

# --8<-- [start:check_contest]
empty_error = true_error(np.zeros(50))
assert min(bic_price, se_price) > 0, "the sparser rules pay in error"
assert abs(prices["AIC"]) < 0.04, "AIC does about as well as cross-validation"
assert cv_excess < 0.06, "the lowest validation error is close to the best possible"
assert error["Lowest validation error"] < error.iloc[2:].min() + 0.05, (
    "no other rule predicts clearly better"
)
assert error[["Elbow", "Two thresholds"]].min() > 1.25 * error["Best possible"], (
    "the elbow and the two thresholds predict badly"
)
assert error["Two thresholds"] > 0.85 * empty_error, "little better than no model"
sparse_rules = ["One standard error", "BIC"]
assert noise[sparse_rules].max() < noise_cv / 2, "two rules admit far less noise"
assert real[sparse_rules].max() < real["Lowest validation error"], (
    "and now and then lose a real feature"
)
assert error[sparse_rules].max() < 1.25 * error["Best possible"], "at a modest price"
assert error["Two thresholds, repaired"] < 1.1 * error["Best possible"], (
    "a sound repair"
)
assert noise["AIC"] > 2 * noise_bic, "BIC is sparser than AIC"
# --8<-- [end:check_contest]


# --8<-- [start:wide]
def draw_wide(seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(60, 300))
    return X, 2 * X[:, :5].sum(axis=1) + rng.normal(size=60)


refusal = ""
try:
    LassoLarsIC("bic").fit(*draw_wide(0))
except ValueError as problem:
    refusal = str(problem)
print(refusal)
# --8<-- [end:wide]

# --8<-- [start:noise_variance]
kept = {}
for variance in [0.1, 1, 10]:
    # Stop the path after 80 steps, by which time it fits the rows almost perfectly.
    bic = LassoLarsIC("bic", noise_variance=variance, max_iter=80)
    counts = [np.count_nonzero(bic.fit(*draw_wide(seed)).coef_) for seed in range(15)]
    kept[f"Assumed σ² = {variance}"] = np.median(counts)
pd.Series(kept, name="Median features kept")
# --8<-- [end:noise_variance]

# --8<-- [start:check_wide]
assert "noise variance" in refusal, "with p > n the noise variance must be supplied"
too_low, right, too_high = kept.values()
assert too_low > 2 * right > 2 * too_high, "the guess decides the model's size"
# --8<-- [end:check_wide]

# --8<-- [start:exercise_return]
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

patients, progression = load_diabetes(return_X_y=True, as_frame=True)
lasso = make_pipeline(StandardScaler(), Lasso(tol=1e-8, max_iter=100_000))
rows = []
for alpha in [0.02, 0.08, 0.15, 0.3]:
    lasso.set_params(lasso__alpha=alpha).fit(patients, progression)
    w = pd.Series(lasso[-1].coef_, patients.columns)
    rows.append((alpha, np.count_nonzero(w), w["s3"] + 0))  # + 0 turns -0.0 into 0
pd.DataFrame(rows, columns=["α", "Features kept", "Coefficient of s3"]).round(2)
# --8<-- [end:exercise_return]

# --8<-- [start:check_return]
assert rows[0][2] > rows[1][2] == 0 > rows[2][2], "s3 leaves, then returns flipped"
assert rows[2][1] > rows[1][1], "a larger α keeps more features"
# --8<-- [end:check_return]

# --8<-- [start:exercise_worst_case]
from sklearn.model_selection import GridSearchCV

search = GridSearchCV(
    lasso,
    {"lasso__alpha": np.geomspace(0.01, 31.6, 15)},
    scoring={"mean": "neg_mean_squared_error", "worst": "neg_max_error"},
    refit="worst",
).fit(patients, progression)
results = pd.DataFrame(search.cv_results_)
columns = ["param_lasso__alpha", "mean_test_mean", "mean_test_worst"]
winners = results.loc[results[columns[1:]].idxmax(), columns].abs()
winners.index = ["Tuned for the mean", "Tuned for the worst case"]
winners.set_axis(["α", "Mean squared error", "Largest error"], axis=1).round(1)
# --8<-- [end:exercise_worst_case]

# --8<-- [start:measure_worst_case]
for_mean, for_worst = winners.to_numpy()
worst_gain = 1 - for_worst[2] / for_mean[2]
mean_loss = for_worst[1] / for_mean[1] - 1
# --8<-- [end:measure_worst_case]

# --8<-- [start:check_worst_case]
assert for_worst[0] > 2 * for_mean[0], "the worst case asks for a stronger penalty"
assert 0 < worst_gain < 0.1 and mean_loss > 0, "a small gain, paid for in mean error"
# --8<-- [end:check_worst_case]

# --8<-- [start:exercise_units]
from sklearn.linear_model import LassoCV

sizes = []
for factor in [0.001, 1, 1000]:
    models = [LassoCV(), LassoLarsIC("bic"), Lasso(alpha=0.01)]
    fits = [model.fit(X, factor * y) for model in models]
    sizes.append([f"{factor:,}", *(np.count_nonzero(fit.coef_) for fit in fits)])
pd.DataFrame(sizes, columns=["Target times", "Cross-validation", "BIC", "α = 0.01"])
# --8<-- [end:exercise_units]

# --8<-- [start:check_units]
assert sizes[0][1:3] == sizes[1][1:3] == sizes[2][1:3], "both rules ignore the units"
assert (sizes[0][3], sizes[2][3]) == (0, 50), (
    "a fixed α goes from nothing to everything"
)
# --8<-- [end:check_units]
