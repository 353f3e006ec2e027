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
# # The experimental protocol
#
# This part recomputes every table and figure of {cite:t}`liu2003` and {cite:t}`liu2011` from the
# raw corpora, and then tests {doc}`their claims <claims>`.
#
# To evaluate a PU method we need the true labels, and a real PU problem has none. So both papers
# start from fully labelled corpora, and hide most of the labels. This page does that once, in code.

# %% tags=["parameters"]
seed = 0
gamma = 0.3  # the label frequency

# %%
import numpy as np
import pandas as pd

from pu_lib import Rocchio, WordCounter, compare
from pu_lib.datasets import load_scipy
from pu_lib.experiments.protocol import seed_of
from pu_lib.plots import note, table
from pu_lib.selection import sample

# %% [markdown]
# (liu2003-protocol)=
# (liu2011-protocol)=
# ## From a corpus to a PU problem
#
# ```{prf:algorithm} One run
# :nonumber:
#
# 1. Set the test documents aside. Build the vocabulary and the idf from the others alone.
# 2. Call one topic positive, and the other documents negative.
# 3. Label a random fraction of the training positives. They are $P$, and all the rest is $U$.
# 4. Train on $P$ and $U$. Any model selection uses 30% of them, and no hidden label.
# 5. Count the true positives, false positives and false negatives on the test documents.
# ```
#
# We follow the 2003 paper, on the SciPy docstrings. Step 1 comes first, so that not even the test
# set's vocabulary leaks into a model.

# %%
corpus = load_scipy()

rng = np.random.RandomState(seed_of("split 2003", seed))
is_test = sample(np.ones(len(corpus.texts), dtype=bool), 0.3, rng)

counter = WordCounter(stop_words="english")
X_train = counter.fit_transform(corpus.subset(~is_test).texts)
X_test = counter.transform(corpus.subset(is_test).texts)

# %% [markdown]
# `seed_of` turns its arguments into a seed. Each random choice has its own, so a run does not
# depend on which runs came before it, and every method gets the same split and the same $P$.
#
# Steps 2 to 5 are repeated for each topic. The label frequency, γ in 2003 and $k$ in 2011, runs
# from 0.1 to 0.9.

# %%
rows = {}
for topic, is_positive in corpus.topics.items():
    y_train, y_test = is_positive[~is_test], is_positive[is_test]  # step 2

    rng = np.random.RandomState(seed_of("labels", topic, gamma, seed))
    labelled = sample(y_train, gamma, rng)  # step 3

    y_pred = Rocchio().fit(X_train, labelled).predict(X_test)  # step 4

    tp, fp, fn = (y_pred & y_test).sum(), (y_pred & ~y_test).sum(), (~y_pred & y_test).sum()
    hidden_count = (y_train & ~labelled).sum()
    rows[topic] = {"P": labelled.sum(), "hidden": hidden_count, "tp": tp, "fp": fp, "fn": fn}

scores = pd.DataFrame.from_dict(rows, orient="index")
scores["f1"] = scores.eval("2 * tp / (2 * tp + fp + fn)")
table(
    scores,
    caption=f"Rocchio on each SciPy topic at γ = {gamma:g}: the numbers of labelled and hidden "
    "positives, the test counts and the F1 score.",
)
note(gamma=gamma, mean_f1=scores["f1"].mean())

# %% [markdown]
# `fit` receives `labelled`, and never `y_train`. Only the evaluation uses true labels.
#
# The mean of the last column, {{ mean_f1:.3f }}, would be one cell of a table: Rocchio, at
# γ = {{ gamma:g }}. The papers average over the ten largest topics of Reuters, or the twenty
# newsgroups.
#
# {func}`~pu_lib.compare` is this loop, for any number of methods, label frequencies and seeds. It
# gives the same counts.

# %%
runs = compare({"Rocchio": Rocchio()}, "scipy", protocol="liu2003", fractions=gamma, seeds=[seed])

count_columns = ["tp", "fp", "fn"]
actual = runs.set_index("topic").loc[scores.index, count_columns]
assert np.array_equal(actual, scores[count_columns])
print(runs.attrs["provenance"])

# %% [markdown]
# ## Where the papers differ
#
# With `protocol="liu2011"`, steps 1 and 2 change. The test documents are chosen as in the table
# below. And the negatives are the documents of the *other topics*, so a Reuters story in none of
# the ten is left out. In 2003 it is a negative.

# %% tags=["hide-input"]
from pu_lib.experiments.engine.drift import TOLERANCE
from pu_lib.experiments.runner import get_split_sizes, results
from pu_lib.plots.results import CORPUS_NAMES

splits = [
    ("Liu 2003", "two-step", "reuters", "a random 30% of the ModApte stories"),
    ("Liu 2003", "two-step", "newsgroups", "a random 30%"),
    ("Liu 2011", "mlel", "reuters", "ModApte's own"),
    ("Liu 2011", "mlel", "newsgroups-headers", "a random 20% of each group"),
    ("Liu 2011", "mlel", "newsgroups", "a random 20% of each group"),
]
split_sizes = {
    f"{paper}: {CORPUS_NAMES[corpus]}": {"test set": test_set}
    | {
        size_key: f"{get_split_sizes(name)[f'{corpus}/0'][size_key]:,}"
        for size_key in ("train", "test", "words")
    }
    for paper, name, corpus, test_set in splits
}
table(
    pd.DataFrame(split_sizes).T[["train", "test", "words", "test set"]],
    caption="The numbers of training documents, test documents and words in each split, at seed 0.",
)
note(seed_count=results("two-step")["seed"].nunique(), tolerance=TOLERANCE)

# %% [markdown]
# We drop stop words, and do no stemming. Naive Bayes gets counts, and Rocchio and the SVMs get
# {doc}`tf-idf vectors </book/methods/naive_bayes>`.
#
# The papers leave much of this unsaid, and we often took {doc}`the interpretation <readings>` that
# matches their numbers. The agreement is therefore no independent test of those choices. No
# hyperparameter was tuned toward a published score.
#
# (rerun-a-chapter)=
# ## Rerun a chapter
#
# The book includes the recorded counts of every run, so that it builds without a corpus. In the
# project's root, these commands regenerate {ref}`Table 1 of 2003 <liu2003-table-1>` from the
# Reuters stories.
#
# ```console
# $ make setup && source .venv/bin/activate
# $ jupytext --to ipynb book/reproduction/two_step.py
# $ papermill book/reproduction/two_step.ipynb out.ipynb \
#     -p recompute True -p corpora reuters -p seeds 1
# ```
#
# The first run downloads {doc}`the corpus </book/reference/data>`. After that, allow a minute or
# two on two cores. The table is in `out.ipynb`, and in `pu-lib-output/liu2003-table-1.csv` and
# `.tex`. You can also download a chapter, and edit these parameters in its first cells.
#
# | Parameter | Default | Meaning |
# |---|---|---|
# | `recompute` | `False` | `True` fits the methods; `False` reads each run that is recorded |
# | `corpora` | all of the chapter's | one name or a list; not in every chapter |
# | `seeds` | `5` | the number of seeds, starting from 0 |
# | `output_directory` | `pu-lib-output` | for {ref}`the tables and figures <result-files>` |
#
# Table: The papermill parameters of a reproduction chapter.
#
# Read your results in the outputs, since only the book's build fills in the numbers in the prose.
# Each experiment prints how many runs were computed, and how many were read. If `PU_LIB_RESULTS`
# names a directory, the runs are stored there, so that chapters share them and an interrupted one
# resumes.
#
# `make reproduce` recomputes every experiment, and fails if any cell moves by more than
# {{ tolerance }}.
#
# ## How to read the results
#
# Seeds
# : A seed decides the labelled positives, the spies, the validation set and, where it is random,
#   the test set. This build shows {{ seed_count }}. The papers report no variance, so a published
#   value may be one draw.
#
# ± and bands
# : One standard deviation over the seeds, unless a caption says otherwise. One seed has none.
#
# Intervals
# : We subtract two methods' scores on the same problem, and give Student's 95% interval for the
#   mean difference. Over the *seeds*, it says whether a gain would hold again on the same topics.
#   Over the *topics*, our default, it says whether to expect it on others.
