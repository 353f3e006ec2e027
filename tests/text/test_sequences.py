import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pu_lib import WordCounter
from pu_lib.core import parallel
from pu_lib.text.sequences import WordSequences

FRAGMENTS = ["the", "Wheat", "blé", "p53", "小麦价格", "of", " ", " ", ". ", "\n", ","]
TEXTS = st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=15).map("".join), max_size=6)


def assert_counts_match(documents, texts):
    counter = WordCounter().fit([*texts, "barley"])
    expected = counter.transform(texts).toarray()
    words = counter.get_feature_names_out()
    actual = documents.counts.toarray()[:, documents.get_word_indices(words)]
    assert np.array_equal(actual[:, words != "barley"], expected[:, words != "barley"])
    assert np.array_equal(documents.lengths, expected.sum(axis=1))


@given(TEXTS)
def test_word_sequences_counts_match_word_counter(texts):
    assert_counts_match(WordSequences.from_texts(texts), texts)


@given(TEXTS, st.integers(0, 100))
def test_word_sequences_counts_track_removal_and_reordering(texts, seed):
    documents, rng = WordSequences.from_texts(texts), np.random.default_rng(seed)
    documents = documents.remove_tokens(rng.random(len(documents.tokens)) < 0.4)
    documents = documents.select_rows(rng.permutation(len(texts)))
    assert_counts_match(documents, [documents.get_text(row) for row in range(len(texts))])


def test_word_sequences_marks_clause_starts():
    documents = WordSequences.from_texts(["one, two. three [four] five\nsix", "", "seven"])
    assert documents.is_clause_start.tolist() == [True, False, True, True, True, True, True]


def test_truncate_documents_skips_stop_words():
    documents = WordSequences.from_texts(["the price of wheat and barley", "oats"])
    documents = documents.truncate_documents(np.array([2, 5]))
    assert [documents.get_text(0), documents.get_text(1)] == ["the price of wheat", "oats"]


def test_from_texts_is_independent_of_shards(monkeypatch):
    monkeypatch.setattr(parallel, "BATCH_ENTRIES", 1)
    texts = [
        "The wheat. Barley",
        "",
        "中文字: rye",
        "wheat and internationalization",
        "Blé; rye",
        "",
    ]
    expected = WordSequences.from_texts(texts)
    with parallel.limit_threads(4):
        assert len(parallel.make_thread_shards(np.cumsum([0, *map(len, texts)]))) > 2
        actual = WordSequences.from_texts(texts)
    for name in ("vocabulary", "is_content", "tokens", "is_clause_start", "bounds"):
        np.testing.assert_array_equal(getattr(actual, name), getattr(expected, name), strict=True)


def test_from_texts_marks_clause_starts_in_unspaced_script():
    documents = WordSequences.from_texts(["a, b. 中文字。中 c", "d"])
    assert documents.get_text(0) == "a b 中文 文字 中 c"
    assert documents.is_clause_start.tolist() == [1, 0, 1, 0, 1, 0, 1]
