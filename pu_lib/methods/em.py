"""Step 2 by EM, with the classifier selection of S-EM (Liu 2003 §4.2, Figure 4)."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.labels import Mask
from pu_lib.methods.naive_bayes import SMOOTHING, fit_naive_bayes, hard_memberships, posterior

MAX_EM_ITERATIONS = 20
TOLERANCE = 1e-3  # EM has converged when no class membership changes by more than this.


class EmIteration(NamedTuple):
    """Classifier of one EM iteration, with the two rates used for model selection.

    Parameters
    ----------
    model : Hyperplane
        Naive Bayes classifier.
    flagged : float
        m, the fraction of U that is classified as positive.
    missed : float
        e, the fraction of P that is classified as negative.
    """

    model: Hyperplane
    flagged: float
    missed: float


class EmRun(NamedTuple):
    """The selected classifier, its iteration from 1, and each iteration's (m, e)."""

    model: Hyperplane
    iteration: int
    rates: list[tuple[float, float]]


def em_iterations(
    counts: Any,
    labelled: Mask,
    negatives: Mask,
    smoothing: float = SMOOTHING,
    relabel_negatives: bool = False,
) -> Iterator[EmIteration]:
    """Run EM until the class memberships converge (Figure 4).

    The first naive Bayes classifier is trained on P and RN. Each later one also uses the soft
    labels that its predecessor assigns to the remaining documents.

    Parameters
    ----------
    counts : {ndarray, sparse array} of shape (n_documents, n_words)
        Word counts.
    labelled : ndarray of bool of shape (n_documents,)
        Mask of the labelled positives, P. The other documents are the unlabeled set, U.
    negatives : ndarray of bool of shape (n_documents,)
        Mask of the reliable negatives, RN.
    smoothing : float, default=0.1
        Lidstone smoothing parameter λ.
    relabel_negatives : bool, default=False
        Whether RN also gets soft labels, as in Liu et al. 2002. In Figure 4 its labels are fixed.

    Yields
    ------
    EmIteration
        Classifier of each iteration.
    """
    memberships = hard_memberships(labelled, negatives)
    is_soft_labelled = ~labelled if relabel_negatives else ~(labelled | negatives)
    while True:
        model = fit_naive_bayes(counts, memberships, smoothing)
        scores = model.scores(counts)
        y_pred = scores > 0
        yield EmIteration(
            model, float(y_pred[~labelled].mean()), 1 - float(y_pred[labelled].mean())
        )
        new_memberships = posterior(scores[is_soft_labelled])
        if np.abs(new_memberships - memberships[is_soft_labelled]).max(initial=0) <= TOLERANCE:
            return
        memberships[is_soft_labelled] = new_memberships


def error_change(before: EmIteration, after: EmIteration) -> float:
    """Estimate the increase in error between two iterations (Δ of Liu et al. 2002).

    Parameters
    ----------
    before, after : EmIteration
        Consecutive iterations.

    Returns
    -------
    float
        Δ, which is positive if ``after`` is estimated to have the higher error.
    """
    return after.flagged - before.flagged + 2 * (after.missed - before.missed) * before.flagged


def select_em_iteration(
    iterations: Iterable[EmIteration], max_iter: int = MAX_EM_ITERATIONS
) -> tuple[list[EmIteration], int]:
    """Select the last iteration before the estimated error first increases.

    If the error never increases, the final iteration is selected.

    Parameters
    ----------
    iterations : iterable of EmIteration
        Iterations, which are consumed only as far as needed.
    max_iter : int, default=20
        Maximum number of iterations to consume.

    Returns
    -------
    history : list of EmIteration
        Consumed iterations.
    index : int
        Index of the selected iteration in ``history``.
    """
    steps = list(take_until_error_increase(islice(iterations, max_iter)))
    return [iteration for iteration, _ in steps], sum(is_accepted for _, is_accepted in steps) - 1


def take_until_error_increase(
    iterations: Iterable[EmIteration],
) -> Iterator[tuple[EmIteration, bool]]:
    """Yield each iteration and whether it is accepted. The first that increases the error is not.

    That iteration is the last one yielded. Unlike :func:`select_em_iteration`, this function
    retains only two classifiers, each of which has a dense weight for every word.
    """
    previous = None
    for iteration in iterations:
        if previous is not None and error_change(previous, iteration) > 0:
            yield iteration, False
            return
        yield iteration, True
        previous = iteration
