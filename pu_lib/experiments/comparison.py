"""Comparison of user-supplied methods or corpora under the protocols of the recorded runs."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from pu_lib.core.checks import check_choice
from pu_lib.datasets import Corpus
from pu_lib.datasets.registry import CORPUS_SPECS
from pu_lib.experiments.engine import formats
from pu_lib.experiments.engine.execution import JobResult
from pu_lib.experiments.engine.experiment import Experiment, Job, Row, Task
from pu_lib.experiments.engine.store import Store, get_recorded_directory
from pu_lib.experiments.engine.workers import execute_jobs
from pu_lib.experiments.label_mechanisms import LABEL_MECHANISMS, SAR_MECHANISMS, SCAR
from pu_lib.experiments.protocol import FRACTIONS, PROTOCOLS, Split
from pu_lib.experiments.recorded_runs import match_experiments, merge_jobs
from pu_lib.experiments.runner import (
    COMPUTED,
    describe_origins,
    fill_store,
    get_experiment,
    get_origin,
)
from pu_lib.experiments.runs import run_methods
from pu_lib.experiments.shared_vectorizers import (
    TEXT_VECTORIZERS,
    run_vectorized_methods,
    vectorize_split,
)
from pu_lib.experiments.split_options import (
    LabelMechanism,
    get_recorded_split_function,
    make_split,
    validate_features,
)

BASELINE_EXPERIMENTS = {
    SCAR: ("two-step", "biased-svm", "pu-classifier", "later-methods", "mlel"),
    **{mechanism: (f"labels-{mechanism}",) for mechanism in SAR_MECHANISMS},
}
"""The recorded experiments whose methods a new method is compared with, by label mechanism."""


def compare(
    methods: Mapping[str, Any],
    corpus: str | Sequence[str] | Corpus,
    *,
    protocol: str = "liu2003",
    fractions: Iterable[float] | float = FRACTIONS,
    seeds: Iterable[int] | int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    recompute: bool = True,
    label_mechanism: LabelMechanism = SCAR,
    features: Any = "counts",
) -> pd.DataFrame:
    """Evaluate classifiers on every topic of a corpus, under the protocol of a paper.

    Pass the result to :func:`report` for the table, the curves and the intervals. See
    :doc:`/book/reproduction/your_method`.

    Parameters
    ----------
    methods : mapping of str to classifier
        Any scikit-learn classifiers or pipelines, by name. ``fit`` receives ``features``,
        and the label 1 for a labelled positive or 0 for an unlabeled row. Each ``random_state`` is
        derived from the seed.
    corpus : str, sequence of str, or Corpus
        "reuters", "newsgroups", "newsgroups-headers" or "scipy", whose splits and labels are those
        of the recorded runs; or a custom corpus, as from
        :meth:`~pu_lib.datasets.Corpus.from_frame`.
    protocol : {"liu2003", "liu2011"}
        The selection of test documents and negatives: see :doc:`/book/reproduction/protocol`.
    fractions : float or sequence of floats
        The fractions of the positives that are labelled, in (0, 1]. By default 0.1 to 0.9.
    seeds : int or sequence of ints
        The number of seeds, starting from 0, or the seeds themselves. Seeds 0 to 4 are recorded.
    jobs : int, optional
        The number of worker processes. By default, one per core.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers replace the local processes.
    recompute : bool
        If True, every run is computed from the corpus, and nothing is stored. Only if
        ``$PU_LIB_RESULTS`` names a store do the runs of the book's own experiments resume in it.
        If False, a run is read from the recorded results if its protocol, corpus, fraction, seed,
        and its method's class and parameters are recorded. The others are computed.
    label_mechanism : {"scar", "sar-easy", "sar-hard", "sar-keyword"} or callable
        How the labelled positives are selected: uniformly; preferring those with a high, or a low,
        held-out score of a supervised SVM; or from those that contain the topic's best keyword.
        See :doc:`/book/later/biased_labels`. A callable is called as ``label_mechanism(texts, y)``
        with a Series of the training texts, indexed by position in the corpus, and their true
        labels. It returns a propensity >= 0 for each, which is rescaled to the fraction.
    features : {"counts", "text"} or {array-like, sparse matrix} of shape (n_documents, n_features)
        What ``fit`` and ``predict`` receive: a ``csr_array`` of word counts over the training
        vocabulary, a list of strings, or the rows of an array in the order of the corpus. With
        "text", this package's estimators still receive word counts, and a ``Pipeline``'s leading
        vectorizer is fitted once per split if it is a ``WordCounter`` or scikit-learn's own.

    Returns
    -------
    DataFrame
        One row per run, with the columns of :func:`~pu_lib.experiments.runner.results`.
        ``roc_auc`` and ``average_precision`` use ``decision_function``, or else ``predict_proba``,
        and are NaN if a method has neither. ``fit_seconds`` is wall-clock time on one thread,
        including that of a shared vectorizer.
        ``attrs["provenance"]`` states how many runs were computed and how many were read.

    Examples
    --------
    >>> from sklearn.naive_bayes import MultinomialNB
    >>> runs = compare({"custom": MultinomialNB(alpha=0.1)}, "scipy", fractions=0.5)
    >>> runs.columns[-4:].tolist()
    ['roc_auc', 'average_precision', 'fit_seconds', 'f1']
    """
    features = validate_features(features)
    feature_type = features if isinstance(features, str) else "vectors"
    _check_methods(methods, feature_type)
    check_choice("protocol", protocol, PROTOCOLS)
    if not callable(label_mechanism):
        check_choice("label_mechanism", label_mechanism, LABEL_MECHANISMS)
    names = _validate_corpus_names(corpus)
    custom_corpus = corpus if isinstance(corpus, Corpus) else None

    def prepare_split(name: str, seed: int) -> Split:
        split = make_split(protocol, label_mechanism, features, custom_corpus or name, seed)
        return vectorize_split(methods, split) if feature_type == "text" else split

    fractions = _validate_fractions(fractions)
    run_task = run_vectorized_methods if feature_type == "text" else run_methods
    experiment = Experiment(
        "compare", names, fractions, prepare_split, run_task, {}, methods=dict(methods)
    )
    tasks = [
        Task(name, fraction, seed)
        for seed in _validate_seeds(seeds)
        for name in names
        for fraction in experiment.fractions
    ]
    store = _get_store(recompute)
    matches: dict[tuple[Task, str], Job] = {}
    if store and not (custom_corpus or callable(label_mechanism) or feature_type == "vectors"):
        split_function = get_recorded_split_function(protocol, str(label_mechanism))
        matches = match_experiments(methods, split_function, tasks)
    rows: list[Row] = []
    origins: Counter[str] = Counter()
    stored_keys = set()
    if store and matches:
        if recompute:
            fill_store(store, merge_jobs([*matches.values()]), n_workers=jobs, scheduler=scheduler)
        for (task, name), partition in _read_partitions(store, matches):
            fields = {"method": name, "label_mechanism": label_mechanism}
            rows += (row | fields for row in partition.rows)
            origins[get_origin(partition, store.is_recorded)] += len(partition.rows)
            stored_keys.add((task, name))

    def collect_rows(result: JobResult) -> None:
        rows.extend(row | result.task._asdict() for row in result.rows)
        origins[COMPUTED] += len(result.rows)

    pending = [
        Job(experiment, task, missing)
        for task in tasks
        if (missing := tuple(name for name in methods if (task, name) not in stored_keys))
    ]
    if pending:
        execute_jobs(pending, collect_rows, jobs, scheduler)
    runs = formats.make_runs_frame(rows)
    runs.attrs["provenance"] = describe_origins(origins)
    return runs


def _get_store(recompute: bool) -> Store | None:
    """Return the recorded store or, to ``recompute``, the writable ``$PU_LIB_RESULTS`` if any."""
    if not recompute:
        return Store(get_recorded_directory())
    return Store() if os.environ.get("PU_LIB_RESULTS") and not Store().is_recorded else None


def _read_partitions(
    store: Store, matches: dict[tuple[Task, str], Job]
) -> Iterator[tuple[tuple[Task, str], formats.ResultPartition]]:
    """Yield each key of ``matches`` whose job has a partition in ``store``, with that partition."""
    experiments = {job.experiment.name: job.experiment for job in matches.values()}
    data = {name: store.read_current_data(experiment) for name, experiment in experiments.items()}
    for key, (experiment, task, (name,)) in matches.items():
        if partition := data[experiment.name].get_partition(experiment, task, name):
            yield key, partition


def load_matching_recorded_runs(runs: pd.DataFrame, label_mechanism: str) -> pd.DataFrame:
    """Load the matching runs of each recorded experiment that covers all problems of ``runs``.

    Two runs match if they have the same ``label_mechanism``, key and number of test positives,
    which distinguishes the two protocols. A method name that is also in ``runs`` gets the
    suffix "(recorded)".
    """
    key = ["corpus", "topic", "fraction", "seed", "positives"]
    problems = runs.assign(positives=runs["tp"] + runs["fn"])[key].drop_duplicates()
    store, frames = Store(get_recorded_directory()), [runs.iloc[:0]]
    experiments = [
        experiment
        for experiment in map(get_experiment, BASELINE_EXPERIMENTS.get(label_mechanism, ()))
        if runs["corpus"].isin(experiment.corpora).any()
    ]
    for experiment in experiments:
        recorded = formats.parse_runs(store.read_current_data(experiment).get_rows())
        matches = recorded.assign(positives=recorded["tp"] + recorded["fn"]).merge(problems)
        if len(matches[key].drop_duplicates()) == len(problems):
            frames.append(matches.drop(columns="positives"))
    if experiments and len(frames) == 1:
        warnings.warn(
            f"No recorded experiment covers all problems in runs, with fractions "
            f"{runs['fraction'].unique().tolist()} and seeds {runs['seed'].unique().tolist()}, so "
            "no recorded method is shown. The recorded runs have fractions "
            f"{list(experiments[0].fractions)} and seeds 0 to {experiments[0].recorded_seeds - 1}.",
            stacklevel=3,
        )
    new_names = {name: f"{name} (recorded)" for name in set(runs["method"])}
    return pd.concat(frames, ignore_index=True).replace({"method": new_names})


def _check_methods(methods: Any, feature_type: str) -> None:
    if not isinstance(methods, Mapping) or not methods:
        raise ValueError(
            "methods must be a non-empty mapping of names to classifiers, such as "
            f'{{"custom": MyClassifier()}}; got {methods!r}.'
        )
    for name, method in methods.items():
        if not (isinstance(name, str) and name):
            raise ValueError(f"The keys of methods must be non-empty strings; got {name!r}.")
        if isinstance(method, type):
            raise ValueError(
                f"methods[{name!r}] must be an instance, such as {method.__name__}(); "
                f"got the class {method.__name__}."
            )
        if not (hasattr(method, "fit") and hasattr(method, "predict")):
            raise ValueError(f"methods[{name!r}] must implement fit and predict; got {method!r}.")
        first_step = _get_first_step(method)
        if isinstance(first_step, TEXT_VECTORIZERS) and feature_type != "text":
            raise ValueError(
                f"methods[{name!r}] starts with {type(first_step).__name__}, so features must be "
                f'"text"; got {feature_type}.'
            )


def _get_first_step(method: Any) -> Any:
    """Return the estimator that receives ``X``, inside any pipelines and searches."""
    if isinstance(method, Pipeline):
        return _get_first_step(method.steps[0][1])
    return _get_first_step(method.estimator) if hasattr(method, "refit") else method


def _validate_corpus_names(corpus: Any) -> tuple[str, ...]:
    if isinstance(corpus, pd.DataFrame):
        raise ValueError(
            "corpus must be a name or a Corpus; got a DataFrame. "
            "Convert it with Corpus.from_frame(frame, text, topic)."
        )
    if isinstance(corpus, Corpus):
        if not corpus.topics:
            raise ValueError(f"corpus must have at least one topic; {corpus.name!r} has none.")
        if corpus.labelled is not None:
            raise ValueError(
                "corpus.labelled must be None, since compare selects the labelled positives; got "
                f"a mask of {corpus.labelled.sum():,}. To sample from such a mask, pass "
                "label_mechanism=lambda texts, y: mask[texts.index]."
            )
        return (corpus.name,)
    names = list(corpus) if isinstance(corpus, list | tuple) and corpus else [corpus]
    for name in names:
        check_choice("corpus", name, CORPUS_SPECS)
    return tuple(dict.fromkeys(names))


def _validate_fractions(fractions: Any) -> tuple[float, ...]:
    values = np.ravel(list(fractions) if isinstance(fractions, Iterable) else fractions)
    if not (values.size and values.dtype.kind in "fi" and ((values > 0) & (values <= 1)).all()):
        raise ValueError(f"fractions must be numbers in (0, 1]; got {fractions!r}.")
    # A fraction is part of the seed key, so 0.1 + 0.2 is rounded to sample the labels of 0.3.
    return tuple(np.unique(values.astype(float).round(6)).tolist())


def _validate_seeds(seeds: Any) -> list[int]:
    if isinstance(seeds, Integral):
        values: list[Any] = list(range(int(seeds)))
    else:
        values = list(seeds) if isinstance(seeds, Iterable) else []
    if not values or not all(isinstance(seed, Integral) and int(seed) >= 0 for seed in values):
        raise ValueError(
            f"seeds must be an integer >= 1 or a sequence of integers >= 0; got {seeds!r}."
        )
    return sorted({int(seed) for seed in values})
