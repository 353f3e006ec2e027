"""The stratified random sample of the collection: the ``ask`` column, and estimates from it.

Each document has a *permanent random number*, computed from its words. A stratum is sampled in the
order of those numbers, so its sample is the answered prefix of that order. The sample can thus be
recovered from the answers alone, and an answer on a document that the user chose is not part of it.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.labels import Mask
from pu_lib.core.matrices import binarize_counts
from pu_lib.ranking.feedback import Feedback
from pu_lib.ranking.scoring import Floats

Indices = NDArray[np.intp]

# Chosen on the development problems of studies/screening.py and studies/keyword_positives.py.
SAMPLE_SIZE = 50  # documents per round
ALLOCATION = (26, 10, 14)  # relative sample sizes of the top, middle and bottom strata
SHIFTED_ALLOCATION = (8, 14, 28)  # the same, once the sample has shown a selection bias
MIN_TOP_SIZE = 40  # documents in the top stratum, however short the first shortlist is

# Heuristics: no measurement is recorded.
MAX_NONRESPONSE = 0.3  # fraction of a stratum's sample that may be unanswered
N_DRAWS = 2000  # Monte Carlo draws per estimate


def sort_by_score(scores: Floats, mask: Mask) -> Indices:
    """Return the indices selected by ``mask``, stably sorted by descending ``scores``."""
    indices = np.flatnonzero(mask)
    return indices[np.argsort(-scores[indices], kind="stable")]


def compute_random_numbers(counts: sparse.csr_array, words: Sequence[str]) -> Floats:
    """Hash each row's set of ``words`` to a uniform number in [0, 1), independent of other rows."""
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, words)), np.uint32, len(words))
    return binarize_counts(counts) @ (hashes / 2**32) % 1


def make_strata(ranked_indices: Indices, n_predicted: int, random_numbers: Floats) -> list[Indices]:
    """Split a ranking into three strata, and sort each by ``random_numbers``.

    The top stratum is the shortlist. The middle one ends at the geometric mean of the shortlist's
    size and the collection's.

    Examples
    --------
    >>> [len(stratum) for stratum in make_strata(np.arange(10_000), 100, np.zeros(10_000))]
    [100, 900, 9000]
    """
    top_size = max(n_predicted, MIN_TOP_SIZE)
    middle_end = max(round(np.sqrt(top_size * len(ranked_indices))), top_size)
    strata = np.split(ranked_indices, [top_size, middle_end])
    return [stratum[np.argsort(random_numbers[stratum], kind="stable")] for stratum in strata]


def find_sample_size(is_answered: Mask) -> int:
    """Return the length of the prefix of a stratum that gives the narrowest interval.

    An unanswered document in the prefix may have either label, so a few of them cost less than
    ending the sample there.

    Examples
    --------
    >>> find_sample_size(np.isin(np.arange(1000), [0, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 500]))
    13
    """
    sizes = np.arange(1, len(is_answered) + 1)
    sampling_errors = (1 - sizes / len(is_answered)) / np.sqrt(sizes + 1)
    nonresponse = np.cumsum(~is_answered) / sizes
    is_eligible = is_answered & (nonresponse <= MAX_NONRESPONSE)
    return int(np.argmin(np.append(1, np.where(is_eligible, nonresponse + sampling_errors, 1))))


class StratifiedSample(NamedTuple):
    """The ``strata`` in sampling order, the size of each one's sample, and the answers."""

    strata: list[Indices]
    sizes: list[int]
    feedback: Feedback

    @classmethod
    def from_feedback(cls, strata: list[Indices], feedback: Feedback) -> Self:
        """Recover the sample of ``strata`` from the answered documents."""
        sizes = [find_sample_size(~feedback.is_unanswered[stratum]) for stratum in strata]
        return cls(strata, sizes, feedback)

    def select_next(self, allocation: Sequence[int]) -> Indices:
        """Return the next ``SAMPLE_SIZE`` documents to ask, divided among strata by ``allocation``.

        The quota of an exhausted stratum goes to the others.
        """
        is_open = self.feedback.is_unanswered & ~self.feedback.is_undecided
        queues = [stratum[is_open[stratum]][:SAMPLE_SIZE] for stratum in self.strata]
        turns = [
            (np.arange(len(queue)) + 0.5) / weight
            for queue, weight in zip(queues, allocation, strict=True)
        ]
        order = np.argsort(np.concatenate(turns), kind="stable")
        return np.concatenate(queues)[order[:SAMPLE_SIZE]]

    def draw_positive_counts(self, mask: Mask, rng: np.random.Generator) -> NDArray[np.int64]:
        """Draw ``N_DRAWS`` plausible numbers of positives among the unanswered rows of ``mask``.

        In each stratum, the rate of positives follows the mid-p confidence distribution: an equal
        mixture of the two Clopper-Pearson beta distributions. Without a sample that rate is 0 or 1.
        """
        feedback, counts = self.feedback, np.zeros(N_DRAWS, np.int64)
        for stratum, size in zip(self.strata, self.sizes, strict=True):
            sampled, others = (part[mask[part]] for part in np.split(stratum, [size]))
            is_upper = rng.integers(2, size=N_DRAWS)
            n_missing = feedback.is_unanswered[sampled].sum()
            positive = rng.gamma(feedback.is_positive[sampled].sum() + is_upper * (n_missing + 1))
            negative = rng.gamma(
                feedback.is_negative[sampled].sum() + (1 - is_upper) * (n_missing + 1)
            )
            # The rate applies to all other documents, including those that the user chose.
            totals = rng.binomial(len(others), positive / (positive + negative))
            remaining = totals - feedback.is_positive[others].sum()
            counts += is_upper * n_missing + remaining.clip(0, feedback.is_unanswered[others].sum())
        return counts

    def select_representative_positives(self) -> tuple[Indices, float]:
        """Return roughly a simple random sample of the positives, and their estimated number.

        The sampled positives of the oversampled top stratum are thinned to its weight. The sample
        is empty if a stratum has no answers, or the lower strata have fewer than two positives.
        """
        positives, totals = [], []
        for stratum, size in zip(self.strata, self.sizes, strict=True):
            answered = stratum[:size][~self.feedback.is_unanswered[stratum[:size]]]
            positives.append(answered[self.feedback.is_positive[answered]])
            totals.append(len(positives[-1]) * len(stratum) / max(len(answered), 1))
        top, lower = positives[0], np.concatenate(positives[1:])
        if len(lower) < 2 or not all(self.sizes):
            return top[:0], sum(totals)
        n_top = max(round(len(lower) * totals[0] / sum(totals[1:])), 1)
        return np.append(top[:n_top], lower), sum(totals)
