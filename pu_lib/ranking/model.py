"""The model that `find` fits, and its JSON file format."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pu_lib.core.atomic import write_atomically
from pu_lib.core.hyperplane import Hyperplane
from pu_lib.core.top_k import find_top_k_columns
from pu_lib.methods.feature_scaling import apply_sublinear_tf
from pu_lib.preprocessing.json_fields import read_array, read_field
from pu_lib.preprocessing.preprocessor import TextPreprocessor
from pu_lib.ranking.inputs import validate_texts
from pu_lib.weighting import Weighting

FORMAT = "pu-lib model"
FORMAT_VERSION = 1
_N_TOP_WORDS = 5
_CURVE_TOLERANCE = 1e-9  # rounding error of the probabilities, which are weighted sums


@dataclass(frozen=True, eq=False)
class Model:
    """A model fitted by :func:`~pu_lib.find`, for scoring new documents.

    :func:`~pu_lib.load_model` reads one from a file.

    Parameters
    ----------
    treatment : TextPreprocessor
        The fitted preprocessor, which converts texts to word counts.
    weighting : Weighting
        The term weighting, which converts word counts to vectors.
    hyperplane : Hyperplane
        The linear classifier, which converts vectors to scores.
    threshold : float
        The score above which a document is predicted positive.
    empty_score : float
        The score assigned to a document without words.
    curve : ndarray of shape (2, n_points), or None
        The calibration curve: scores in row 0 and probabilities in row 1. None if there were too
        few answers to calibrate.
    """

    treatment: TextPreprocessor
    weighting: Weighting
    hyperplane: Hyperplane
    threshold: float
    empty_score: float
    curve: NDArray[np.float64] | None

    def rank(self, documents: Iterable[str | None]) -> pd.DataFrame:
        """Score ``documents``, and sort them by descending score.

        Parameters
        ----------
        documents : iterable of str
            The texts to rank. None and NaN count as empty documents.

        Returns
        -------
        DataFrame
            One row per document, labelled with its index in ``documents``. The columns are those of
            :func:`~pu_lib.find` except ``ask``. ``note`` is "empty" for a document with no word of
            nonzero weight. ``probability`` is valid for documents from the same distribution
            as the unlabeled training set.
        """
        counts = self.treatment.transform(validate_texts(documents, "documents"))
        vectors = self.weighting.vectors(apply_sublinear_tf(counts))
        columns = self.compute_columns(self.hyperplane.scores(vectors), np.diff(counts.indptr) == 0)
        is_empty = counts @ self.weighting.word_weights == 0  # `save` omits words of zero weight
        columns["positive"] &= ~is_empty
        columns["words"] = self.find_top_words(vectors)
        columns["note"] = np.where(is_empty, "empty", "")
        ranking = pd.DataFrame(columns).rename_axis("position")
        return ranking.iloc[np.lexsort([is_empty, -columns["score"]])]

    def compute_columns(
        self, scores: NDArray[np.float64], is_empty: NDArray[np.bool_]
    ) -> dict[str, NDArray]:
        """Return the columns ``score``, ``probability`` (if calibrated) and ``positive``."""
        columns = {"score": np.where(is_empty, self.empty_score, scores)}
        if self.curve is not None:
            columns["probability"] = np.interp(columns["score"], *self.curve)
        columns["positive"] = ~is_empty & (scores > self.threshold)
        return columns

    def find_top_words(self, vectors: sparse.csr_array) -> NDArray[np.object_]:
        """Return one string per row of ``vectors``: the words that contribute most to its score."""
        columns = find_top_k_columns(vectors, self.hyperplane.coef, _N_TOP_WORDS)
        vocabulary = np.fromiter(chain(self.treatment.words_, [""]), object)  # "" for column -1
        # Strings, because one list per row causes garbage collection overhead on large inputs.
        rows = zip(*vocabulary[columns.T], strict=True)
        return np.fromiter(map(str.rstrip, map(" ".join, rows)), object, len(columns))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to ``path`` as JSON, atomically.

        The file contains the words of nonzero weight, and the recurring phrases that are removed
        from a text. Both come from the training texts, and may be confidential.

        Parameters
        ----------
        path : str or path-like
            The output file. An existing file is replaced.
        """
        # A word with a zero coefficient is retained, since its weight affects the norm.
        columns = np.flatnonzero(self.weighting.word_weights)
        data = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "threshold": self.threshold,
            "empty_score": self.empty_score,
            "curve": None if self.curve is None else self.curve.tolist(),
            "intercept": float(self.hyperplane.intercept),
            "coef": self.hyperplane.coef[columns].tolist(),
            "word_weights": self.weighting.word_weights[columns].tolist(),
            "treatment": self.treatment.select_columns(columns).to_dict(),
        }
        with write_atomically(path) as file:
            file.write(json.dumps(data, allow_nan=False).encode())


def load_model(path: str | os.PathLike[str]) -> Model:
    """Load a model from the JSON file at ``path``. Loading executes no code from the file.

    Parameters
    ----------
    path : str or path-like
        A file written by ``find(..., save_model=path)``.

    Returns
    -------
    Model
        The model, whose ``rank`` method scores new documents.

    Raises
    ------
    ValueError
        If the file is not a model, is corrupted, or has an unsupported format version.
    """
    try:
        data = json.loads(Path(path).read_bytes())
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f"{path} is not a model file saved by find, or it is truncated.")
    if type(data.get("version")) is not int or data["version"] != FORMAT_VERSION:
        raise ValueError(
            f"{path} must have model format version {FORMAT_VERSION}; got "
            f"{data.get('version')!r:.20}. Run find again to save a new model."
        )
    try:
        preprocessor = TextPreprocessor.from_dict(read_field(data, "treatment", dict))
        word_shape = (len(preprocessor.words_),)
        return Model(
            preprocessor,
            Weighting(read_array(data, "word_weights", word_shape, low=0)),
            Hyperplane(read_array(data, "coef", word_shape), float(read_array(data, "intercept"))),
            threshold=float(read_array(data, "threshold")),
            empty_score=float(read_array(data, "empty_score")),
            curve=_read_curve(data),
        )
    except ValueError as error:
        raise ValueError(f"The model file {path} is corrupted: {error}.") from error


def _read_curve(data: dict[str, Any]) -> NDArray[np.float64] | None:
    """Return ``data["curve"]``, which must be None or a monotone map to probabilities."""
    rows = read_field(data, "curve", list, type(None))
    if rows is None:
        return None
    n_points = len(rows[0]) if rows and isinstance(rows[0], list) else 0
    curve = read_array(data, "curve", (2, max(n_points, 1)))
    if (np.diff(curve) < [[0], [-_CURVE_TOLERANCE]]).any():
        raise ValueError("curve must have non-decreasing scores and probabilities")
    low, high = curve[1].min(), curve[1].max()
    if low < 0 or high > 1 + _CURVE_TOLERANCE:
        raise ValueError(f"curve must have probabilities in [0, 1]; got [{low:g}, {high:g}]")
    return curve
