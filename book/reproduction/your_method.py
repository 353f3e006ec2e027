# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Test your own method
#
# You have an idea for learning from positive and unlabeled text. Is it better than the published
# methods? One call runs it under either paper's protocol, and a second makes the table for your
# paper.
#
# ## An estimator in ten lines
#
# Any scikit-learn classifier or pipeline will do. `fit` gets 1 for a labelled positive and 0 for an
# unlabeled row. `predict` returns 1 or 0. For the ranking metrics, add `decision_function` or
# `predict_proba`.
#
# Here is an idea to try. Fit a logistic regression of $P$ against $U$, and set its threshold so
# that 70% of the labelled positives are classified as positive when they are held out.

# %%
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline


class RecallThreshold(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.model_ = LogisticRegression(class_weight="balanced").fit(X, y)
        held_out_scores = cross_val_predict(self.model_, X, y, cv=3, method="decision_function")
        self.threshold_ = np.quantile(held_out_scores[y == 1], 0.3)
        return self

    def decision_function(self, X):
        return self.model_.decision_function(X) - self.threshold_

    def predict(self, X):
        return (self.decision_function(X) > 0).astype(int)


# %% [markdown]
# ## Run it
#
# {func}`~pu_lib.compare` fits each method on every topic, at each label frequency and seed. We
# use the SciPy docstrings, which need no download, with two published methods as baselines.
# With `features="text"`, our pipeline receives strings. The library's estimators count the words
# themselves. `TfidfVectorizer` ignores the labels, so `compare` fits it once for each seed. Every
# later step is fitted again for each topic and label frequency.

# %%
from pu_lib import SEM, RocSVM, compare, report

vectorizer = TfidfVectorizer(sublinear_tf=True, stop_words="english")
methods = {
    "Proposed": make_pipeline(vectorizer, RecallThreshold()),
    "S-EM": SEM(),
    "Roc-SVM": RocSVM(),
}
runs = compare(methods, "scipy", features="text", fractions=[0.3, 0.7], seeds=2, jobs=1)

# %% tags=["remove-input"]
from pu_lib.plots import note, table

example_runs = runs.query("topic == 'signal' and fraction == 0.3 and seed == 0")
table(
    example_runs[["method", "tp", "fp", "fn", "f1", "roc_auc", "average_precision", "fit_seconds"]],
    index=False,
    digits=3,
    caption="The runs of three methods on the topic `signal`, at γ = 0.3 and seed 0.",
)
note(row_count=len(runs))

# %% [markdown]
# These are three of the {{ row_count }} rows, one for each run. Nothing is stored, so after you
# edit your method the next call gives its new results.
#
# ## Read the result
#
# {func}`~pu_lib.report` gives the means, their curves, and the paired differences.

# %%
f1_report = report(runs)
f1_report

# %% tags=["remove-cell"]
intervals = f1_report.intervals.loc["Proposed"]
note(max_interval_width=(intervals["high"] - intervals["low"]).max())

# %% [markdown]
# Read the last table before you believe the first. It pairs two methods topic by topic, on the same
# documents and labels. With many comparisons, some p-value is small by chance. `p_holm` corrects
# for their number, so report a difference as significant only if that is below 0.05.
# Ten topics are few: the wider of our method's two intervals spans {{ max_interval_width }} in F1
# score.
#
# ## The table for your paper
#
# The F1 score depends on the threshold as well as the ranking. For the ranking alone, choose
# `"average_precision"` or `"roc_auc"`. The LaTeX needs only `\usepackage{booktabs}`.

# %%
print(report(runs, metric="average_precision").to_latex())

# %% [markdown]
# Each entry is a mean ± its standard deviation over the seeds, and the best of a column is bold.
#
# ## On the papers' corpora
#
# Name Reuters or Newsgroups, and the splits and labels are those of the recorded runs. You then run
# only your own method, and `report` adds every recorded one. Those use word counts, so a gain may
# come from your features as well as your method.
#
# ```python
# proposed = {"Proposed": methods["Proposed"]}
# report(compare(proposed, "reuters", features="text", fractions=[0.1, 0.3], seeds=3))
# ```
#
# - `features` is `"counts"` by default, a SciPy `csr_array`. It can also be an array with a row for
#   each document, such as {doc}`embeddings </book/later/pretrained>`. Then give the library's
#   estimators `features="vectors"`.
# - `label_mechanism` selects {doc}`biased labels </book/later/biased_labels>`: `"sar-easy"`,
#   `"sar-hard"` or `"sar-keyword"`. It can also return your own propensities:
#   `lambda texts, y: texts.str.len()` prefers long documents.
# - `protocol="liu2011"` follows the second paper.
# - `scheduler` names {doc}`a Dask cluster </book/reference/store>` to use in place of your cores.
#
# The first call downloads {doc}`the corpus </book/reference/data>`. If you try many variants, do so
# on other seeds, such as `seeds=[10, 11]`, and keep seeds 0 to 4 for the one that you report. Even
# then the documents are the same, so try another corpus too.
#
# ## On your own corpus
#
# You need a table with a text and a true topic for each document. The protocol hides the labels.
#
# ```python
# import pandas as pd
# from pu_lib.datasets import Corpus
#
# corpus = Corpus.from_frame(pd.read_csv("tickets.csv"), text="body", topic="queue")
# report(compare(methods, corpus, features="text", seeds=3))
# ```
#
# No runs are recorded for your corpus, so put the baselines in `methods`, as we did above. To keep
# a method's runs with this book's, follow {doc}`the recipe </book/reference/contributing>`.
