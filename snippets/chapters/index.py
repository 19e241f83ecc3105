"""The home page: the book's emblem, and its recipe in ten lines."""

# --8<-- [start:emblem]
from snippets.figures.interactive.budget import budget_chart

budget_chart()
# --8<-- [end:emblem]

# --8<-- [start:recipe]
from sklearn.datasets import make_regression
from sklearn.linear_model import Lasso
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

X, y = make_regression(200, 500, n_informative=10, noise=40, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = make_pipeline(StandardScaler(), Lasso())
search = GridSearchCV(model, {"lasso__alpha": [1, 2, 5, 10, 20, 50]})
score = search.fit(X_train, y_train).score(X_test, y_test)
# --8<-- [end:recipe]

# --8<-- [start:measure_recipe]
from sklearn.linear_model import LinearRegression

free_score = LinearRegression().fit(X_train, y_train).score(X_test, y_test)
kept = int((search.best_estimator_[-1].coef_ != 0).sum())
# --8<-- [end:measure_recipe]

# --8<-- [start:check_recipe]
assert score > free_score + 0.3, "the penalty explains far more of the new rows"
assert 10 < kept < 100, "the lasso drops most features, but keeps more than the ten"
assert 0 < search.best_index_ < 5, "the chosen alpha is inside the grid"
# --8<-- [end:check_recipe]
