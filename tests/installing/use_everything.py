"""Fit every estimator, in each way that leans on another library.

test_install.py runs this where svmlib has only its own dependencies.
"""

import io
import pickle
import pkgutil
import sys
from importlib import import_module
from itertools import chain

import matplotlib.pyplot as plt
import numpy as np
from scipy import sparse
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

import svmlib
from svmlib.qp import hard_margin_primal
from svmlib.teaching import datasets, live

X, y = load_iris(return_X_y=True)
X = X - X.mean(axis=0)
SETTINGS = [
    {},
    {"class_weight": "balanced"},
    {"class_weight": {0: 2.0}},
    {"kernel": "linear"},
    {"loss": "hinge"},
    {"penalty": "l1"},
    {"probability": True},
]


def variants(model):
    for setting in SETTINGS:
        is_hinge = setting.get("loss") == "hinge"
        if setting.keys() <= model.get_params().keys():
            if is_classifier(model) or not is_hinge:
                yield clone(model).set_params(**setting)


def use(model, X, y, **weights):
    model = pickle.loads(pickle.dumps(model.fit(X, y, **weights)))
    if is_classifier(model) or is_regressor(model):
        assert model.score(X, y) > 0.8, model
    for method in "decision_function", "predict_proba", "transform":
        if hasattr(model, method):
            assert np.isfinite(getattr(model, method)(X)).all(), model


assert svmlib.__file__.startswith(sys.prefix), svmlib.__file__
for module in pkgutil.walk_packages(svmlib.__path__, "svmlib."):
    import_module(module.name)

ARGUMENTS = {"PlattClassifier": [svmlib.SVC()]}
classes = [name for name in svmlib.__all__ if name[0].isupper()]
models = [getattr(svmlib, name)(*ARGUMENTS.get(name, [])) for name in classes]
for model in chain(*map(variants, models)):
    print(model, flush=True)
    use(model, X, y)
    use(model, X[:100], y[:100])
    if get_tags(model).input_tags.sparse:
        use(model, sparse.csr_array(X), y)
    if has_fit_parameter(model, "sample_weight"):
        use(model, X, y, sample_weight=1 + np.arange(len(y)) % 3)

weighted = svmlib.PlattClassifier(svmlib.SVC(class_weight="balanced"))
assert cross_val_score(weighted, X, y, error_score="raise").mean() > 0.9
X, y = datasets.moons(3000)  # too many for the solver of small problems
assert svmlib.SVC(verbose=True).fit(X, y).duality_gap_ <= 1e-3
X = sparse.random_array((700, 60), density=0.05, format="csr", rng=0)
use(svmlib.SVC(C=10), X, X[:, :30].sum(axis=1) > 0.7)  # in sparse tiles

X, y = datasets.blobs()
w, b = hard_margin_primal(X, y)
assert np.isclose((y * (X @ w + b)).min(), 1, atol=1e-4)
live.page.figure("playground").still()
plt.savefig(io.BytesIO())
