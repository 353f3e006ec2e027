"""Correction of ``PUClassifier``'s threshold when only the clearest positives are labelled.

Such labels never plateau as the score increases, so the calibration curve underestimates the prior
and puts the threshold among the labelled positives. :doc:`/book/later/biased_labels` shows it.
"""

import numpy as np

from pu_lib.core.labels import Mask
from pu_lib.methods.label_model import FloatArray, LabelModel, fit_label_model

# The constants were selected on Reuters topics 11 to 30, unions of newsgroups, their titles alone,
# SciPy and the systematic reviews, so that no fit with random labels changed. The experiments
# "labels-*" measure their effect. A position is a score on the scale on which the median unlabeled
# score is 0 and the mean labelled score is 1.
MIN_POSITIVE_COUNT = 20
# The highest plausible position of the threshold.
MAX_THRESHOLD_POSITION = 0.85
# The position above which documents are counted for the corrected prior.
CORRECTED_POSITION = 0.5
# Required fraction of P above CORRECTED_POSITION. Overlapping classes also raise the threshold, but
# they give P a tail of low scores.
MIN_SEPARATED_FRACTION = 0.9


def correct_for_easy_labels(curve: LabelModel, scores: FloatArray, labelled: Mask) -> LabelModel:
    """Refit ``curve`` with a larger prior if its threshold is implausibly high, or return it."""
    median = float(np.median(scores[~labelled]))
    distance = float(scores[labelled].mean()) - median
    is_above = scores > median + CORRECTED_POSITION * distance
    has_easy_labels = (
        labelled.sum() >= MIN_POSITIVE_COUNT
        and curve.boundary - median > MAX_THRESHOLD_POSITION * distance > 0
        and is_above[labelled].mean() >= MIN_SEPARATED_FRACTION
    )
    if not has_easy_labels:
        return curve
    return fit_label_model(scores, labelled, float((is_above | labelled).mean()))
