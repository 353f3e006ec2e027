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
# # Bagging and propensities
#
# Label a few random documents of $U$ negative, and you will be mostly right. Repeat it, and the
# mistakes average out. But averaging removes only *variance*. People label what they happen to
# notice, and the second half of this chapter is about that *selection bias*.
#
# ```{admonition} Goals
# :class: tip
# - Rank $U$ by bagging, and say where its gain comes from.
# - Tell SCAR from SAR, and predict what a biased $P$ does to recall and to the estimated prior.
# - Estimate propensities, and correct the risk with them.
#
# Builds on {doc}`the class prior <class_prior>` and {doc}`the risk <risk>`. About 50 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.1  # the label frequency γ of the bagging experiment

# %% tags=["worksheet"]
import warnings

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import average_precision_score
from sklearn.svm import SVC

from pu_lib import (
    BaggingSVM,
    DegenerateFitWarning,
    ElkanNoto,
    PlainSVM,
    WeightedSVM,
    estimate_prior,
)
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.experiments.runner import results
from pu_lib.methods.class_prior import top_bin_label_frequency
from pu_lib.methods.non_negative_pu import risk_parts
from pu_lib.plots import CYCLE, HIDDEN, LABELLED, note, show, slider, subplots, table
from pu_lib.selection import sample
from pu_lib.weighting import Documents

# %% [markdown]
# ## Bags
#
# {cite:t}`mordelet2014` look for no reliable negatives. They draw a random sample of $U$, a
# **bag**, label it negative, and train an SVM.
#
# One bag may hold a hidden positive, or miss a whole topic. So we draw many and average their
# scores. This is **bagging**, short for *bootstrap aggregating*.
#
# ```{prf:algorithm} Bagging SVMs
# :nonumber:
#
# 1. Draw a bag of $K$ documents from $U$, with replacement.
# 2. Train an SVM on $P$ against the bag, with balanced class weights.
# 3. Repeat, and average the SVMs.
# 4. Score a document of $U$ only by the SVMs whose bags lack it. This is its **out-of-bag** score.
# ```
#
# Step 4 matters because an SVM lowers the scores in its bag, hidden positives included. Here are 48
# bags of four.

# %%
pocket = pocket_lesson()
vectors = Documents(pocket.counts).vectors.toarray()
labelled_indices = np.flatnonzero(pocket.labelled)
unlabeled_indices = np.flatnonzero(~pocket.labelled)
bags = np.random.RandomState(seed).choice(unlabeled_indices, (48, 4))

bag_scores = np.empty((48, 14))
for bag, svm_scores in zip(bags, bag_scores, strict=True):
    train_indices = np.append(labelled_indices, bag)
    svm = SVC(kernel="linear").fit(vectors[train_indices], pocket.labelled[train_indices])
    svm_scores[:] = svm.decision_function(vectors)
    svm_scores[train_indices] = np.nan  # exclude this SVM's training rows
out_of_bag_scores = np.nanmean(bag_scores[:, unlabeled_indices], axis=0)

model = BaggingSVM(prior=0.5, n_bags=48, bag_size=1, random_state=seed)
model.fit(pocket.counts, pocket.labelled)
assert np.allclose(out_of_bag_scores, model.out_of_bag_score_[unlabeled_indices], atol=0.05)

# %% tags=["hide-input"]
score_table = pd.DataFrame(bag_scores[:3, unlabeled_indices].T, columns=["bag 1", "bag 2", "bag 3"])
score_table = score_table.map(lambda score: "in the bag" if np.isnan(score) else f"{score:z.2f}")
score_table.insert(0, "kind", pocket.kinds[unlabeled_indices])
score_table.insert(0, "document", unlabeled_indices + 1)
score_table["mean of 48"] = out_of_bag_scores
table(
    score_table,
    index=False,
    caption="Out-of-bag scores of the unlabeled pocket documents. A bag may repeat a document.",
)

# %% tags=["remove-cell"]
if seed == 0:
    assert set(unlabeled_indices[np.argsort(-out_of_bag_scores)[:3]] + 1) == {5, 6, 7}
    assert np.nanmax(bag_scores[:3, 7:]) > 0 > np.nanmin(bag_scores[:3, 4:7])

# %% [markdown]
# Single bags misclassify some documents. In the mean, the three hidden positives come first.
#
# ## What averaging does
#
# Let a document's score have the variance $v$ over the draws of a bag. The bags are independent, so
# the mean of $T$ scores has the variance $v/T$. Its *expectation* is that of one bag, whatever $T$
# is. And bags are no cleaner than $U$: on average they hold the same fraction of hidden positives.
#
# Is bagging better than one SVM on all of $U$? Its authors report the most gain when $P$ is small.
# We evaluate the ranking by its average precision.

# %% tags=["hide-input"]
data = lesson(corpus, topic, fraction, seed)
documents = Documents(data.counts)
test_vectors = documents.tfidf.vectors(data.test_counts)
bag_counts, records = [1, 2, 4, 8, 16, 64], []
for topic_name in list(dict.fromkeys([data.topic, *data.topics]))[:5]:
    problem = lesson(corpus, topic_name, fraction, seed)
    s = problem.labelled
    models = []
    for n_bags in bag_counts:
        for bag_seed in range(3):
            model = BaggingSVM(n_bags=n_bags, bag_size=1, random_state=bag_seed)
            models.append((n_bags, model.fit_documents(documents, s)))
    models.append(("plain", PlainSVM().fit_documents(documents, s)))
    scores = [(name, model.decision_function(data.test_counts)) for name, model in models]
    sample_weight = np.where(s, 1, s.sum() / (~s).sum())
    balanced_svm = WeightedSVM().fit(documents.vectors, s, sample_weight=sample_weight)
    scores.append(("balanced", balanced_svm.decision_function(test_vectors)))
    records += [(name, average_precision_score(problem.test_truth, z)) for name, z in scores]
mean_ap = pd.DataFrame(records, columns=["model", "AP"]).groupby("model", sort=False)["AP"].mean()

figure, ax = subplots(height=2.9)
ax.plot(bag_counts, mean_ap.loc[bag_counts], "o-", color=CYCLE[0], label="bagging")
ax.axhline(mean_ap["balanced"], color=CYCLE[2], ls="--", label="one SVM, balanced class weights")
ax.axhline(mean_ap["plain"], color=CYCLE[1], ls=":", label="one SVM, unweighted")
ax.set(xscale="log", xlabel="number of bags", ylabel="average precision")
ax.set_xticks(bag_counts, bag_counts)
ax.minorticks_off()
ax.legend(loc="center right")
show(
    figure,
    alt="Average precision rises with the number of bags, and levels off at the line of the "
    "balanced SVM. The unweighted SVM is far lower.",
    caption="Test average precision of bagging and of two single SVMs: means over five topics at "
    f"$\\gamma = {fraction}$, with bags as large as $P$.",
)
note(
    single_bag_ap=mean_ap[1],
    bagging_ap=mean_ap[64],
    balanced_ap=mean_ap["balanced"],
    plain_ap=mean_ap["plain"],
)

# %% [markdown]
# Averaging lifts one bag's {{ single_bag_ap }} to {{ bagging_ap }}, far above the unweighted SVM's
# {{ plain_ap }}. But one balanced SVM reaches {{ balanced_ap }}. So here most of the gain comes
# from the *class weights*, as in {doc}`Biased-SVM </book/methods/biased_svm>`. Bagging's own merits
# are small problems, little tuning, and a held-out score for all of $U$.
#
# ```{admonition} Implementation choices
# :class: dropdown
# Balanced SVMs ignore how rare the positives are, so 0 is a poor threshold. `BaggingSVM` accepts
# the top fraction $\pi$ of the training documents, and estimates $\pi$ if you do not give it. By
# default it draws 32 bags, each twice as large as $P$.
# ```
#
# ## When labels are biased
#
# Every SVM sees the same $P$, so a bias in $P$ does not average out. A positive's probability of a
# label is its **propensity**, $e(x) = \Pr[s=1 \mid x,\ y=1]$. There are three *label mechanisms*.
#
# | Labels are selected | The propensity depends on | For example |
# |---|---|---|
# | completely at random (SCAR) | nothing | an auditor reads every tenth complaint |
# | at random (SAR) | the features $x$ | long articles are noticed more often |
# | not at random (SNAR) | something that $x$ does not show | a friend recommended the article |
#
# Table: Three assumptions on how the labelled positives are selected.
#
# Under SAR, the first chapter's formula becomes
#
# $$
# \Pr[s=1 \mid x] = e(x) \, \Pr[y=1 \mid x].
# $$
#
# The factor is no longer a constant, so even the *order* of the documents can be wrong. Here are
# two kinds of positive. Lower the propensity of those at the left.

# %% tags=["hide-input", "slide:propensity"]
grid = np.linspace(-5, 5, 400)
posterior = expit(4 * (np.abs(grid) - 2))


def plot_biased_estimate(left_propensity):
    propensity = left_propensity + (0.6 - left_propensity) * expit(4 * grid)
    estimate = propensity * posterior / 0.6
    figure, ax = subplots(height=3.1)
    ax.plot(grid, posterior, color=HIDDEN, linewidth=4, label="posterior Pr[y = 1 | x]")
    ax.plot(grid, estimate, color=LABELLED, label="estimate under SCAR")
    ax.plot(grid, propensity, color="black", linestyle=":", label="propensity e(x)")
    ax.fill_between(grid, 0, 1, estimate > 0.5, color=LABELLED, alpha=0.12, lw=0)
    ax.set(xlabel="x", ylabel="probability", xlim=(-5, 5), ylim=(-0.03, 1.03))
    ax.legend(loc="upper center")
    return figure


slider(
    plot_biased_estimate,
    [0.6, 0.45, 0.35, 0.25, 0.1, 0],
    start=0.45,
    label="propensity at the left",
    alt="The posterior is high at both ends. The estimate matches it at the right, and at the left "
    "falls with the propensity until nothing there is classified as positive.",
    caption="The true posterior under SAR, and Elkan and Noto's estimate from unlimited data, with "
    "$\\gamma$ from the top bin. The shading marks the predicted positives.",
)

# %% [markdown]
# Once the left is labelled less than half as often as the right, it is lost. The data give no
# warning: they also fit SCAR with mostly negative documents at the left. We observe only the
# product of propensity and posterior, so neither is identifiable.
#
# The estimated prior can err in **either direction**. Take 200 positives: 100 *easy* ones with a
# posterior of 1, and 100 *hard* ones mixed with 100 negatives. The top bin is the kind with the
# higher label rate.

# %% tags=["hide-input"]
mechanisms = {"SCAR": (0.5, 0.5), "easy preferred": (0.8, 0.2), "hard preferred": (0.2, 0.8)}
count_table = pd.DataFrame(mechanisms, ["e, easy", "e, hard"]).T
n_labelled = 100 * count_table.sum(axis=1)
count_table["estimate of γ"] = (count_table * [1, 0.5]).max(axis=1)  # propensity × posterior
count_table["estimated positives"] = (n_labelled / count_table["estimate of γ"]).round().astype(int)
table(
    count_table,
    caption="The top bin's estimate of 200 positives under three label mechanisms, without "
    "sampling noise.",
)

# %% tags=["remove-cell"]
assert np.sign(count_table["estimated positives"] - 200).tolist() == [0, -1, 1]

# %% [markdown]
# The estimate is too low if the top bin's label rate exceeds the mean propensity, and too high if
# it is below it. {doc}`A later chapter </book/later/biased_labels>` measures the methods under such
# mechanisms on real corpora.
#
# ## Weighting by propensity
#
# Suppose that we know the propensities. In the pocket corpus, say that they are $3/5$ for positives
# with *orbit*, and $1/2$ for the others. Documents 1, 3 and 4 contain *orbit*, so each stands for
# $5/3$ positives. Document 2 stands for 2. Together they stand for all 7.
#
# This is **inverse propensity weighting**. Since $\mathbb{E}[s \mid x, y] = y \, e(x)$, for any
# $h(x)$
#
# $$
# \mathbb{E}\Big[\frac{s}{e(x)} \, h(x)\Big] = \mathbb{E}\big[y \, h(x)\big]
# = \pi \, \mathbb{E}_+[h].
# $$
#
# We substitute this in {doc}`the risk <risk>`, as {cite:t}`bekker2019` do:
#
# $$
# \hat R = \frac1n \sum \Big[ \frac{s}{e} \, \ell_+ + \Big(1 - \frac{s}{e}\Big) \, \ell_- \Big].
# $$

# %%
has_orbit, labelled = pocket.frame()["orbit"].to_numpy() > 0, pocket.labelled


# %% tags=["live"]
def compute_weighted_risk(y_pred, labelled, propensity):
    weights = labelled / propensity
    return np.mean(weights * (1 - y_pred) + (1 - weights) * y_pred)


propensity = np.where(has_orbit, 3 / 5, 1 / 2)
print(f"positives: {(labelled / propensity).sum():.1f}")
risk = compute_weighted_risk(has_orbit, labelled, propensity)
print(f"errors of the rule 'orbit': {14 * risk:.1f}")

# %% [markdown]
# **Try it.** Change `1 / 2` to `1 / 10`. How much do both estimates then depend on document 2?
#
# With a constant propensity, this is the last chapter's risk.

# %%
scores = np.linspace(3, -3, 14)  # arbitrary scores
scar_risk = sum(risk_parts(scores, pocket.labelled, prior=0.5))
assert np.isclose(compute_weighted_risk(expit(scores), labelled, 4 / 7), scar_risk)

# %% [markdown]
# ## On real text
#
# To estimate propensities, assume that they depend on a few known attributes, such as source, age
# or length. SCAR then holds within each group, and the group's {doc}`top bin <class_prior>` gives
# its propensity.
#
# We take two topics together as positive, and label 70% of the long positives and 15% of the short
# ones.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
other_topic = next(name for name in data.topics if name != data.topic)
y_true = data.truth | data.topics[other_topic]
lengths = data.counts.sum(axis=1)
is_long = lengths > np.median(lengths)

label_rng = np.random.RandomState(seed)


def sample_biased_labels():
    return sample(y_true & is_long, 0.7, label_rng) | sample(y_true & ~is_long, 0.15, label_rng)


# %% [markdown]
# One analysis ignores the bias. The other runs Elkan and Noto's method in each group, and counts
# the positives by weighting $P$.


# %%
def fit_by_group(labelled, groups):
    """Return predictions and propensities, assuming SCAR within each mask in `groups`."""
    y_pred, propensity = np.zeros_like(labelled), np.zeros(len(labelled))
    for mask in groups:
        # Rarely, a fit predicts all rows as positive. That sample is still averaged in.
        with warnings.catch_warnings(action="ignore", category=DegenerateFitWarning):
            model = ElkanNoto(random_state=seed).fit(data.counts[mask], labelled[mask])
        y_pred[mask] = model.held_out_score_ > 0
        propensity[mask] = top_bin_label_frequency(model.held_out_score_, labelled[mask])
    return y_pred, propensity


groupings = {"one group (SCAR)": [np.ones_like(is_long)], "long and short": [is_long, ~is_long]}

# %% tags=["hide-input"]
records = []
for _ in range(20):
    labelled = sample_biased_labels()
    hidden = y_true & ~labelled
    for name, groups in groupings.items():
        y_pred, propensity = fit_by_group(labelled, groups)
        records.append(
            {
                "assuming": name,
                "e, long": propensity[is_long][0],
                "e, short": propensity[~is_long][0],
                "recall, long": y_pred[hidden & is_long].mean(),
                "recall, short": y_pred[hidden & ~is_long].mean(),
                "precision": hidden[y_pred & ~labelled].mean(),
                "π": np.mean(labelled / propensity),
            }
        )
mean_metrics = pd.DataFrame(records).groupby("assuming", sort=False).mean()
table(
    mean_metrics.rename_axis(None),
    caption="Estimated propensities, recall and precision in $U$, and the estimated prior, when "
    f"labels depend on length: means over 20 draws of $P$. The true $\\pi$ is {y_true.mean():.2f}.",
)
scar_metrics, sar_metrics = mean_metrics.iloc[0], mean_metrics.iloc[1]
note(
    scar_propensity=scar_metrics["e, short"],
    scar_recall_short=scar_metrics["recall, short"],
    sar_recall_short=sar_metrics["recall, short"],
)
note(
    scar_recall_long=scar_metrics["recall, long"],
    scar_prior=scar_metrics["π"],
    true_prior=y_true.mean(),
)

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.1, 0):
    assert mean_ap[1] + 0.02 < mean_ap[64] and mean_ap["plain"] + 0.2 < mean_ap[64]
    assert abs(mean_ap["balanced"] - mean_ap[64]) < 0.02
    assert abs(sar_metrics["e, long"] - 0.7) < 0.05 and abs(sar_metrics["e, short"] - 0.15) < 0.05
    assert 0.2 < scar_metrics["e, short"] < 0.6
    assert sar_metrics["precision"] < scar_metrics["precision"]
    assert scar_metrics["recall, short"] + 0.05 < scar_metrics["recall, long"]
    assert scar_metrics["recall, short"] + 0.05 < sar_metrics["recall, short"]
    assert scar_metrics["π"] < sar_metrics["π"] and y_true.mean() < sar_metrics["π"]

# %% [markdown]
# One group gives one propensity, {{ scar_propensity }}, which is wrong for both kinds. We find
# {{ scar_recall_long:.0% }} of the long positives, but only {{ scar_recall_short:.0% }} of the
# short ones. The estimated prior is {{ scar_prior }}, and the true one {{ true_prior }}.
#
# With two groups, both propensities are close to the true ones, and the prior is an upper bound
# again. Recall on the short positives rises to {{ sar_recall_short:.0% }}, at some cost in
# precision.
#
# With more attributes, the groups become too small. One can then learn a propensity model together
# with the classifier. {cite:t}`bekker2019` ask when that is possible.
#
# ## Where it fails
#
# **You must know the cause.** Split by an attribute that the labeller ignored, and each group is as
# biased as the whole.
#
# **Small propensities mean high variance.** A document with $e = 0.01$ stands for a hundred. If
# some kind of positive is *never* labelled, no weight can recover it.
#
# **Each group needs its own certain positives.** Its top bin shows its propensity only if it is
# pure.
#
# Statistical tests of SCAR, such as that of {cite:t}`teisseyre2024`, also need assumptions. The
# best remedy is to read a *random* sample of $U$. Its positives are SCAR by design, so see whether
# they resemble $P$.
#
# ## Results on Reuters
#
# These are recorded runs under SCAR, each with an estimated prior.

# %%
reuters_f1 = results("later-methods", corpora="reuters").pivot_table("f1", "method", "fraction")
reuters_f1 = reuters_f1.loc[["Bagging", "Elkan–Noto", "nnPU"]]
table(
    reuters_f1.rename({"nnPU": "nnPU (abs)"}).rename_axis(columns="γ"),
    caption="Test F1 score of bagging and two baselines on Reuters: means over ten topics and "
    "three seeds. *nnPU (abs)* is the library's variant of nnPU.",
)

# %% tags=["remove-cell"]
note(reuters_gap=(reuters_f1.max() - reuters_f1.loc["Bagging"]).max())

# %% [markdown]
# Bagging is within {{ reuters_gap }} of the best of the three.
# {doc}`The full comparison </book/later/twenty_years>` adds the papers' methods.
#
# ## Check your understanding
#
# ```{question}
# A tenth of $U$ is positive. You go from 10 bags to 1,000. What improves?
#
# - [ ] The bags hold fewer hidden positives.
#
#   On average a tenth of each is positive.
# - [x] The scores depend less on the draws.
#
#   The variance falls as $1/T$. The expectation is unchanged.
# - [ ] A bias in $P$ is averaged away.
#
#   Every SVM sees the same $P$.
# ```
#
# ```{question}
# The labeller prefers the most obvious positives. What happens to an estimate of the prior that
# assumes SCAR?
#
# - [x] It tends to be too low.
#
#   The top bin shows their high propensity. Too large a $\gamma$ gives too small a $\pi$.
# - [ ] It tends to be too high.
#
#   That happens if the labeller prefers the *hard* positives.
# - [ ] Nothing, since the order of the documents is still right.
#
#   The estimate depends on the *height* of the plateau.
# ```
#
# ```{question}
# Documents of one kind are labelled 5% of the time, and those of another kind 50%. What follows?
#
# - [ ] SCAR is false.
#
#   Under SCAR with $\gamma = 0.5$, the first kind could be 10% positive.
# - [ ] The first kind is mostly negative.
#
#   It could be all positive, with a propensity of 0.05.
# - [x] Neither, without further knowledge.
#
#   The labels show only the product of propensity and posterior.
# ```
#
# ## What to remember
#
# - Bagging averages SVMs of $P$ against random bags from $U$. It reduces variance, and not bias.
# - Under SAR, methods that assume SCAR miss the positives of low propensity. Their estimate of the
#   prior can be too low or too high.
# - Weighting by $1/e(x)$ corrects this, but the labels alone do not identify the propensities.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: what is in a bag?
#
# $U$ has 1,000 documents, of which 50 are positive. A bag is 20 draws with replacement. How many
# hidden positives does it hold on average? With what probability does it hold none? Of 100 bags,
# how many give a particular document an out-of-bag score?

# %% [markdown] tags=["solution"]
# On average it holds $20 \times 0.05 = 1$. It holds none with probability $0.95^{20} \approx 0.36$,
# so about a third of the SVMs learn from true negatives alone. A bag lacks a given document with
# probability $0.999^{20} \approx 0.98$, so about 98 of the 100 score it.

# %% [markdown] tags=["exercise"]
# Code: out of the bag
#
# `all_scores` has a row for each SVM and a column for each document of $U$. `draw_counts` has the
# same shape, and says how often the document was drawn into that SVM's bag. Write
# `compute_out_of_bag_mean(all_scores, draw_counts)`, which gives each document's out-of-bag score.


# %% tags=["solution"]
def compute_out_of_bag_mean(all_scores, draw_counts):
    # BEGIN SOLUTION
    return (all_scores * (draw_counts == 0)).sum(axis=0) / (draw_counts == 0).sum(axis=0)
    # END SOLUTION


# %% tags=["check"]
rng = np.random.default_rng(seed)
random_scores, random_counts = rng.normal(size=(60, 9)), rng.poisson(0.7, (60, 9))
expected = [random_scores[random_counts[:, j] == 0, j].mean() for j in range(9)]
actual = compute_out_of_bag_mean(random_scores, random_counts)
assert np.shape(actual) == (9,), "return one score per document, with shape (9,)"
assert np.allclose(actual, expected), "average only the scores where draw_counts is 0"

# %% [markdown] tags=["exercise"]
# Code: a weighted recall
#
# A rule predicts the mask `y_pred`. Its recall on $P$ misleads if $P$ is biased. Write
# `compute_weighted_recall(y_pred, s, e)`, an estimate of its recall on *all* the positives. The
# mask `s` marks $P$, and `e` holds each document's propensity.


# %% tags=["solution"]
def compute_weighted_recall(y_pred, s, e):
    # BEGIN SOLUTION
    return (y_pred[s] / e[s]).sum() / (1 / e[s]).sum()
    # END SOLUTION


# %% tags=["check"]
rng = np.random.default_rng(seed)
for true_prior, threshold in [(0.3, 2.0), (0.6, 1.2)]:
    is_positive = rng.random(400_000) < true_prior
    x = rng.normal(2 * is_positive)
    propensities = 0.1 + 0.8 * expit(2 * (x - 2))  # the propensity increases with x
    is_labelled = is_positive & (rng.random(len(x)) < propensities)
    actual = compute_weighted_recall(x > threshold, is_labelled, propensities)
    expected = (x > threshold)[is_positive].mean()
    assert abs(actual - expected) < 0.015, "weight each document of P by 1/e"

# %% [markdown] tags=["exercise"]
# Open: the wrong groups
#
# In `data.counts`, the mask `y_true` marks the positives. `sample_biased_labels()` draws a $P$ with
# 70% of the long ones (`is_long`) and 15% of the others. Split the documents in two, and estimate
# each part's propensity: its labelled fraction, divided by its `estimate_prior`. Split by length,
# and by even and odd rows, for a few draws. What could a user learn without `y_true`?

# %% tags=["solution"]
is_even = np.arange(len(is_long)) % 2 == 0
group_masks = {"long": is_long, "short": ~is_long, "even rows": is_even, "odd rows": ~is_even}
mean_propensities = dict.fromkeys(group_masks, 0)
for labelled in [sample_biased_labels() for _ in range(10)]:
    for name, mask in group_masks.items():
        prior = estimate_prior(data.counts[mask], labelled[mask])
        mean_propensities[name] += labelled[mask].mean() / prior / 10

for name, propensity in mean_propensities.items():
    print(f"{name}: {propensity:.2f}")

# %% [markdown] tags=["solution"]
# The split by length shows two very different propensities. Even and odd rows are equally biased,
# so they show nothing.
#
# The difference is no proof: if the short documents of the top bin were mostly negative, the labels
# would be the same. Reading twenty of them would settle it.

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.1, 0):
    assert mean_propensities["long"] > mean_propensities["short"] + 0.4
    assert abs(mean_propensities["even rows"] - mean_propensities["odd rows"]) < 0.1
