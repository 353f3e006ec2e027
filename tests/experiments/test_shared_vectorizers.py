import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import (
    CountVectorizer,
    HashingVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from pu_lib import Rocchio, compare
from pu_lib.experiments.split_options import make_split
from pu_lib.text import WordCounter


class PositiveVocabulary(CountVectorizer):
    def fit_transform(self, X, y):
        super().fit_transform([text for text, label in zip(X, y, strict=True) if label])
        return self.transform(X)


class InvertedClassifier(LogisticRegression):
    def predict(self, X):
        return 1 - super().predict(X)


def compare_on_text(method, corpus):
    return compare({"method": method}, corpus, features="text", fractions=[0.5, 0.9], jobs=1)


@pytest.mark.parametrize(
    "method",
    [
        make_pipeline(TfidfVectorizer(), RidgeClassifier(class_weight="balanced")),
        make_pipeline(TfidfVectorizer(), "passthrough", InvertedClassifier()),
        make_pipeline(HashingVectorizer(n_features=64), TfidfTransformer(), LogisticRegression()),
        make_pipeline(WordCounter(), Rocchio()),
        make_pipeline(
            CountVectorizer(), SelectKBest(chi2, k=9), TfidfTransformer(), LogisticRegression()
        ),
        make_pipeline(PositiveVocabulary(), LogisticRegression()),
        GridSearchCV(make_pipeline(CountVectorizer(), LogisticRegression()), {}, cv=2),
    ],
)
def test_compare_with_text_matches_separate_fits(custom_corpus, method):
    split = make_split("liu2003", "scar", "text", custom_corpus, 0)
    train, test = split.features
    for row in compare_on_text(method, custom_corpus).itertuples():
        problem = split.problem(row.topic, row.fraction, 0)
        model = clone(method).fit(train, problem.labelled.astype(int))
        _, fp, fn, tp = confusion_matrix(problem.test_truth, model.predict(test)).ravel()
        assert (row.tp, row.fp, row.fn) == (tp, fp, fn)
        expected_auc = roc_auc_score(problem.test_truth, model.decision_function(test))
        assert row.roc_auc == pytest.approx(expected_auc)


def test_compare_fits_vectorizer_once_on_training_texts(custom_corpus, monkeypatch):
    fitted_texts, fit_transform = [], CountVectorizer.fit_transform

    def record_fit_transform(self, X, y=None):
        fitted_texts.append(X)
        return fit_transform(self, X, y)

    monkeypatch.setattr(CountVectorizer, "fit_transform", record_fit_transform)
    vectorizer = CountVectorizer()
    compare_on_text(make_pipeline(vectorizer, MultinomialNB()), custom_corpus)
    assert fitted_texts == [make_split("liu2003", "scar", "text", custom_corpus, 0).features[0]]
    assert not hasattr(vectorizer, "vocabulary_")


def test_compare_includes_vectorizer_in_fit_seconds(custom_corpus, monkeypatch):
    monkeypatch.setattr(
        "pu_lib.experiments.shared_vectorizers.time_call", lambda call, X: (call(X), 1e6)
    )
    runs = compare_on_text(make_pipeline(CountVectorizer(), MultinomialNB()), custom_corpus)
    assert set(runs.fit_seconds) == {1e6}


def test_compare_names_method_on_vectorizer_error(custom_corpus):
    method = make_pipeline(CountVectorizer(min_df=10**6), MultinomialNB())
    with pytest.raises(ValueError, match="vectorizer of method 'method'"):
        compare_on_text(method, custom_corpus)
