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
# # Estimating the class prior
#
# The two papers guess labels for $U$, and repair the guess with heuristics and hyperparameters.
# Much later work asks what follows *exactly* if $P$ is a random sample of the positives. Only one
# number is missing: how many positives there are.
#
# ```{admonition} Goals
# :class: tip
# - Turn a classifier of $P$ against $U$ into posterior probabilities.
# - Estimate the class prior, and say why only an upper bound on it is identifiable.
# - Convert a prior between a single training set and case-control sampling.
#
# Builds on {doc}`the first chapter </book/methods/problem>`. About 50 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.5  # the label frequency γ

# %% tags=["worksheet"]
import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.isotonic import IsotonicRegression

from pu_lib import ElkanNoto, PlainSVM, estimate_prior
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.experiments.runner import results
from pu_lib.plots import CYCLE, HIDDEN, LABELLED, NEGATIVE, note, show, slider, subplots, table
from pu_lib.selection import sample
from pu_lib.weighting import Documents

# %% [markdown]
# ## Counting with one word
#
# In the pocket corpus, 4 of the 14 documents are labelled. That fraction is $\gamma\pi$, the label
# frequency times the class prior. So $\gamma$ would give us $\pi$.
#
# Suppose that every document with the word *orbit* is about space. Five documents contain it, and
# three of them are labelled. Under SCAR, they were labelled at the same rate as any other
# positives. So
#
# $$
# \begin{aligned}
# \gamma &\approx \frac{3}{5}, \\
# \pi &= \frac{\Pr[s=1]}{\gamma} \approx \frac{4/14}{3/5} \approx {{ orbit_prior }}.
# \end{aligned}
# $$
#
# The true prior is $7/14$. We have counted the hidden positives without finding them.

# %%
pocket = pocket_lesson()
counts, words, labelled = pocket.counts.toarray(), pocket.words, pocket.labelled

# %% tags=["live"]
keywords = ["orbit"]
in_subset = counts[:, np.isin(words, keywords)].any(axis=1)
gamma = labelled[in_subset].mean()
print(f"label frequency: {gamma:.2f}, class prior: {labelled.mean() / gamma:.2f}")

# %% [markdown]
# **Try it.** Add `"moon"` to `keywords`. Why is the estimate now exact?

# %% tags=["hide-input"]
contains_word = pocket.frame()[["orbit", "rocket", "star", "moon"]] > 0

word_stats = pd.DataFrame({"documents": contains_word.sum()})
word_stats["labelled"] = contains_word[pocket.labelled].sum()
word_stats["estimate of γ"] = word_stats["labelled"] / word_stats["documents"]
word_stats["estimate of π"] = pocket.labelled.mean() / word_stats["estimate of γ"]
word_stats["negatives"] = contains_word[~pocket.truth].sum()
table(
    word_stats,
    caption="The class prior of the pocket corpus, estimated from each of four words. The last "
    "column needs the hidden labels.",
)
note(orbit_prior=word_stats.loc["orbit", "estimate of π"])

# %% tags=["remove-cell"]
assert word_stats["documents"].tolist() == [5, 6, 3, 3]
assert word_stats["labelled"].tolist() == [3, 3, 1, 2]
assert word_stats["negatives"].tolist() == [0, 1, 2, 0]
assert (word_stats["estimate of π"] > 0.5).tolist() == [False, True, True, False]

# %% [markdown]
# Other words show two kinds of error. *Rocket* and *star* also occur in negatives, which are never
# labelled, so they underestimate $\gamma$ and overestimate $\pi$. *Moon* occurs only in positives,
# but three documents give a noisy estimate. We want a subset that is both large and **pure**, or
# free of negatives. A classifier can find one.
#
# ## Elkan and Noto
#
# Write $g(x) = \Pr[s=1 \mid x]$ for the probability of a label. We can learn $g$, since we observe
# $s$. The first chapter showed that $g(x) = \gamma \Pr[y=1 \mid x]$, a result due to
# {cite:t}`elkan2008`. So the posterior is
#
# $$
# \Pr[y=1 \mid x] = \frac{g(x)}{\gamma}.
# $$
#
# At a certain positive, $g(x)$ is $\gamma$ itself. Average $g$ over $P$:
#
# $$
# \begin{aligned}
# & \mathbb{E}\big[g(x) \mid s=1\big] \\
# & \quad = \gamma \; \mathbb{E}\big[\Pr[y=1 \mid x] \;\big|\; s=1\big].
# \end{aligned}
# $$
#
# If every positive has a posterior of 1, this mean is $\gamma$. Otherwise it is too low.
#
# The scores must be held out, as for {doc}`the spies </book/methods/spies>`. They must also be
# **calibrated**: of the documents with $g(x) = 0.3$, about 30% must be labelled.
#
# ```{prf:algorithm} Elkan and Noto's method
# :nonumber:
#
# 1. Train a classifier of $P$ against $U$, and score held-out documents.
# 2. Calibrate the scores against the labels $s$. This gives $g$.
# 3. Estimate $\gamma$ as the mean of $g$ over the held-out documents of $P$.
# 4. Classify a document as positive if $g(x)/\gamma > \tfrac12$.
# ```
#
# ```{admonition} Implementation choices
# :class: dropdown
# - One validation set would hold few positives, so we **cross-fit**. Each of 16 folds is scored by
#   an SVM trained on the other 15. Near-duplicates share a fold.
# - We calibrate by **isotonic regression**, which fits a non-decreasing curve to the labels. The
#   more usual sigmoid tends to 1, whereas $g$ must level off at $\gamma$.
# - If the top document happens to be labelled, that curve ends at 1, which can spoil the mean. So
#   we clip the scores at the upper quartile of $P$.
# ```
#
# ## On real text
#
# The library runs line 1 of the algorithm, and we write lines 2 and 3.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
model = ElkanNoto(C=1, random_state=seed).fit(data.counts, data.labelled)
scores, labelled = model.held_out_score_, data.labelled

clipped_scores = np.minimum(scores, np.quantile(scores[labelled], 0.75))
g = IsotonicRegression().fit_transform(clipped_scores, labelled)
gamma = g[labelled].mean()

assert np.isclose(gamma, model.label_frequency_)

# %% tags=["hide-input", "slide:plateau"]
order = np.argsort(scores)
bins = np.array_split(order, 28)
figure, ax = subplots(height=3)
ax.plot(scores[order], g[order], color=LABELLED, label="g, by isotonic regression")
bin_means = [(scores[indices].mean(), labelled[indices].mean()) for indices in bins]
ax.plot(*np.transpose(bin_means), "o", color=LABELLED, mfc="white", label="fraction labelled")
ax.axhline(gamma, color="black", linestyle="--", linewidth=1, label="estimate of γ")
ax.axvspan(0, scores.max(), color=HIDDEN, alpha=0.15, lw=0, label="predicted positive")
ax.set(xlabel="held-out score", ylabel="probability of a label", ylim=(-0.03, 1.03))
ax.legend(loc="upper left")
show(
    figure,
    alt="The fraction of labelled documents is 0 at low scores, then rises and levels off near one "
    "half. Positive predictions begin where the curve is at half of its estimated height.",
    caption=f"The probability of a label against the held-out score, for *{data.topic}*. Each dot "
    f"is about {len(bins[0])} documents with similar scores.",
)
plain_f1 = data.test(PlainSVM().fit_documents(Documents(data.counts), labelled)).f1
note(fraction=fraction, gamma=gamma, plain_f1=plain_f1, model_f1=data.test(model).f1)

# %% [markdown]
# The curve rises from 0 to a rough plateau, whose height is the label frequency. The estimate is
# {{ gamma }}, and the true value {{ fraction:g }}. The threshold is halfway up. It gives a test F1
# score of {{ model_f1 }}, against {{ plain_f1 }} for the plain SVM of $P$ against $U$.
#
# ## Only an upper bound
#
# But is the plateau pure? A document that is labelled half of the time may be a certain positive
# with $\gamma = 0.5$. It may also have a posterior of 0.625, with $\gamma = 0.8$. Both give the
# same labels.
#
# Unlimited data would give us the density $p_+$ of the positives, and the density $p$ of all
# documents. The negatives' density $p_-$ is unknown, and
#
# $$
# p(x) = \pi \, p_+(x) + (1-\pi) \, p_-(x).
# $$
#
# Now assume *any* $\pi$, and solve for the negatives:
#
# $$
# p_-(x) = \frac{p(x) - \pi \, p_+(x)}{1-\pi}.
# $$
#
# This integrates to 1, and explains the data perfectly, unless it falls below 0 somewhere. Try it
# on synthetic data with one feature.

# %% tags=["hide-input", "slide:identifiability"]
grid = np.linspace(-5, 5, 400)
positive_density = norm.pdf(grid, 2, 0.8)
mixture_density = 0.4 * positive_density + 0.6 * norm.pdf(grid, -1.5, 0.8)


def plot_mixture(assumed_prior):
    negative_density = mixture_density - assumed_prior * positive_density
    figure, ax = subplots(height=3)
    ax.plot(grid, mixture_density, color="black", label="all documents")
    ax.fill_between(
        grid, assumed_prior * positive_density, color=HIDDEN, alpha=0.6, lw=0, label="positives"
    )
    ax.fill_between(
        grid, negative_density, color=NEGATIVE, alpha=0.6, lw=0, label="negatives: the rest"
    )
    ax.axhline(0, color="black", linewidth=0.6)
    ax.set(xlabel="x", ylabel="density", ylim=(-0.12, 0.33), xlim=(-5, 7))
    ax.set_title("fits the data exactly" if negative_density.min() >= 0 else "impossible: below 0")
    ax.legend(loc="upper right")
    return figure


slider(
    plot_mixture,
    [0.1, 0.2, 0.3, 0.4, 0.5, 0.6],
    start=0.3,
    label="assumed π",
    alt="A density with two modes. The positives fill part of the right mode, and negatives fill "
    "the rest. Above a prior of 0.4, the negatives' density dips below zero.",
    caption="One mixture density, split into positives and negatives under an assumed class prior. "
    "The data determine only the black curve and the *shape* of the orange one.",
)

# %% [markdown]
# At 0.4 the right mode is all positive. At 0.2, half of it consists of negatives that look exactly
# like positives, and no data can rule that out. In general, we need $p(x) \ge \pi \, p_+(x)$
# everywhere, so
#
# $$
# \pi \le \pi_{\max} = \min_x \frac{p(x)}{p_+(x)}.
# $$
#
# Every prior between $\Pr[s=1]$ and $\pi_{\max}$ fits equally well: the bound is **identifiable**,
# and the prior is not.
#
# To get a number, we assume **irreducibility**: no component of the negatives is distributed as the
# positives are. It holds if some kind of document is always positive, as with *orbit*. Then
# $\pi = \pi_{\max}$. Finding this bound is called **mixture proportion estimation**
# {cite:p}`blanchard2010,garg2021`.
#
# ## The top bin
#
# By Bayes' rule, $p(x)/p_+(x) = \Pr[s=1] / g(x)$. So the bound comes from the *maximum* of $g$, and
# not from its mean over $P$. This needs only *some* positives to be certain.
#
# Call the $k$ documents with the highest scores the **top bin**, and take the fraction of them that
# is labelled. A large bin holds negatives, like *rocket*. A small bin is noisy, like *moon*. Noise
# can add about $\sqrt{|P|}$ labelled documents to a bin, so we subtract that many and select the
# highest fraction. This is a simple form of the *best bin estimation* of {cite:t}`garg2021`.

# %%
labelled_counts = np.cumsum(labelled[np.argsort(-scores)])  # labelled rows in the top k
k = np.arange(1, len(labelled_counts) + 1)
lower_bound = (labelled_counts - np.sqrt(labelled.sum())) / k
best_index = lower_bound.argmax()
top_bin_rate = labelled_counts[best_index] / k[best_index]
prior = labelled.mean() / top_bin_rate

library_prior = estimate_prior(data.counts, labelled, random_state=seed)
assert np.isclose(prior, library_prior, rtol=0.03)  # estimate_prior does not split ties

# %% tags=["hide-input"]
figure, ax = subplots(height=3)
ax.plot(k, labelled_counts / k, color=LABELLED, label="fraction labelled")
ax.plot(k, lower_bound, color=NEGATIVE, label="lower bound: √|P| fewer")
ax.axhline(fraction, color="black", linestyle=":", linewidth=1.2, label="true γ")
ax.plot(k[best_index], top_bin_rate, "D", color="black", mfc="white", label="selected bin")
ax.set(xlabel="k, the size of the top bin", ylabel="fraction", ylim=(0, 1.03))
ax.set_xlim(0, 3 * data.truth.sum())
ax.legend(loc="upper right")
show(
    figure,
    alt="The labelled fraction varies widely for small bins, settles near one half, and then "
    "falls. The lower bound rises from 0 to a peak shortly before that fall.",
    caption=f"The labelled fraction of the top bin against its size, for *{data.topic}*. Small "
    "bins are noisy, and large bins hold negatives.",
)
note(k=k[best_index], prior=prior, true_prior=data.truth.mean(), elkan_noto_prior=model.prior_)

# %% [markdown]
# The selected bin has {{ k }} documents, and gives $\pi \approx {{ prior:.3f }}$. The mean of $g$
# gave {{ elkan_noto_prior:.3f }}, and the true prior is {{ true_prior:.3f }}.
#
# ## One training set, or two samples
#
# So far there was a **single training set**: we drew documents, and some of its positives were
# labelled. So $U$ is poorer in positives than the population is.
#
# Often $P$ comes from elsewhere. You have some articles that you liked, and $U$ is this week's
# news, from which nothing was removed. This is **case-control** sampling.
#
# | | Single training set | Case-control |
# |---|---|---|
# | Sample of the population | $P$ and $U$ together | $U$ alone |
# | Positive fraction of $U$ | $\pi(1-\gamma)/(1-\gamma\pi)$ | $\pi$ |
# | Size of $P$ | about $\gamma\pi$ of all documents | your choice |
#
# Table: Two sampling designs for $P$ and $U$, with class prior π and label frequency γ.
#
# Elkan and Noto assume the first, and the next chapter's {doc}`risk estimators <risk>` were written
# for the second. Nothing warns you if you mix them up.
#
# In `pu_lib`, a prior is always the fraction of positives among **all the rows that you pass**.
# Call it $\pi_\text{rows}$. The positive fraction of $U$ is then
#
# $$
# \frac{\pi_\text{rows} - \Pr[s=1]}{1 - \Pr[s=1]}.
# $$
#
# In case-control sampling, this is the population's prior. Here the population is 20% positive, and
# we add a separate $P$ of 2,000.

# %% tags=["worksheet"]
rng = np.random.default_rng(seed)


def sample_toy_documents(is_positive, distance=6):
    """Sample one Gaussian feature per row, with mean `distance` if positive and 0 otherwise."""
    return rng.normal(distance * is_positive)[:, None]


# %%
is_labelled = np.arange(10_000) < 2000
x = sample_toy_documents(is_labelled | (rng.random(10_000) < 0.2))

row_prior = estimate_prior(x, is_labelled, features="vectors")  # x is not a count matrix
population_prior = (row_prior - is_labelled.mean()) / (1 - is_labelled.mean())
note(row_prior=row_prior, population_prior=population_prior)

# %% [markdown]
# The estimate is {{ row_prior }} among the rows, and {{ population_prior }} in the population.
#
# ## Where it fails
#
# We run both estimators on synthetic data, with a true prior of 0.2.

# %% tags=["hide-input"]
y_true = np.arange(4000) < 800
label_rng = np.random.RandomState(seed)
scenarios = {
    "ideal": (6, 0.3),
    "only 16 labels": (6, 0.02),
    "classes overlap": (1.5, 0.3),
    "easy ones labelled": (6, None),
}
estimates = []
for scenario, (distance, label_frequency) in scenarios.items():
    for _ in range(25):
        x = sample_toy_documents(y_true, distance)
        biased_labels = y_true & (label_rng.random(4000) < norm.cdf(x[:, 0] - distance - 0.75))
        s = sample(y_true, label_frequency, label_rng) if label_frequency else biased_labels
        elkan_noto_prior = ElkanNoto(features="vectors").fit_documents(Documents(x), s).prior_
        estimates.append((scenario, elkan_noto_prior, estimate_prior(x, s, features="vectors")))
estimates = pd.DataFrame(estimates, columns=["scenario", "mean of g", "top bin"])

figure, ax = subplots(height=3.2)
for index, (_, subset) in enumerate(estimates.groupby("scenario", sort=False)):
    y_offsets = index + np.linspace(-0.08, 0.08, len(subset))
    ax.plot(subset["mean of g"], y_offsets - 0.17, "o", color=CYCLE[2], ms=4, alpha=0.7, mew=0)
    ax.plot(subset["top bin"], y_offsets + 0.17, "s", color=CYCLE[1], ms=4, alpha=0.8, mew=0)
ax.axvline(0.2, color="black", linewidth=1)
ax.set_yticks(range(len(scenarios)), list(scenarios))
ax.set(xlabel="estimate of π", xlim=(0, 0.6), ylim=(len(scenarios) - 0.5, -0.5))
ax.legend(ax.lines[:2], ["mean of g", "top bin"], loc="upper right")
show(
    figure,
    alt="In the ideal case, both estimates cluster at 0.2. With few labels they scatter below it. "
    "With overlap both are too high, the mean of g far more so. With easy labels both are too low.",
    caption="Two estimators of the class prior in four scenarios; the line is the true prior. Each "
    "dot is one draw of 4,000 documents, with about 240 labelled except in the second row.",
)

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.5, 0):
    assert abs(gamma - 0.5) < 0.12 and data.test(model).f1 > plain_f1 + 0.2
    assert abs(prior / data.truth.mean() - 1) < 0.2 and abs(population_prior - 0.2) < 0.02
    medians, stds = estimates.groupby("scenario").median(), estimates.groupby("scenario").std()
    assert (abs(medians.loc["ideal"] - 0.2) < 0.02).all()
    assert (stds.loc["only 16 labels"] > 2 * stds.loc["ideal"]).all()
    assert (medians.loc["only 16 labels"] < 0.19).all()
    overlap_medians = medians.loc["classes overlap"]
    assert overlap_medians["mean of g"] - 0.08 > overlap_medians["top bin"] > 0.22
    assert (medians.loc["easy ones labelled"] < 0.16).all()

# %% [markdown]
# **Few labels make it noisy.** Some range of scores is then dense in labels by chance. So the
# estimate of an upper bound can fall well *below* the true prior.
#
# **Overlap makes it too high.** If even the top documents include negatives, $\gamma$ is
# underestimated. The top bin suffers less than the mean, since it leaves out the uncertain
# positives.
#
# **Without SCAR it is not even a bound.** If the easy positives are labelled more often, the top
# bin shows *their* rate, and the estimated prior is too low. {doc}`Other biases <bagging>` make it
# too high.
#
# ## Results on Reuters
#
# The recorded runs of nnPU, the next chapter's method, include the top bin's estimate.

# %%
reuters_runs = results("later-methods", corpora="reuters").eval("ratio = prior / true_prior")
ratios = reuters_runs.pivot_table("ratio", "method", "fraction", "median")
f1_scores = reuters_runs.pivot_table("f1", "method", "fraction")
reuters_table = pd.DataFrame(
    [ratios.loc["nnPU"], ratios.loc["Elkan–Noto"], f1_scores.loc["Elkan–Noto"]],
    ["prior ratio, top bin", "prior ratio, mean of g", "F1, Elkan–Noto"],
)
table(
    reuters_table.rename_axis(columns="γ"),
    caption="The median ratio of estimated to true class prior on Reuters, and Elkan and Noto's "
    "mean test F1 score, over ten topics and the seeds.",
)

# %% tags=["remove-cell"]
assert ratios.loc["nnPU"].between(0.85, 1.15).all() and (ratios.loc["Elkan–Noto"] > 1.15).all()

# %% [markdown]
# In the median, the top bin is close, and the mean of $g$ overestimates the prior, as with overlap.
# {doc}`The full comparison </book/later/twenty_years>` shows the spread.
#
# ## Check your understanding
#
# ```{question}
# The top documents are labelled 40% of the time, and 2% of all documents are labelled. SCAR holds,
# and there is plenty of data. What do you know about $\pi$?
#
# - [ ] It is 0.05.
#
#   Only if the top documents are all positive.
# - [x] It lies between 0.02 and 0.05.
#
#   $\gamma$ is at least 0.4 and at most 1, and $\pi = 0.02/\gamma$.
# - [ ] It is at least 0.05.
#
#   Negatives in the top bin would mean that $\gamma$ is *above* 0.4, and $\pi$ smaller.
# ```
#
# ```{question}
# You divide $g(x)$ by a wrong value of $\gamma$. What changes?
#
# - [ ] The order of the documents.
#
#   Dividing by a constant keeps the order.
# - [x] The posteriors, and the predicted classes.
#
#   The threshold $\gamma/2$ moves. A ranking alone needs no prior.
# - [ ] Nothing, since $g$ is calibrated.
#
#   $g$ is calibrated for the *label*. The posterior also needs $\gamma$.
# ```
#
# ```{question}
# $U$ is this week's news, and $P$ is collected separately. You double $P$. What happens to the
# result of `estimate_prior`?
#
# - [ ] It stays the same, because the news has not changed.
#
#   The function counts all the rows, and not only $U$.
# - [ ] It halves, because $\gamma$ doubles.
#
#   Adding positives cannot lower their fraction.
# - [x] It rises, because more of the rows are positive.
#
#   This is case-control sampling. Subtract $P$ to get the prior of the news.
# ```
#
# ## What to remember
#
# - Under SCAR, the posterior is $g(x)/\gamma$.
# - $P$ and $U$ identify only an upper bound on the class prior. It equals the prior if some kind of
#   document is always positive.
# - Ask whether a formula assumes a single training set or case-control sampling.
#
# Here we trained on the wrong labels, and corrected the result. Could the prior
# {doc}`correct the training itself <risk>`?
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: count the hidden
#
# One training set has 5,000 documents, of which 150 are labelled. Of the 200 with the best held-out
# scores, 60 are labelled. Estimate $\gamma$, $\pi$ and the number of hidden positives. You then
# read the 140 others in that bin, and find that 50 are negative. What are your estimates now?

# %% [markdown] tags=["solution"]
# At first $\gamma = 60/200 = 0.3$ and $\pi = 0.03/0.3 = 0.1$. That makes 500 positives, of which
# 350 are hidden.
#
# But the bin holds only 150 positives, so $\gamma = 60/150 = 0.4$ and $\pi = 0.075$. That makes 375
# positives, of which 225 are hidden. The first estimate was an upper bound, and it took some known
# negatives to get below it.

# %% [markdown] tags=["exercise"]
# Code: an unlabeled document's posterior
#
# A document's probability of a label is $g = \gamma \Pr[y=1 \mid x]$. Now you learn that it has
# *no* label. Use Bayes' rule to write `compute_unlabeled_posterior(g, gamma)`, which gives
# $\Pr[y=1 \mid x,\ s=0]$.


# %% tags=["solution"]
def compute_unlabeled_posterior(g, gamma):
    # BEGIN SOLUTION
    return (g / gamma) * (1 - gamma) / (1 - g)  # Pr[y=1 and s=0] / Pr[s=0]
    # END SOLUTION


# %% [markdown] tags=["solution"]
# Elkan and Noto's second method uses this as a soft label for each document of $U$, and trains
# again. {doc}`PUClassifier </book/practice/pu_classifier>` builds on that idea.

# %% tags=["check"]
for posterior, label_frequency in [(0.5, 0.5), (0.8, 0.3), (0.3, 0.8), (1.0, 0.6)]:
    is_positive = rng.random(200_000) < posterior
    is_labelled = is_positive & (rng.random(200_000) < label_frequency)
    expected = is_positive[~is_labelled].mean()
    actual = compute_unlabeled_posterior(label_frequency * posterior, label_frequency)
    assert abs(actual - expected) < 0.01, "divide Pr[y=1 and s=0] by Pr[s=0]"

# %% [markdown] tags=["exercise"]
# Code: the bound, by counting
#
# Each document is of one kind, numbered from 0, and every kind is common. The array `category`
# holds those numbers, and the mask `s` marks the labelled documents of one training set. Write
# `compute_max_prior(category, s)`: the largest class prior that agrees with these labels under
# SCAR.


# %% tags=["solution"]
def compute_max_prior(category, s):
    # BEGIN SOLUTION
    label_rates = np.bincount(category, weights=s) / np.bincount(category)
    return s.mean() / label_rates.max()  # γ is at least the maximum label rate
    # END SOLUTION


# %% tags=["check"]
# The bound equals the prior only in the first case, where one category is always positive.
for posteriors, expected in [([0, 0.4, 1, 0.2], 0.4), ([0.5, 0.1, 0, 0], 0.3)]:
    categories = rng.integers(4, size=400_000)
    label_probabilities = rng.uniform(0.4, 0.8) * np.take(posteriors, categories)
    is_labelled = rng.random(len(categories)) < label_probabilities
    actual = compute_max_prior(categories, is_labelled)
    assert abs(actual - expected) < 0.01, "which category's label rate best estimates γ?"

# %% [markdown] tags=["exercise"]
# Open: indistinguishable negatives
#
# `data.truth` marks one topic of `data.counts`. Suppose that only a random half of that topic is
# positive, for reasons that the words do not show. Label 80% of that half. Predict
# `estimate_prior(data.counts, mask)`, and then measure it. Would more documents help?

# %% tags=["solution"]
label_rng = np.random.RandomState(seed)
prior_estimates = []
for _ in range(20):
    is_positive = sample(data.truth, 0.5, label_rng)
    prior_estimates.append(estimate_prior(data.counts, sample(is_positive, 0.8, label_rng)))
print(f"true prior {is_positive.mean():.3f}, whole topic {data.truth.mean():.3f}")
print(f"median estimate {np.median(prior_estimates):.3f}")

# %% [markdown] tags=["solution"]
# The estimate is near the fraction of the whole topic, twice the true prior. Labelling 80% of a
# random half is the same as labelling 40% of the topic, so no amount of data could tell them apart.
# Irreducibility has failed. Only better features, or known negatives, would help.

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.5, 0):
    assert abs(np.median(prior_estimates) / data.truth.mean() - 1) < 0.15
