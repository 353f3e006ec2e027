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
# # PUClassifier: self-training with soft labels
#
# With forty labelled positives, Biased-SVM selects among 620 hyperparameter pairs on a validation
# set of twelve. Can we avoid model selection altogether? This chapter's method is our own. It takes
# spies, unequal costs and naive Bayes from {cite:t}`liu2003`, graded labels from {cite:t}`liu2011`,
# and one identity from {cite:t}`elkan2008`.
#
# ```{admonition} Goals
# :class: tip
# - Estimate the label frequency from a calibration curve, and train on the resulting soft labels.
# - Know why recall can be estimated, while precision can only be bounded.
#
# Builds on {doc}`spies </book/methods/spies>`, {doc}`Biased-SVM </book/methods/biased_svm>` and
# {doc}`MLEL </book/methods/levels>`. About 45 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"

# %% tags=["hide-input", "worksheet"]
import warnings
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import expit

from pu_lib import DegenerateFitWarning, PUClassifier
from pu_lib.experiments.lessons import lesson
from pu_lib.methods import label_model, relabelling
from pu_lib.methods.pu_classifier import ROUNDS, apply_sublinear_tf, compute_word_weights
from pu_lib.metrics import confusion
from pu_lib.plots import LABELLED, REPRODUCED, note, score_strips, show, slider, subplots, table
from pu_lib.weighting import Weighting

# %% [markdown]
# ## Estimating the label frequency
#
# Suppose that a classifier sorts 1,000 documents into three bins.
#
# | Scores | Documents | Labelled | Fraction |
# |---|---|---|---|
# | high | 50 | 20 | 0.4 |
# | medium | 100 | 10 | 0.1 |
# | low | 850 | 0 | 0 |
#
# Table: An invented example of the labelled fraction in three ranges of scores.
#
# If the top bin is all positive, the label frequency is $\gamma = 0.4$. If positives are selected
# completely at random (SCAR), that holds in every bin. So the middle bin has $10/0.4 = 25$
# positives, and 15 of them are among its 90 unlabeled documents.
#
# Let $p(z)$ be the probability that a new document with score $z$ is positive, and $q(z)$ the same
# for a document in $U$. Then
#
# $$
# \begin{aligned}
# \Pr[s = 1 \mid z] &= \gamma\, p(z), \\
# q(z) &= \frac{(1 - \gamma)\, p(z)}{1 - \gamma\, p(z)}.
# \end{aligned}
# $$
#
# The method learns a score from the *soft labels* $q$, fits $p$ to that score, and recomputes $q$.
#
# ## Cross-validated scores
#
# Labelled and hidden positives must score alike, which fails on training data. We use 16-fold
# cross-validation, so that every positive is a spy. Each *fold model* runs the whole method without
# one fold, and gives that fold its *held-out scores*. {doc}`The solver <solver>` fits all sixteen
# at once.

# %% tags=["worksheet"]
data = lesson(corpus, fraction=0.3, seed=seed)

# %%
vectors = Weighting(compute_word_weights(data.counts)).vectors(apply_sublinear_tf(data.counts))
round_iterator = relabelling.relabelling_rounds(
    vectors, data.labelled, relabelling.rare_word_bayes, seed
)
rounds = list(islice(round_iterator, ROUNDS))
first_round = rounds[0]

# %% tags=["hide-input"]
training_scores = first_round.model.scores(vectors)
figure, axes = subplots(2, 1, height=4, sharex=True)
for ax, scores, title in zip(
    axes, [training_scores, first_round.scores], ["Training", "Held out"], strict=True
):
    score_strips(ax, scores, data.kinds, limits=(-2, 6))
    ax.set(title=title, xlabel="")
axes[1].set_xlabel("score z")
show(
    figure,
    alt="In training, labelled positives score above hidden ones. Held out, they score alike.",
    caption=f"First-round training and held-out scores for the topic *{data.topic}*, at γ = 0.3.",
)
score_gaps = [
    z[data.labelled].mean() - z[data.hidden].mean() for z in (training_scores, first_round.scores)
]
note(training_gap=score_gaps[0], held_out_gap=score_gaps[1], n_labelled=data.labelled.sum())

# %% tags=["remove-cell"]
if (corpus, seed) == ("scipy", 0):
    assert abs(score_gaps[1]) < score_gaps[0] / 2

# %% [markdown]
# Labelled positives score {{ training_gap }} above hidden ones in training, and the difference is
# {{ held_out_gap }} when they are held out.
#
# A near-duplicate in another fold leaks the label, and pushes the estimate of $\gamma$ towards 1.
# So `PUClassifier` trains on one row per group of near-duplicates: rows with a cosine above 0.9, or
# labelled positives that share most of their rarer words.
#
# ## The score
#
# If word $j$ occurs $n_{ij} > 0$ times in document $i$, and in $\mathrm{df}_j > 1$ of $N$
# documents, then $\mathrm{idf}_j = \log (N / \mathrm{df}_j)$ and
#
# $$
# x_{ij} \propto (1 + \log n_{ij})\,(\mathrm{idf}_j + 0.5),
# $$
#
# with $\|x_i\| = 1$. Words of a single document are dropped, as they would be in a new document.
#
# ### An SVM with soft labels
#
# MLEL searches for one cost per level. We instead give row $i$ its likelier label
# $y_i = \operatorname{sign}(2 q_i - 1)$ and the confidence $c_i = |2 q_i - 1|$, and fit a
# {doc}`weighted SVM <solver>` with the costs
#
# $$
# C_i = \begin{cases} 2 c_i & y_i = +1 \\ 2 c_i\, (c_+ / c_-)^\beta & y_i = -1. \end{cases}
# $$
#
# Here $c_+$ and $c_-$ are the classes' total confidences. In the first round $\beta = 1$, which
# balances the classes. Later the negatives are less noisy, and $\beta = 1/2$.
#
# ### An ensemble of five scorers
#
# *Wheat* depends on one word, and a newsgroup on hundreds of rare ones. So each fold model combines
# five linear scorers.
#
# | Scorer | Weight of word $j$ | Suits | Candidate coefficients |
# |---|---|---|---|
# | discriminative | the SVM's $w_j$ | any topic | 1 |
# | generative | naive Bayes's $u_j$ | rare words | 0.2, 0.6, 1.4 |
# | keywords | $w_j \lvert w_j \rvert$ | a few key words | 0, 0.4, 1.2 |
# | centroid | the mean of $x_{ij}$ over $P$ | few labels | $0.3 h$, $2 h$, $8 h$ |
# | first round | the first round's $w_j$ | few labels | $0.5 h$ |
#
# Table: The scorers that `PUClassifier` blends, and their candidate coefficients.
#
# The last two decay with $h = \min(1, 20/|P|)^2$. Naive Bayes uses the totals
# $A_j = \sum_i q_i x_{ij}$ and $B_j = \sum_i (1 - q_i) x_{ij}$, with
# $\rho^2 = \sum_j A_j / \sum_j B_j$, and emphasises rare words:
#
# $$
# u_j = \mathrm{idf}_j^2\, \log \frac{A_j / \rho + 0.05}{B_j \rho + 0.05}.
# $$
#
# Each scorer is standardised. One coefficient per scorer makes a *blend* $\lambda$, so there are
# 27. If a blend's held-out scores have standard deviation $\sigma(\lambda)$ and give row $i$ the
# rank $r_i(\lambda)$, the score $z$ uses the average
#
# $$
# \begin{aligned}
# \bar\lambda &= \frac{\sum_\lambda \omega(\lambda)\, \lambda / \sigma(\lambda)}
#                     {\sum_\lambda \omega(\lambda)}, \\
# \omega(\lambda) &= \prod_{i \in P} \bigl(r_i(\lambda) + m\bigr)^{-8}.
# \end{aligned}
# $$
#
# The offset $m$ is the previous round's estimated number of positives, at first $|P|$, so the order
# among the top positives hardly matters. With few labels the weights $\omega$ are similar. With
# many, the best blend dominates.

# %% [markdown]
# ## The calibration curve
#
# With {{ n_labelled }} labels we cannot afford many bins, so we fit a smooth curve:
#
# $$
# \begin{aligned}
# \frac{p(z)}{1 - p(z)} &= e^{a t + b} + e^{f}, \\
# t &= \operatorname{asinh}\frac{z - z_0}{\tau}.
# \end{aligned}
# $$
#
# This is logistic regression with two changes. The floor $e^f$ allows for positives without
# informative words, and the asinh compresses high scores. Its centre $z_0$ is the lower quartile of
# the scores of $U$. Its width $\tau$ is their median minus their 5th percentile, plus 0.4 standard
# deviations of all scores.
#
# With $p_i = p(z_i)$ at the held-out scores, we choose $a$, $b$, $f$ and $\gamma$ to maximise the
# log posterior
#
# $$
# \begin{aligned}
# L = {} & \sum_{i \in P} \log \gamma p_i + \sum_{i \in U} \log(1 - \gamma p_i) \\
# & + \log \sum_{i \in U} (1 - p_i) - \sum_k \frac{(\theta_k - \mu_k)^2}{2 s_k^2}.
# \end{aligned}
# $$
#
# The first line is the log-likelihood. The third term acts as one known negative, against solutions
# in which all of $U$ is positive. The last is a normal prior, since a few labels cannot determine
# the shape.
#
# | $\theta_k$ | $\log a$ | $a \bar t + b$ | $f$ | $\operatorname{logit} \gamma$ |
# |---|---|---|---|---|
# | $\mu_k$ | $1.75 + 0.5 \kappa$ | $1.25 + 2.5 \kappa$ | $-6$ | $0$ |
# | $s_k$ | 0.2 | 2 | 3 | 5 |
#
# Table: The normal priors on the calibration curve's parameters: means and standard deviations.
#
# Here $\bar t$ is the mean of $t$ over $P$. Usually $\kappa = 0$. If $\bar t$ is $d > 3.7$ standard
# deviations of $P$ above 0, the classes are well separated and the curve is steeper:
# $\kappa = \frac{|P| - 1}{|P| + 4} \log \frac{\min(d, 20)}{3.7}$.
#
# (label-model-gradient)=
# ```{admonition} The gradient of $L$
# :class: dropdown
# Let $g_i$ be the derivative of row $i$'s log-likelihood with respect to $\log \gamma p_i$: 1 on
# $P$, and $1 - 1/(1 - \gamma p_i)$ on $U$. The log-odds are $\ell_i = \log(e^{a t_i + b} + e^f)$,
# and $\partial \log p_i / \partial \ell_i = 1 - p_i$. So $D_i = \partial L / \partial \ell_i$ is
#
# $$
# g_i (1 - p_i) - [i \in U]\, \frac{p_i (1 - p_i)}{\sum_{k \in U} (1 - p_k)}.
# $$
#
# A fraction $v_i = e^{a t_i + b - \ell_i}$ of the odds comes from the first term, whose exponent is
# $e^{\theta_1} (t_i - \bar t) + \theta_2$. Hence
#
# $$
# \nabla_\theta L = \sum_i \begin{pmatrix}
# D_i v_i\, a (t_i - \bar t) \\ D_i v_i \\ D_i (1 - v_i) \\ (1 - \gamma) g_i
# \end{pmatrix} - \frac{\theta - \mu}{s^2}.
# $$
#
# {source}`pu_lib.methods.label_model.negative_log_posterior` computes this for L-BFGS, with $U$
# pooled into at most 200 weighted bins.
# ```

# %% tags=["hide-input"]
curve, z = first_round.curve, first_round.scores
bins = pd.DataFrame({"z": z, "labelled": data.labelled, "positive": data.truth})
bin_size = data.truth.sum() // 5
bins = bins.groupby((-z).argsort().argsort() // bin_size).mean()
grid = np.linspace(z.min(), z.max(), 200)
figure, ax = subplots(height=3.2)
ax.plot(bins["z"], bins["labelled"], "o", color=LABELLED, label="fraction labelled")
ax.plot(grid, curve.label_rate * expit(curve.log_odds(grid)), color=LABELLED, label="fit: γ p(z)")
ax.plot(grid, expit(curve.log_odds(grid)), color=REPRODUCED, label="p(z)")
ax.plot(bins["z"], bins["positive"], "x", color="black", label="fraction positive")
ax.set(xlabel="held-out score z", ylabel="fraction of a bin")
ax.legend(loc="upper left")
show(
    figure,
    alt="The labelled fraction rises with the score and levels off well below one. Rescaled to "
    "level off at one, the curve follows the true fraction of positives.",
    caption=f"The fitted calibration curve, with bins of {bin_size} documents. The fit uses only "
    "the labels (dots), and not the true classes (crosses).",
)
note(gamma=curve.label_rate, true_gamma=data.labelled.sum() / data.truth.sum())

# %% [markdown]
# The lower curve levels off at {{ gamma }}, our estimate of $\gamma$; the true value is
# {{ true_gamma }}. Dividing by it gives the upper curve.
#
# ## Relabelling
#
# By the formula for $q$, having no label multiplies a row's odds by $1 - \gamma$. Each fold model
# updates its soft labels on $U$ by
#
# $$
# \frac{q_i}{1 - q_i} = \pi^{0.55}\, (1 - \gamma)\,
# \frac{p(z_i - \delta_i)}{1 - p(z_i - \delta_i)}.
# $$
#
# Three details keep the loop from reinforcing its errors.
#
# - $z_i$ is that fold model's own score. Another's would leak the held-out labels.
# - $\delta_i$ is the row's own term in its SVM score, $\alpha_i y_i \|x_i\|^2$, scaled as in the
#   blend. It only repeats the row's previous label, so we subtract it. Otherwise a hidden
#   positive that was once labelled negative would tend to stay so.
# - $\pi$ is the mean of $p$ over all rows. Its factor stops a rare class from drifting into related
#   topics, of which it has more than a frequent class.


# %% tags=["hide-input"]
def plot_round(round_number):
    round_result = rounds[round_number - 1]
    figure, ax = subplots(height=2.5)
    margins = round_result.scores - round_result.curve.boundary
    score_strips(ax, margins, data.kinds, threshold=0, limits=(-3.5, 4.5), xlabel="held-out score")
    ax.set_title(f"Round {round_number}: γ is estimated at {round_result.curve.label_rate:.2f}")
    return figure


slider(
    plot_round,
    range(1, ROUNDS + 1),
    label="round",
    alt="From round to round, labelled and hidden positives move away from the negatives.",
    caption="Held-out scores in each round of relabelling, shifted so that $p = 0.5$ at 0. Each "
    "strip's label counts its documents above that threshold.",
)
round_f1 = [
    confusion(data.truth, round_result.scores > round_result.curve.boundary).f1
    for round_result in rounds
]
note(first_round_f1=round_f1[0], last_round_f1=round_f1[-1])

# %% tags=["remove-cell"]
if (corpus, seed) == ("scipy", 0):
    assert round_f1[-1] > round_f1[0]

# %% [markdown]
# Hidden positives become training data, and the held-out F1 score rises from {{ first_round_f1 }}
# to {{ last_round_f1 }}.
#
# ```{prf:algorithm} PUClassifier
# :nonumber:
#
# 1. Keep one row per group of near-duplicates, and split the rows into sixteen folds.
#    Set $q = 1$ on $P$, and $q = 0$ on $U$.
# 2. Repeat four times:
#    1. Fit each fold model's five scorers to $q$.
#    2. Blend them by $\bar\lambda$, from the held-out ranks of $P$.
#    3. Fit $\gamma\, p(z)$ to the held-out scores, by maximising $L$.
#    4. Update each fold model's $q$ on $U$.
# 3. Average the fold models. Classify a new document as positive if $p > 0.5$.
# ```
#
# {doc}`results` tests the tuned constants on held-out topics.
#
# One correction precedes step 3. If only the clearest positives are labelled, the curve never
# levels off, and underestimates the prior. Unless `prior` is given, {doc}`a heuristic
# </book/later/biased_labels>` detects that, and refits the curve with a larger prior.
#
# ## Estimating recall and bounding precision

# %% tags=["worksheet"]
model = PUClassifier(random_state=seed).fit(data.counts, data.labelled)

# %% [markdown]
# **Recall can be estimated.** Under SCAR, the fraction of held-out labelled positives above the
# threshold is a binomial proportion. We widen its confidence interval by 0.03 at each end, since
# the fold models are not the final classifier, and the same labels set the threshold.
#
# **Precision is {doc}`not identifiable </book/later/theory>`.** The data give only an upper bound
# {cite:p}`blanchard2010`. If a threshold passes a fraction $r$ of the positives and $u$ of $U$, at
# most $u / r$ of $U$ is positive. We take the lowest such bound over a few thresholds, allowing for
# sampling error. Among the predicted positives, the same argument bounds the precision.

# %% tags=["hide-input"]
test_metrics = data.test(model)
unlabeled_metrics = confusion(data.truth[~data.labelled], model.training_positive_[~data.labelled])
true_values = {
    "recall_interval_": ("recall on new documents", test_metrics.recall),
    "pile_recall_interval_": ("recall in U", unlabeled_metrics.recall),
    "precision_bound_": ("precision on new documents", test_metrics.precision),
    "pile_precision_bound_": ("precision in U", unlabeled_metrics.precision),
    "prior_bound_": ("class prior", data.truth.mean()),
}


def format_estimate(name):
    value = getattr(model, name)
    return f"at most {value:.2f}" if "bound" in name else f"{value[0]:.2f} to {value[1]:.2f}"


table_rows = [
    (name, quantity, format_estimate(name), true_value)
    for name, (quantity, true_value) in true_values.items()
]
table(
    pd.DataFrame(table_rows, columns=["attribute", "quantity", "estimate", "true value"]),
    index=False,
    caption="`PUClassifier`'s 90% confidence intervals and upper bounds, with the true values.",
)

# %% [markdown]
# To measure precision, {doc}`give answers to find <own_files>`.
#
# For the same reason, `predict_proba` exists only if you give the class prior.
# `PUClassifier(prior=0.1)` fixes $\gamma$, and offers $p$ as `predict_proba` and $q$ as
# `training_probability_`. Each is shifted to a mean of 0.1, with $q = 1$ on $P$. For $p$, each row
# is also held out from the word weights, as a new document is.
#
# In `fit`, the masks `negatives` and `found` fix rows at $q = 0$ and $q = 1$. For $U$ itself, use
# the ranking `training_score_` and the predictions `training_positive_`. The model is linear, so
# each score can be explained by its words.

# %%
top_indices = np.argsort(-np.where(data.labelled, -np.inf, model.held_out_score_))[:5]
top_words = [", ".join(row) for row in model.telling_words(data.counts[top_indices], data.words)]
top_documents = {
    "score": model.held_out_score_[top_indices],
    "true class": data.kinds[top_indices],
    "words": top_words,
}
table(
    pd.DataFrame(top_documents),
    index=False,
    caption="The five top-scoring unlabeled documents, and the words that contribute most.",
)

# %% [markdown]
# These words should describe the topic, and not the source.
#
# With `features="vectors"` the rows can be dense embeddings. Keywords and naive Bayes then drop
# out, and a linear discriminant replaces the SVM:
#
# $$
# w = (\Sigma + \epsilon I)^{-1} (\mu_+ - \mu_-).
# $$
#
# The class means $\mu_\pm$ are weighted by $q$ and $1 - q$, $\Sigma$ is the covariance of all rows,
# and $\epsilon$ is a quarter of its mean eigenvalue.
#
# ## Limitations
#
# How many labels are needed?

# %% tags=["hide-input"]
rng, trials = np.random.RandomState(seed), []
for n_labelled in np.repeat([3, 5, 10, 20, 40, 80], 5):
    labelled = np.zeros_like(data.truth)
    labelled[rng.permutation(np.flatnonzero(data.truth))[:n_labelled]] = True
    with warnings.catch_warnings(action="ignore", category=DegenerateFitWarning):
        trial_model = PUClassifier(random_state=seed).fit(data.counts, labelled)
    width = np.ptp(trial_model.recall_interval_)
    trials.append({"n_labelled": n_labelled, "f1": data.test(trial_model).f1, "width": width})
trials = pd.DataFrame(trials)

figure, axes = subplots(1, 2, height=2.8)
axis_labels = {"f1": "test F1 score", "width": "width of the recall interval"}
for ax, (column, label) in zip(axes, axis_labels.items(), strict=True):
    ax.plot(np.log(trials["n_labelled"]), trials[column], "o", color=REPRODUCED, alpha=0.5)
    ax.set_xticks(np.log(trials["n_labelled"].unique()), trials["n_labelled"].unique())
    ax.set(xlabel="labelled positives", ylabel=label, ylim=(0, 1))
show(
    figure,
    alt="With three or five labels, F1 scores vary widely and the recall interval is wide. With "
    "forty or more, they are high and the interval is narrow.",
    caption="Learning curves of `PUClassifier`, with five random labelled sets of each size.",
)

# %% tags=["remove-cell"]
trial_means = trials.groupby("n_labelled").mean()
if (corpus, seed) == ("scipy", 0):
    assert trial_means["width"][40] < trial_means["width"][5] / 2
    assert trial_means["f1"][40] > trial_means["f1"][5]

# %% [markdown]
# With a few labels the result depends on the draw, and the wide interval shows it. One label gives
# a ranking, but no threshold. Aim for thirty.
#
# More labels do not repair the assumptions. If the top bin includes negatives, they are taken for
# hidden positives, and the bounds hold but are loose. If you labelled one subtopic, the method
# finds that subtopic, and reports the recall *on it alone*.
#
# ```{question}
# `precision_bound_` is 0.95. What do you know about the precision?
#
# - [ ] It is about 0.95.
#
#   Only if the top-scoring documents are all positive, which $P$ and $U$ cannot show.
# - [x] It is probably not above 0.95, and may be far below.
#
#   Negatives that score like positives lower the precision, but not the bound.
# - [ ] It is at least 0.95.
#
#   No lower bound is possible: $U$ might contain no positive.
# ```
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: an impure top bin
#
# Three bins hold 50, 100 and 850 documents, of which 20, 10 and 0 are labelled. Estimate the
# number of positives if the top bin is all positive. What is it if only 40 of those 50 are?

# %% [markdown] tags=["solution"]
# First $\gamma = 20/50$, and the 30 labels imply 75 positives. Then $\gamma = 20/40$, and they
# imply 60. The observed counts are the same, and a pure top bin gives the largest number that fits
# them.

# %% [markdown] tags=["exercise"]
# Code: the best threshold
#
# If we classify the $k$ most probable unlabeled rows as positive, the expected F1 score is about
# twice the sum of their probabilities, divided by $k$ plus the sum of all. Set `expected_f1` to its
# values for $k = 1, 2, \dots$, given the sorted probabilities `q`. Compare the probability at the
# best $k$ with half of the best F1 score.

# %% tags=["solution"]
calibrated_model = PUClassifier(prior=data.truth.mean(), random_state=seed)
calibrated_model.fit(data.counts, data.labelled)
q = np.sort(calibrated_model.training_probability_[~data.labelled])[::-1]
# BEGIN SOLUTION
expected_f1 = 2 * q.cumsum() / (np.arange(1, len(q) + 1) + q.sum())
# END SOLUTION
print(f"last probability {q[expected_f1.argmax()]:.2f}, F1/2 = {expected_f1.max() / 2:.2f}")
print(f"the library's threshold is {label_model.best_threshold(q):.2f}")

# %% tags=["check"]
reference_f1 = [2 * q[:k].sum() / (k + q.sum()) for k in range(1, len(q) + 1)]
assert np.allclose(expected_f1, reference_f1), "use the cumulative sum of the probabilities"

# %% [markdown] tags=["solution"]
# One more row adds $2q$ to the numerator and 1 to the denominator, so it helps exactly when
# $q > F_1/2$. The harder the problem, the lower the threshold.

# %% [markdown] tags=["exercise"]
# Open: no hidden positives
#
# Remove the hidden positives (`data.hidden`) from the training rows, and refit `PUClassifier`. What
# should $\gamma$ be now? How many unlabeled rows are classified as positive, and why?

# %% tags=["solution"]
# BEGIN SOLUTION
X, s = data.counts[~data.hidden], data.labelled[~data.hidden]
with warnings.catch_warnings(action="ignore", category=DegenerateFitWarning):
    reduced_model = PUClassifier(random_state=seed).fit(X, s)
false_positives = reduced_model.training_positive_ & ~s
gamma = s.mean() / reduced_model.prior_bound_
print(f"γ is at least {gamma:.2f}, and {false_positives.sum()} rows are false positives")
# END SOLUTION

# %% [markdown] tags=["solution"]
# Every positive has a label, so $\gamma = 1$, and the factor $1 - \gamma$ makes $q = 0$. The bound
# from `prior_bound_` falls short of 1: it allows for sampling error, and some negatives score like
# positives. Those are the false positives, and `telling_words` shows what they share with $P$.
