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
# # Text preprocessing
#
# Your examples and your collection seldom come from the same source. Say that each example ends
# with a publisher's copyright line. A PU classifier learns whatever separates the two sets, and
# that line separates them perfectly. It then finds no positives in the collection. {doc}`SCAR
# </book/methods/problem>` has failed.
#
# ## A spurious feature
#
# We take a fifth of SciPy's docstrings on linear algebra as examples, and add a footer to each.
# First the classifier gets the raw word counts.

# %%
import warnings

import numpy as np

from pu_lib import PUClassifier, WordCounter, find
from pu_lib.datasets import load_scipy

corpus = load_scipy()
positive_indices = np.flatnonzero(corpus.topics["linalg"])[::5]
footer = "\n© 2024 Example Press. All rights reserved."
positives = [corpus.texts[index] + footer for index in positive_indices]
unlabeled = [text for index, text in enumerate(corpus.texts) if index not in positive_indices]

counts = WordCounter().fit_transform(positives + unlabeled)
labelled = np.arange(counts.shape[0]) < len(positives)
with warnings.catch_warnings(record=True) as caught_warnings:
    y_pred = PUClassifier().fit(counts, labelled).training_positive_[~labelled]
for warning in caught_warnings:
    print("Warning:", warning.message)
print("Shortlisted:", y_pred.sum())

# %% [markdown]
# {func}`~pu_lib.find` preprocesses the texts for the same classifier, and reports each change.

# %%
ranking = find(positives, unlabeled)
print(*ranking.attrs["remarks"], sep="\n")
print("Shortlisted:", ranking["positive"].sum())

# %% tags=["remove-input"]
from pu_lib.experiments.runner import provenance, results
from pu_lib.experiments.studies.perturbations import PERTURBATIONS, TITLE_WORDS
from pu_lib.experiments.studies.preprocessing_robustness import (
    FIND,
    NO_PREPROCESSING,
    UNLABELED_COUNT,
)
from pu_lib.plots import NEGATIVE, REPRODUCED, note, show, subplots

y_true = np.delete(corpus.topics["linalg"], positive_indices)
true_positive_count = y_true[ranking.index[ranking["positive"]]].sum()
assert true_positive_count > y_true.sum() / 2 > 2 * y_true[y_pred].sum()
note(
    find_true_positives=true_positive_count,
    n_hidden=y_true.sum(),
    raw_true_positives=y_true[y_pred].sum(),
)

# %% [markdown]
# Of the {{ n_hidden }} hidden positives, the first shortlist has {{ raw_true_positives }} and the
# second {{ find_true_positives }}. The collection also lost text, since SciPy repeats paragraphs.
#
# ## The preprocessing steps
#
# These steps change only the classifier's input: the output has every row, with its own text. The
# order of the rows does not matter. A saved model applies them to new documents.
#
# **Markup** is removed: HTML and XML tags, BBCode, LaTeX commands and Markdown link targets.
# Entities are decoded.
#
# **Placeholders** such as "[No abstract available]" are removed. A few English ones are built in.
# Others are recognised as short, repeated texts that have no topic words, or that end several
# nearly empty records. A row with nothing left is noted `empty`.
#
# **Duplicates** count once. Two rows are one document if
#
# - they have the same words, or the same DOI;
# - they have the same title, of three or more content words, no conflicting DOIs, and bodies that
#   differ only by spelling, a few insertions, truncation or a copyright line;
# - they differ only by a prefix, a suffix, boilerplate or labels such as "Results:"; or
# - one is the title or the opening of the other, and of no third.
#
# A duplicate of an example is noted `known`, and any other `duplicate`. The fullest text is used.
# High similarity is not enough, since a row wrongly noted `known` would never be read. Such
# near-duplicates stay separate, and {doc}`the classifier <pu_classifier>` trains on one per group.
#
# **Boilerplate** is removed: footers, headers and signatures in 10% of the examples or 2% of the
# collection, even with a changing date. But "graft versus host disease" may be in every example
# too. So we remove all recurring phrases, and rank the collection by similarity to the examples.
# Documents with a topical phrase gather at the top, and those with a footer do not. A similar test
# removes single words that mark one set, such as a word processor's control codes.
#
# **Lengths** are matched, since a long text has common words that a title lacks.
#
# - If the collection is longer, words beyond the median example's length get less weight.
# - If the examples are longer, each is truncated to the collection's length at the same quantile.
# - Titles among long examples are merged into those, if the collection has few titles.
#
# Lengths are left alone if the most similar documents are as long as the examples, because length
# then belongs to the topic.
#
# ## Evaluation

# %% tags=["remove-input"]
runs = results("messy-piles")
topic_f1 = runs.pivot_table("f1", ["trouble", "topic"], "method")
mean_f1 = topic_f1.groupby("trouble").mean()
controls = [perturbation.control for perturbation in PERTURBATIONS.values()]
perturbed_f1 = mean_f1.loc[list(PERTURBATIONS)].assign(
    control=mean_f1.loc[controls, FIND].to_numpy()
)
mean_loss = perturbed_f1["control"] - perturbed_f1[FIND]
unperturbed_f1 = mean_f1.loc["No trouble"]
assert mean_loss.max() < 0.05 and unperturbed_f1[FIND] > unperturbed_f1[NO_PREPROCESSING] - 0.02
find_f1 = topic_f1[FIND].unstack()
topic_losses = find_f1.loc[controls].to_numpy() - find_f1.loc[list(PERTURBATIONS)].to_numpy()
assert (perturbed_f1[NO_PREPROCESSING] < 0.1).sum() >= 3
assert mean_f1.loc["A pile of titles", FIND] < unperturbed_f1[FIND] - 0.2
note(
    n_topics=runs["topic"].nunique(),
    n_unlabeled=UNLABELED_COUNT,
    title_words=TITLE_WORDS,
    max_f1_loss=mean_loss.max(),
    max_topic_loss=topic_losses.max(),
    unperturbed_f1=unperturbed_f1[FIND],
    unperturbed_raw_f1=unperturbed_f1[NO_PREPROCESSING],
    titles_f1=mean_f1.loc["A pile of titles", FIND],
    source=provenance("messy-piles"),
)

# %% [markdown]
# We perturb {{ n_topics }} problems from Reuters, Newsgroups, SciPy and a systematic review, each
# with 5 to 100 examples and {{ n_unlabeled }} unlabeled documents. A "title" is a text's first
# {{ title_words }} words. The rules were tuned on other topics, footers and markup. {{ source }}

# %% tags=["hide-input"]
figure, ax = subplots(height=4.6)
y_coordinates = np.arange(len(perturbed_f1))
raw_f1 = perturbed_f1[NO_PREPROCESSING]
ax.hlines(y_coordinates, raw_f1, perturbed_f1[FIND], color=NEGATIVE, linewidth=1, zorder=1)
ax.scatter(raw_f1, y_coordinates, color=NEGATIVE, marker="s", label="Raw counts", clip_on=False)
ax.scatter(perturbed_f1[FIND], y_coordinates, color=REPRODUCED, label=FIND)
ax.scatter(
    perturbed_f1["control"], y_coordinates, color="black", marker="|", s=200, label="Control"
)
labels = perturbed_f1.index.str.replace("pile", "collection").str.replace("copies", "duplicates")
labels = labels.str.replace("Stray", "Control")
ax.set(yticks=y_coordinates, yticklabels=labels, xlim=(0, 1), xlabel="mean F1 score")
ax.invert_yaxis()
figure.legend(loc="outside upper center", ncols=3)
show(
    figure,
    alt="Under every perturbation, find scores about as well as the control, or better. With raw "
    "counts, a footer, HTML, control codes and a collection of titles give F1 scores near zero.",
    caption="F1 score on the collection under each perturbation, with preprocessing (`find`) and "
    "without. The control is `find` on clean text; for the last four, with both sets shortened "
    "equally.",
)

# %% [markdown]
# Without preprocessing, several perturbations bring the F1 score near zero. With it, the mean loss
# against the control is at most {{ max_f1_loss:.3f }}, though one topic loses {{ max_topic_loss }}.
# On clean text `find` scores {{ unperturbed_f1 }}, and raw counts {{ unperturbed_raw_f1 }}.

# %% [markdown]
# ## Limitations
#
# - **Missing text stays missing.** A collection of titles scores {{ titles_f1 }}, not
#   {{ unperturbed_f1 }}. Export the abstracts if you can.
# - **A footer that correlates with the topic stays.** If most positives come from one journal,
#   those from other journals rank lower.
# - **A topical phrase can be taken for boilerplate** if almost no unlabeled document has it. The
#   summary quotes the text that was removed most often.
# - **Selection bias remains.** If all examples are recent, or from one subtopic, `find` looks for
#   more of those, until {ref}`your answers reveal the bias <review-selection-bias>`.
