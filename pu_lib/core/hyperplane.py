"""The linear model that every fitting method returns."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from pu_lib.core.parallel import make_batches


class Hyperplane(NamedTuple):
    """Linear classifier f(x) = coef·x + intercept, which predicts positive if f(x) > 0.

    Parameters
    ----------
    coef : ndarray of shape (n_features,)
        Feature weights.
    intercept : float
        Bias term.
    """

    coef: NDArray[np.float64]
    intercept: float

    def scores(self, X: Any) -> NDArray[np.float64]:
        """Compute the decision function f(x) for each row of ``X``.

        Parameters
        ----------
        X : {ndarray, sparse matrix} of shape (n_rows, n_features)
            Feature vectors.

        Returns
        -------
        ndarray of shape (n_rows,)
            ``X @ coef + intercept``.
        """
        if not (isinstance(X, np.ndarray) and X.ndim == 2 and len(X)):
            return X @ self.coef + self.intercept
        # float64 avoids cancellation for rows far from the origin. Batches avoid a full copy.
        batches = (X[rows].astype(np.float64, copy=False) for rows in make_batches(*X.shape))
        return np.concatenate([batch @ self.coef for batch in batches]) + self.intercept

    def shift_scores(self, offset: float) -> Self:
        """Return the hyperplane whose scores are larger by ``offset``."""
        return self._replace(intercept=self.intercept + offset)

    @classmethod
    def average_models(cls, models: Sequence[Self], weights: Sequence[float]) -> Self:
        """Return the mean of ``models``, with ``weights`` that sum to 1."""
        pairs = list(zip(weights, models, strict=True))
        coef: Any = sum(weight * model.coef for weight, model in pairs)
        return cls(coef, sum(weight * model.intercept for weight, model in pairs))
