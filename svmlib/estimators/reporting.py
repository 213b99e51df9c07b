"""What a fit tells its user: a progress bar, and warnings."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from tqdm import tqdm

from svmlib.arrays import Array
from svmlib.estimators.result import Result
from svmlib.solvers.certificate import Report
from svmlib.solvers.support.threads import checkpoint

UNEVEN_WEIGHTS = 1e6  # the largest over the least: enough to cost digits
INDEFINITE = (
    "The kernel matrix is slightly indefinite, as rounding or float32 would "
    "make it. Compute it in float64, lower C or raise tol."
)
FLOOR = 1e-12  # of what float64 can certify on well-scaled data

# The packages through which a user's call may reach a fit.
_GO_BETWEENS = {"svmlib", "sklearn", "joblib"}


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's own line, however deep the call has gone."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_back:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in _GO_BETWEENS:
            break
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


@contextmanager
def progress(estimator: Any, tol: float) -> Iterator[Report]:
    """A bar that fills as the gap falls from 1 to ``tol``, on a log scale."""
    if not estimator.verbose:
        yield lambda gap: checkpoint()
        return
    name = type(estimator).__name__
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    digits = max(-np.log10(tol), 1.0)
    with tqdm(desc=name, total=1.0, bar_format=layout, miniters=0) as bar:

        def report(gap: float) -> None:
            checkpoint()
            bar.set_postfix_str(f"gap {gap:.1e}", refresh=False)
            done = np.clip(-np.log10(max(gap, tol)) / digits, 0.0, 1.0)
            bar.n = 1.0 if gap <= tol else float(done)
            bar.update(0)

        yield report


def warn_if_short(
    result: Result, tol: float, weights: Array, max_steps: float = np.inf
) -> None:
    """Warn if any problem misses ``tol``, and name the likeliest cause."""
    if result.errors.max() <= tol:
        return
    gap, violation = result.gaps.max(), result.violation.max()
    spread = weights.max() / weights[weights > 0].min()
    if result.steps.max() >= max_steps:
        cause = (
            f"It reached max_iter={max_steps}: raise that, or set it to -1."
        )
    elif result.curvature > tol / 2:
        cause = INDEFINITE
    elif max(gap, violation) < FLOOR:
        cause = "That is the limit of float64: raise tol."
    else:
        cause = (
            "Rounding in float64 hides any further progress. It grows with C "
            "and with the scale of the columns: lower C (or raise nu), "
            "standardise the columns if they are not, or raise tol."
        )
        if spread > UNEVEN_WEIGHTS:
            cause = (
                f"The largest weight is {spread:.0e} times the least, and it "
                "magnifies rounding as a large C would. Cap the weights."
            )
    warn(
        f"The fit stopped short of tol={tol:g}: the duality gap is {gap:.1e} "
        f"and the KKT violation {violation:.1e}. {cause}",
        ConvergenceWarning,
    )


def warn_if_constant(primal: Array, constant: Array) -> None:
    """Warn of each hinge fit whose objective a constant model can match."""
    beaten = np.count_nonzero(primal >= constant * (1 - FLOOR))
    if beaten:
        where = f" in {beaten} of {len(primal)} problems" * (len(primal) > 1)
        warn(
            f"The hinge loss is least at w = 0{where}, to within tol, so the "
            "scores ignore X. This happens when one class surrounds a rarer "
            "one, or C is tiny. Use class_weight='balanced', the squared "
            "hinge of LinearSVC, or a richer kernel."
        )


def warn_if_tube_holds_everything(y: Array, epsilon: float) -> None:
    """Warn that the best regression model is a constant, if it is."""
    if epsilon and 0 < np.ptp(y) <= 2 * epsilon:
        warn(
            f"epsilon={epsilon:g} is at least half the range of the targets "
            f"({np.ptp(y):g}), so the tube holds every point and the model "
            "is a constant. Lower epsilon or rescale y."
        )
