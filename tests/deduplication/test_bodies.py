from itertools import combinations

import numpy as np

from pu_lib.deduplication import bodies
from pu_lib.text.sequences import WordSequences


def test_find_body_bounds_excludes_title_at_start_or_end():
    texts = ["bee mites x y", "x y bee mites", "x bee mites y", "bee", "bee mites x bee mites", "x"]
    titles = WordSequences.from_texts(["Bee mites"] * 5 + ["Unknown"])
    documents = WordSequences.from_texts(texts)
    bounds = bodies.find_body_bounds(documents, titles, np.arange(6))
    actual = [" ".join(bodies.extract_body_words(documents, *row)) for row in bounds]
    assert actual == ["x y", "x y", "x bee mites y", "bee", "x bee mites", "x"]


def test_match_body_pairs_matches_unfiltered_comparison():
    words = [f"word{index}" for index in range(150)]
    notice = ". Copyright " + " ".join(words[100:128])
    texts = [
        " ".join(words[:25]) + notice,
        " ".join(words[:25]) + notice.replace("word", "other"),
        " ".join(words[:40]),
        " ".join(words),
        " ".join(words[60:]),
    ]
    documents = WordSequences.from_texts(texts)
    bounds = np.column_stack([documents.bounds[:-1], documents.bounds[1:]])
    body_words = [bodies.extract_body_words(documents, *row) for row in bounds]
    expected = [bodies.match_bodies(*pair) for pair in combinations(body_words, 2)]
    first, second = np.triu_indices(len(texts), 1)
    assert bodies.match_body_pairs(documents, bounds[first], bounds[second]).tolist() == expected
    assert set(expected) == {False, True}
