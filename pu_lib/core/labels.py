"""Validation of binary labels, and resolution of the positive label."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets

Mask = NDArray[np.bool_]


def resolve_positive_label(labels: NDArray, pos_label: Any = None) -> Any:
    """Return ``pos_label`` if given, or 1 if ``labels`` are bool, 0/1 or ±1; otherwise raise."""
    if pos_label is not None:
        return pos_label
    label_set = set(labels.tolist())
    if label_set <= {0, 1} or label_set <= {-1, 1}:
        return 1
    raise ValueError(
        "pos_label is required unless the labels are True/False, 1/0 or 1/-1; "
        f"got labels {labels.tolist()}."
    )


def convert_labels(y: ArrayLike) -> NDArray:
    """Convert ``y`` to an array, casting booleans and numbers of object dtype to a native dtype.

    Examples
    --------
    >>> convert_labels(np.array([True, False], dtype=object))
    array([ True, False])
    """
    labels = np.asarray(y)
    if labels.dtype == object:
        values = labels.tolist()
        if all(isinstance(value, Real | np.bool_) for value in values):
            return np.array(values)
        if not all(isinstance(value, str) for value in values):
            type_names = sorted({type(value).__name__ for value in values})
            raise ValueError(
                f"Unknown label type: y contains missing or mixed labels; got types {type_names}."
            )
    return labels


def get_unique_labels(y: ArrayLike) -> NDArray:
    """Return the sorted unique labels of ``y``; raise ValueError if there are more than two."""
    y = convert_labels(y)
    if y.dtype.kind not in "biu":  # The check is slow, and passes for booleans and integers.
        check_classification_targets(y)
    labels = np.unique(y)
    if len(labels) > 2:
        raise ValueError(
            f"Only binary classification is supported. y contains {len(labels)} distinct labels."
        )
    return labels


def split_labels(y: NDArray, pos_label: Any = None) -> tuple[NDArray, Mask]:
    """Return the classes of ``y`` as [unlabeled, positive], and the mask of labelled positives."""
    labels = get_unique_labels(y)
    positive_label = resolve_positive_label(labels, pos_label)
    is_positive = np.array([label == positive_label for label in labels.tolist()])
    if not is_positive.any():
        class_count = "one class" if len(labels) == 1 else "two classes"
        raise ValueError(
            f"y contains no labelled positives (label {positive_label!r}); "
            f"got {class_count}, {labels.tolist()}."
        )
    if is_positive.all():
        raise ValueError(
            f"y contains no unlabeled rows; got one class, the positive label {positive_label!r}."
        )
    classes = labels[np.argsort(is_positive)]
    return classes, y == classes[1]
