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
# # Lab: reproduce one cell of Table 1
#
# Table 1 of {cite:t}`liu2003` has 153 numbers. Can you replicate one of them from the raw news
# stories? We take the method Roc-SVM, with 30% of the positives labelled. Behind that one number
# are ten classifiers, and several decisions that the paper does not mention.
#
# ```{admonition} Goals
# :class: tip
# - Turn a labelled corpus into PU problems without leaking the true labels.
# - Say whether a macro-averaged F1 score agrees with a published one.
#
# This builds on {doc}`/book/methods/rocchio` and {doc}`/book/methods/iterated_svm`. Allow 30
# minutes to work through it, and an hour for the tasks at the end.
# ```
#
# {doc}`Run this page as a notebook <start>`. It fetches {doc}`Reuters-21578 </book/reference/data>`
# once (8 MB), and then takes a few seconds.

# %% tags=["parameters"]
seed = 0
gamma = 0.3  # the label frequency, which is the table's row: 0.1, 0.2, ..., 0.9
step1, step2 = "Rocchio", "SVM-IS"  # its column
compute = True  # True downloads Reuters; False uses the SciPy corpus

# %% tags=["hide-input"]
import warnings

import numpy as np
import pandas as pd
from IPython.display import Markdown, display

from pu_lib import DegenerateFitWarning, NoReliableNegativesError, TwoStepClassifier, WordCounter
from pu_lib.datasets import load_reuters, load_scipy
from pu_lib.experiments.papers.published import load_published_table
from pu_lib.experiments.protocol import seed_of
from pu_lib.experiments.runner import results
from pu_lib.metrics import confusion
from pu_lib.plots import NEGATIVE, PUBLISHED, REPRODUCED, show, subplots, table
from pu_lib.selection import sample

warnings.simplefilter("ignore", DegenerateFitWarning)  # some methods predict no positives

if compute:
    notice = "**This run computes the cell from the Reuters corpus.**"
else:
    notice = (
        "**This run did not open Reuters.** Parts 1 to 6 use the SciPy corpus, which also "
        "has ten topics. Part 7 reads the Reuters scores from the book's recorded runs."
    )
display(Markdown(notice))

# %% [markdown]
# ## 1. Load
#
# The paper uses the ten largest topics, and speaks of all 21,578 stories. The loader's default is
# the standard subset ModApte, which {doc}`we chose </book/reproduction/readings>` *because* it
# matches the published numbers better.

# %%
corpus = load_reuters() if compute else load_scipy()

print(corpus)
print("Documents in each topic:", *(mask.sum() for mask in corpus.topics.values()))

# %% [markdown]
# ## 2. Split
#
# A random 30% of the documents become the test set. Nothing that we fit may see them. `seed_of`
# turns a description of a draw into its seed, so we get the same split as the book's own runs.

# %%
texts = np.array(corpus.texts, dtype=object)
rng = np.random.RandomState(seed_of("split 2003", seed))
is_test = sample(np.ones(len(texts), dtype=bool), 0.3, rng)

print(f"{(~is_test).sum():,} training and {is_test.sum():,} test documents")

# %% [markdown]
# ## 3. Count
#
# As in the paper, we remove stop words, and neither stem nor select features. The vocabulary comes
# from the training documents alone: `fit_transform` for them, and only `transform` for the test
# set. The estimator will take its idf from the training documents too.

# %%
counter = WordCounter()
X_train = counter.fit_transform(texts[~is_test])
X_test = counter.transform(texts[is_test])

n_train, n_words = X_train.shape
print(f"{n_words:,} words; a document contains {X_train.nnz / n_train:.0f} on average")

# %% [markdown]
# ## 4. Label
#
# Each topic in turn is the positive class (*one-vs-rest*). $P$ is a random fraction $\gamma$ of its
# training documents, so SCAR holds by construction. $U$ is all the other training documents.

# %%
y_true = {topic: mask[~is_test] for topic, mask in corpus.topics.items()}
labelled = {}
for topic, is_positive in y_true.items():
    rng = np.random.RandomState(seed_of("labels", topic, gamma, seed))
    labelled[topic] = sample(is_positive, gamma, rng)

# %% tags=["hide-input"]
set_sizes = {
    topic: (mask.sum(), (y_true[topic] & ~mask).sum(), (~y_true[topic]).sum())
    for topic, mask in labelled.items()
}
table(
    pd.DataFrame.from_dict(set_sizes, "index", columns=["P", "hidden in U", "negatives in U"]),
    caption="The labelled positives, hidden positives and negatives in each topic's training set "
    f"(corpus `{corpus.name}`, γ = {gamma}).",
)

# %% [markdown]
# Look at the smallest $P$. It is all that the method will know of that topic. From here on,
# `y_true` must not reach a classifier.
#
# ## 5. Fit and test
#
# Roc-SVM is Rocchio followed by SVM-IS. `fit` gets the counts and the labels of $P$, and nothing
# else.

# %%
rows = {}
for topic, mask in corpus.topics.items():
    model = TwoStepClassifier(
        step1.lower(), step2.lower(), random_state=seed_of("method", topic, gamma, seed)
    )
    try:
        y_pred = model.fit(X_train, labelled[topic]).predict(X_test)
    except NoReliableNegativesError:  # without reliable negatives, predict all as positive
        y_pred = np.ones(X_test.shape[0], dtype=bool)
    test_metrics = confusion(mask[is_test], y_pred)
    rows[topic] = (*test_metrics, test_metrics.precision, test_metrics.recall, test_metrics.f1)

scores = pd.DataFrame.from_dict(rows, "index", columns=["TP", "FP", "FN", "p", "r", "F1"])
table(
    scores,
    caption=f"Test results of {step1}+{step2} for each topic (corpus `{corpus.name}`, "
    f"γ = {gamma}): true positives, false positives, false negatives, precision, recall and F1.",
)

# %% [markdown]
# Check one row by hand: $F_1 = 2\,\mathrm{TP} / (2\,\mathrm{TP} + \mathrm{FP} + \mathrm{FN})$.
# Then find the worst topic. Does it lack precision, or recall?
#
# ## 6. Average
#
# The table's cell is the *macro* average: the unweighted mean of the ten F1 scores. The *micro*
# average pools the ten topics' counts first.

# %%
macro_f1 = scores.F1.mean()
tp, fp, fn = scores[["TP", "FP", "FN"]].sum()
print(f"On {corpus.name}: macro F1 {macro_f1:.3f}, micro F1 {2 * tp / (2 * tp + fp + fn):.3f}")

# %% [markdown]
# The largest topics dominate the micro average. A few test documents of a small topic can move the
# macro average.
#
# ## 7. Compare
#
# To interpret a difference between two scores, we need their variance between runs. The
# book has recorded this cell for several seeds. Each has its own split and its own $P$.

# %%
cell_query = "corpus == 'reuters' and fraction == @gamma and method == @method"
method = f"{step1}+{step2}"
published_f1 = load_published_table("liu2003-tables-1-2").query(cell_query).f1.item()

runs = results("two-step", corpora="reuters", fractions=gamma)
recorded_f1 = runs.query(cell_query).pivot(index="topic", columns="seed", values="f1")

print(f"Published:        {published_f1:.3f}")
if compute:
    print(f"This run, seed {seed}: {macro_f1:.3f}")
for recorded_seed, f1 in recorded_f1.mean().items():
    print(f"Recorded, seed {recorded_seed}: {f1:.3f}")
if compute and seed in recorded_f1:
    max_difference = (scores.F1 - recorded_f1[seed]).abs().max()
    print(f"Each topic's F1 is within {max_difference:.3f} of the recorded run with this seed.")

# %% tags=["hide-input"]
topics = scores.index if compute else recorded_f1.mean(axis=1).sort_values().index[::-1]
row_labels = [*topics, "mean"]
figure, ax = subplots(height=3.8)
for i, recorded_seed in enumerate(recorded_f1):
    values = [*recorded_f1[recorded_seed][topics], recorded_f1[recorded_seed].mean()]
    ax.plot(
        values, row_labels, "o", color=NEGATIVE, alpha=0.7, label=None if i else "a recorded seed"
    )
if compute:
    ax.plot(
        [*scores.F1, macro_f1], row_labels, "x", color=REPRODUCED, ms=8, mew=2, label="this run"
    )
ax.plot([published_f1], ["mean"], "|", color=PUBLISHED, ms=18, mew=2.5, label="published")
ax.set(xlabel="F1 on the Reuters test documents", ylim=(len(row_labels), -1))
ax.grid(axis="y")
figure.legend(loc="outside upper center", ncols=3)
show(
    figure,
    alt="The F1 score for each Reuters topic and seed, and their mean, beside the published mean.",
    caption=f"Test F1 score of {method} on Reuters at γ = {gamma}, for each topic and seed. "
    "Liu et al. (2003) publish only the mean over the topics.",
)

# %% tags=["remove-cell"]
if (gamma, method) == (0.3, "Rocchio+SVM-IS"):
    assert len(recorded_f1) == 10, f"expected 10 recorded topics; got {len(recorded_f1)}"
    if len(recorded_f1.columns) > 2:
        assert recorded_f1.std(axis=1).max() > 2 * recorded_f1.mean().std()
    if compute and seed in recorded_f1:
        assert abs(macro_f1 - recorded_f1[seed].mean()) < 0.02

# %% [markdown]
# There are two comparisons here.
#
# - **With the recorded run of the same seed.** The documents and labels are the same, so the scores
#   should be too, but for a few documents that lie almost on a boundary. A larger gap is a bug.
#   (The columns with EM are an exception. Their recorded runs let naive Bayes count the test words
#   that training lacks, and `transform` drops those.)
# - **With the published value.** The authors drew another split, and used their own tokeniser, stop
#   list and SVM. They report no standard error. So compare the gap with the spread of the grey dots
#   in the bottom row, and do not expect the third decimal to agree.
#
# Some single topics vary far more than the mean. {doc}`/book/reproduction/two_step` makes this
# comparison for every cell.
#
# ## Your turn
#
# Write down what you expect before each run. Change one thing at a time, and put it back
# afterwards. Hand in the notebook, with a page of answers.
#
# 1. **Measure the variance.** Run five seeds of your own, above the recorded 0 to 4. Report the
#    mean and the standard deviation of the cell. Is the published value a plausible sixth run?
# 2. **Another column.** Set `step2 = "SVM-I"`, and run $\gamma = 0.1$ and $0.9$. Explain the
#    difference from the columns `p` and `r`, and from `model.history_`, which lists the last
#    topic's iterations.
# 3. **Another interpretation.** Load with `load_reuters(subset="all")`, as the paper's text says.
#    How far does the cell move, compared with your standard deviation? Why might it?
# 4. **Label leakage.** Fit on `y_true[topic]` instead of `labelled[topic]`. Could a reader tell
#    from your F1 score alone? What would you publish so that they could?
#
# ```{admonition} What a good answer contains
# :class: dropdown answers
# 1. A verdict that uses the variance. The published value is one run too, so its distance from your
#    mean is measured in standard deviations of *one run*, not in standard errors of your mean. Five
#    runs estimate that deviation only roughly.
# 2. With few labels, the hidden positives join the negatives one iteration after another, until the
#    SVM classifies almost nothing as positive, and recall is near 0. With many labels there are too
#    few hidden positives to outweigh $P$.
# 3. A comparison on the same seeds. The extra stories have mostly no topic at all. They count as
#    negatives whatever they are about, in the test set too, so a right answer may be scored wrong.
# 4. Usually not: the score is high, but not impossibly so. Publish the code, the seeds and each
#    topic's counts, and a fully supervised score beside yours.
# ```
