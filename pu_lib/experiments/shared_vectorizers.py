"""Fitting of a text pipeline's vectorizer once per split, for all topics and fractions."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, NamedTuple

from sklearn.base import clone
from sklearn.feature_extraction.text import (
    CountVectorizer,
    HashingVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.pipeline import Pipeline

from pu_lib.core.timing import time_call
from pu_lib.experiments.engine.experiment import Row, Task
from pu_lib.experiments.protocol import Split
from pu_lib.experiments.runs import Methods, run_methods
from pu_lib.text import WordCounter

TEXT_VECTORIZERS = (CountVectorizer, HashingVectorizer, TfidfVectorizer, WordCounter)
# These classes use neither y nor a random state. A subclass may, so types are compared exactly.
# Pipeline(memory=...) cannot share them: its cache key includes y.
_SHAREABLE_TYPES = (*TEXT_VECTORIZERS, TfidfTransformer)


class SharedFeatures(NamedTuple):
    """The training and test output of a pipeline's first ``step_count`` steps."""

    step_count: int
    matrices: tuple[Any, Any]
    fit_seconds: float


@dataclass(frozen=True)
class VectorizedSplit(Split):
    """A split of texts, with the shared features of each pipeline by method name."""

    shared_features: dict[str, SharedFeatures] = field(default_factory=dict)


def vectorize_split(methods: Methods, split: Split) -> VectorizedSplit:
    """Fit the shareable leading steps of each of ``methods`` on the training texts of ``split``."""
    assert split.features is not None
    shared_features = {}
    for name, method in methods.items():
        if steps := _get_shareable_steps(method):
            try:
                shared_features[name] = _compute_shared_features(steps, *split.features)
            except Exception as error:
                error.add_note(f"Raised for the vectorizer of method {name!r}.")
                raise
    return VectorizedSplit(**vars(split), shared_features=shared_features)


def run_vectorized_methods(methods: Methods, split: VectorizedSplit, task: Task) -> Iterator[Row]:
    """Yield the rows of ``run_methods``. Each ``fit_seconds`` includes that of the shared steps."""
    other_methods = dict(methods)
    for name, shared in split.shared_features.items():
        if name in methods:
            remaining_steps = other_methods.pop(name)[shared.step_count :]
            feature_split = replace(split, features=shared.matrices)
            for row in run_methods({name: remaining_steps}, feature_split, task):
                yield row | {"fit_seconds": float(f"{row['fit_seconds'] + shared.fit_seconds:.3g}")}
    yield from run_methods(other_methods, split, task)


def _get_shareable_steps(method: Any) -> list[Any]:
    """Return the leading transformers of ``method`` whose output is the same for every problem."""
    transformers = [step for _, step in method.steps[:-1]] if type(method) is Pipeline else []
    return list(takewhile(lambda step: type(step) in _SHAREABLE_TYPES, transformers))


def _compute_shared_features(steps: list[Any], train: Any, test: Any) -> SharedFeatures:
    fit_seconds = 0.0
    for step in map(clone, steps):
        train, step_seconds = time_call(step.fit_transform, train)
        test = step.transform(test)
        fit_seconds += step_seconds
    return SharedFeatures(len(steps), (train, test), fit_seconds)
