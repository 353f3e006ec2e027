import numpy as np

from pu_lib.weighting import MAX_CACHED_RESULTS, Documents


def test_tfidf_matches_worked_example():
    documents = Documents([[2, 1, 1, 0], [0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 1, 0]])
    np.testing.assert_allclose(documents.tfidf.word_weights, np.log([4, 2, 1, 1]))
    # 2 log 4 : log 2 = 4 : 1. The last two rows contain only a word with idf 0.
    expected = [[4 / 17**0.5, 1 / 17**0.5, 0, 0], [0, 1, 0, 0], [0] * 4, [0] * 4]
    np.testing.assert_allclose(documents.vectors.toarray(), expected)


def test_tfidf_ignores_unseen_words():
    tfidf = Documents([[1, 0, 0], [0, 1, 0]]).tfidf
    np.testing.assert_allclose(tfidf.vectors([[1, 0, 9]]).toarray(), [[1, 0, 0]])


def test_derived_evicts_least_recently_used_result():
    documents, calls = Documents([[1.0]]), []

    def record_call(counts, argument):
        calls.append(argument)
        return -argument

    for argument in range(1, MAX_CACHED_RESULTS + 1):
        assert documents.derived(record_call, 0) == 0
        assert documents.derived(record_call, argument) == -argument
    documents.derived(record_call, 1)
    assert calls == [*range(MAX_CACHED_RESULTS + 1), 1]


def test_documents_converts_only_low_density_array_to_csr():
    dense, diagonal = np.ones((5, 5), np.float32), np.eye(5)
    assert Documents(dense).rows is dense
    assert Documents(diagonal).rows.nnz == 5
    assert Documents(dense).counts.dtype == np.float64
