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
# # Step 2 by expectation-maximisation (EM)
#
# Step 1 leaves three sets: the labelled positives $P$, the reliable negatives $RN$, and the
# remainder, $Q = U - RN$. Two sets are enough to train naive Bayes. But most of the hidden
# positives are in the third. Can *semi-supervised learning* make use of them?
#
# ```{admonition} Goals
# :class: tip
# - Run the EM algorithm by hand and in NumPy, and state its objective.
# - Derive S-EM's rule for model selection.
# - Show by experiment why EM does harm when the negatives span many topics.
#
# This builds on {doc}`naive Bayes </book/methods/naive_bayes>` and {doc}`the first steps
# </book/methods/one_dnf>`. Allow 45 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects an example topic
fraction = 0.3  # γ: the fraction of the positives that is labelled

# %% tags=["remove-cell"]
is_default_run = (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0)

# %% tags=["hide-input", "worksheet"]
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import softmax

from pu_lib import NaiveBayes, TwoStepClassifier, compare
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.methods.em import em_iterations, select_em_iteration
from pu_lib.methods.one_dnf import one_dnf_negatives
from pu_lib.methods.rocchio import rocchio_negatives
from pu_lib.metrics import confusion
from pu_lib.plots import CYCLE, HIDDEN, NEGATIVE, note, show, subplots, table
from pu_lib.weighting import Documents

# %% [markdown]
# ## The E step and the M step
#
# Take the pocket corpus, with the reliable negatives that 1-DNF finds in it.

# %% tags=["worksheet"]
pocket = pocket_lesson()
counts, labelled = pocket.counts.toarray(), pocket.labelled
pocket_rn = one_dnf_negatives(counts, labelled)

# %% tags=["hide-input"]
set_names = np.select([labelled, pocket_rn], ["P", "RN"], "Q")
words = [" ".join(pocket.words.repeat(row)) for row in pocket.frame().to_numpy()]
table(
    pd.DataFrame({"set": set_names, "kind": pocket.kinds, "words": words}, pocket.frame().index),
    caption="The pocket corpus, divided into $P$, $RN$ and $Q$ by 1-DNF.",
)

# %% tags=["remove-cell"]
assert (np.flatnonzero(pocket_rn) + 1).tolist() == [8, 12, 13, 14]
assert (pocket.counts[pocket.labelled].sum(), pocket.counts[pocket_rn].sum()) == (15, 13)
odds = (0.1 * 1.1 * 0.1 / 16.4**3) / (0.1 * 0.1 * 1.1 / 14.4**3)
probability = odds / (1 + odds)
note(odds=odds, positive_probability=probability, negative_probability=1 - probability)


# %% [markdown]
# Train naive Bayes on $P$ and $RN$ alone, and apply it to document 9, *match star team*. The priors
# are equal. $P$ has 15 words and $RN$ has 13, and smoothing with $\lambda = 0.1$ adds 1.4 to each
# total. *Star* occurs once in $P$, *team* once in $RN$, and *match* in neither. The odds of the
# positive class are
#
# $$
# \frac{0.1 \times 1.1 \times 0.1 \,/\, 16.4^3}{0.1 \times 0.1 \times 1.1 \,/\, 14.4^3}
# = {{ odds }},
# $$
#
# a posterior probability of {{ positive_probability }}. We let document 9 count as
# {{ positive_probability }} of a positive and {{ negative_probability }} of a negative, do the same
# for the rest of $Q$, and train again. *Match* now has counts in both classes. The new classifier
# gives new soft labels, and so on.
#
# This is the **EM** algorithm, and the classes of $Q$ are its *latent variables*. It needs no new
# formula, because $\Pr(c_j \mid d_i)$ in the equations of {cite:t}`liu2003` need not be 0 or 1. The
# **M step** estimates the parameters. With $N(x_t, d_i)$ occurrences of word $x_t$ in document
# $d_i$,
#
# $$
# \Pr(c_j) = \frac{\sum_i \Pr(c_j \mid d_i)}{|D|}, \tag{1}
# $$
#
# $$
# \begin{aligned}
# & \Pr(x_t \mid c_j) = \\
# & \frac{\lambda + \sum_i N(x_t, d_i) \Pr(c_j \mid d_i)}
# {\lambda |V| + \sum_{s,i} N(x_s, d_i) \Pr(c_j \mid d_i)}.
# \end{aligned} \tag{2}
# $$
#
# The **E step** computes the posteriors, from the words $x_{d_i,k}$ of each document:
#
# $$
# \begin{aligned}
# & \Pr(c_j \mid d_i) = \\
# & \frac{\Pr(c_j) \prod_k \Pr(x_{d_i,k} \mid c_j)}
# {\sum_r \Pr(c_r) \prod_k \Pr(x_{d_i,k} \mid c_r)}.
# \end{aligned} \tag{3}
# $$
#
# (liu2003-figure-4)=
# ```{prf:algorithm} EM with naive Bayes, after Figure 4 of Liu 2003
# :nonumber:
#
# 1. Fix the label of $P$ as positive, and that of $RN$ as negative. Leave $Q$ out for now.
# 2. M step: train naive Bayes by equations (1) and (2).
# 3. E step: give each document of $Q$ its posteriors from equation (3).
# 4. Go back to line 2, now with $Q$, until those converge.
# ```
#
# In the code, `memberships` is $\Pr(c_j \mid d_i)$, with the positive class in the first column. A
# row of zeros leaves its document out.


# %% tags=["live", "worksheet"]
def iterate_em(counts, class_masks, n_iter, smoothing=0.1):
    """Yield each iteration's log priors and log word probabilities, and the posteriors of Q."""
    memberships = np.column_stack(class_masks).astype(float)
    in_q = ~memberships.any(axis=1)
    for _ in range(n_iter):
        log_prior = np.log(memberships.sum(axis=0) / memberships.sum())  # equation (1)
        smoothed = smoothing + counts.T @ memberships
        log_word_probs = np.log(smoothed / smoothed.sum(axis=0))  # equation (2)
        log_joint = counts[in_q] @ log_word_probs + log_prior
        log_marginal = np.logaddexp.reduce(log_joint, axis=1, keepdims=True)
        memberships[in_q] = np.exp(log_joint - log_marginal)  # equation (3)
        yield log_prior, log_word_probs, memberships[in_q]


smoothing = 0.1  # λ
pocket_models = list(iterate_em(counts, [labelled, pocket_rn], 8, smoothing))
print("Q:", np.flatnonzero(~labelled & ~pocket_rn) + 1)
for iteration, (_, _, posteriors) in enumerate(pocket_models, 1):
    print(f"{iteration}:", *(f"{posterior:.2f}" for posterior in posteriors[:, 0]))

# %% [markdown]
# **Try it.** Each row gives the posteriors of the positive class after one iteration. Set
# `smoothing` to 1. Do documents 9 and 11 still end as negatives?

# %% tags=["hide-input"]
library_iterations = em_iterations(counts, labelled, pocket_rn, smoothing)
for (_, _, posteriors), expected in zip(pocket_models, library_iterations, strict=False):
    expected_scores = expected.model.scores(counts[set_names == "Q"])
    assert np.allclose(posteriors[:, 0], 1 / (1 + np.exp(-expected_scores)))

# %% tags=["remove-cell"]
q_posteriors = pd.DataFrame(
    [posteriors[:, 0] for _, _, posteriors in pocket_models],
    columns=np.flatnonzero(set_names == "Q") + 1,
)
assert np.isclose(q_posteriors.loc[0, 9], probability)
assert q_posteriors[[9, 11]].iloc[0].min() > 0.35 > 0.05 > q_posteriors[[9, 11]].iloc[-1].max()
assert q_posteriors[[5, 6, 7, 10]].min(axis=None) > 0.85
*_, (_, _, laplace_posteriors) = iterate_em(counts, [labelled, pocket_rn], 8, smoothing=1)
assert (laplace_posteriors[:, 0] > 0.5).all()


# %% [markdown]
# With $\lambda = 0.1$, documents 9 and 11 share *match*, *star* and *team*, and pull each other to
# the negative side, where they belong. Document 10, *crew match*, shows the danger: its first soft
# label is wrong, and its own words then confirm it.
#
# (em-objective)=
# ## The objective: the log posterior
#
# Naive Bayes is a *generative model*: it gives each document a probability. With $\Pr(d, c)$ for
# the numerator of equation (3), the **log likelihood** of the training documents is
#
# $$
# \begin{aligned}
# L = {} & \sum_{d \in P} \log \Pr(d, +) \\
# & + \sum_{d \in RN} \log \Pr(d, -) \\
# & + \sum_{d \in Q} \log \sum_{c} \Pr(d, c).
# \end{aligned}
# $$
#
# Without smoothing, no iteration can lower $L$. But Lidstone smoothing makes equation (2) a
# *maximum a posteriori* (MAP) estimate, under a Dirichlet prior with parameter $\lambda + 1$. So EM
# raises the parameters' **log posterior**, which up to a constant is
#
# $$
# J = L + \lambda \sum_{t, j} \log \Pr(x_t \mid c_j).
# $$
#
# The E step builds a lower bound on $J$ that touches it at the current model, and the M step
# maximises that bound.


# %%
def compute_objectives(counts, labelled, rn, model, smoothing=0.1):
    """Return the log likelihood L and the log posterior J of `model`."""
    log_prior, log_word_probs, _ = model
    log_joint = counts @ log_word_probs + log_prior
    q_term = np.logaddexp.reduce(log_joint[~labelled & ~rn], axis=1).sum()
    log_likelihood = log_joint[labelled, 0].sum() + log_joint[rn, 1].sum() + q_term
    return log_likelihood, log_likelihood + smoothing * log_word_probs.sum()


objectives = [compute_objectives(counts, labelled, pocket_rn, m, smoothing) for m in pocket_models]
likelihood_change, posterior_change = np.diff(objectives, axis=0).T

# %% tags=["remove-cell"]
assert (posterior_change > 0).all() and likelihood_change[-1] < -0.001
note(likelihood_drop=-likelihood_change[-1], posterior_gain=posterior_change[-1])

# %% [markdown]
# The difference is real. In the pocket corpus's last iteration, $J$ rises by
# {{ posterior_gain:.4f }}, while $L$ *falls* by {{ likelihood_drop:.4f }}.
#
# Neither measures classification. So we track $J$ and the test metrics on real text, with Rocchio
# as step 1. The topic, `{{ topic }}`, has a close neighbour.

# %% tags=["worksheet"]
data = lesson(corpus, topic or ("linalg" if corpus == "scipy" else ""), fraction, seed)
setting = f"{corpus} corpus, *{data.topic}*, γ = {fraction}"  # for the captions
documents = Documents(data.counts)
rn = rocchio_negatives(documents.vectors, data.labelled)
q_mask = ~data.labelled & ~rn


def predict_positive(counts, model):
    log_prior, log_word_probs, _ = model
    return softmax(counts @ log_word_probs + log_prior, axis=1)[:, 0] > 0.5


def evaluate_model(model):
    return confusion(data.test_truth, predict_positive(data.test_counts, model))


# %%
models = list(iterate_em(data.counts, [data.labelled, rn], n_iter=6))
log_posteriors = np.array(
    [compute_objectives(data.counts, data.labelled, rn, m)[1] for m in models]
)
results = [evaluate_model(model) for model in models]
assert (np.diff(log_posteriors) > -1e-6).all()

# %% tags=["hide-input"]
figure, (left, right) = subplots(1, 2, height=2.8)
iteration_numbers = np.arange(1, 7)
left.plot(iteration_numbers, log_posteriors - log_posteriors[0], "o-", color="black")
left.set(xlabel="iteration", ylabel="gain in $J$", xticks=iteration_numbers, title="Log posterior")
for name, style in [("recall", "^--"), ("f1", "o-"), ("precision", "v--")]:
    values = [getattr(result, name) for result in results]
    right.plot(iteration_numbers, values, style, label=name.replace("f1", "F1"))
right.set(xlabel="iteration", ylabel="score", xticks=iteration_numbers, ylim=(0, 1.05))
right.set_title("Test metrics")
right.legend(ncols=3, loc="lower center", columnspacing=1)
show(
    figure,
    alt="Over six iterations of EM the log posterior rises, while precision and F1 fall.",
    caption=f"EM's objective and test metrics by iteration ({setting}).",
)

# %% tags=["remove-cell"]
note(topic=data.topic, f1_first=results[0].f1, f1_last=results[-1].f1)
if is_default_run:
    assert results[-1].f1 < results[0].f1 - 0.05
    assert results[-1].precision < results[0].precision - 0.1
    assert results[-1].recall >= results[0].recall > 0.8

# %% [markdown]
# $J$ rises, and the F1 score falls from {{ f1_first }} to {{ f1_last }}. Recall stays high while
# precision falls, so the positive class is gaining negatives. Which ones?

# %% tags=["hide-input"]
predictions = [predict_positive(data.counts, model) for model in (models[0], models[-1])]
negative_masks = {
    name: mask & ~data.truth for name, mask in data.topics.items() if name != data.topic
}
ranked_topics = sorted(negative_masks, key=lambda name: -(negative_masks[name] & q_mask).sum())
groups = {f"{data.topic} (hidden)": data.hidden}
groups |= {name: negative_masks[name] for name in ranked_topics[:9]}

figure, axes = subplots(1, 2, height=3.2, sharex=True, sharey=True)
for ax, y_pred, title in zip(axes, predictions, ["Iteration 1", "Iteration 6"], strict=True):
    bars = ax.barh(
        list(groups),
        [100 * y_pred[mask].mean() for mask in groups.values()],
        color=[HIDDEN] + [NEGATIVE] * (len(groups) - 1),
    )
    ax.bar_label(
        bars, [f"{y_pred[mask].sum()} of {mask.sum()}" for mask in groups.values()], padding=3
    )
    ax.set(title=title, xlabel="predicted positive (%)", xlim=(0, 135), xticks=[0, 50, 100])
axes[0].invert_yaxis()
show(
    figure,
    alt="Bars by topic. Most hidden positives are found at once; by iteration 6 most of "
    "one neighbouring topic is classified as positive too, and the other topics "
    "hardly change.",
    caption="The documents of $U$ that EM classifies as positive, by their true topic "
    f"({setting}).",
)

# %% tags=["remove-cell"]
neighbor_fpr = [y_pred[negative_masks[ranked_topics[0]]].mean() for y_pred in predictions]
note(neighbor=ranked_topics[0], fpr_first=neighbor_fpr[0], fpr_last=neighbor_fpr[1])
if is_default_run:
    assert (data.topic, ranked_topics[0]) == ("linalg", "sparse")
    assert predictions[0][data.hidden].mean() > 0.8
    assert neighbor_fpr[0] < 0.25 < 0.75 < neighbor_fpr[1]


# %% [markdown]
# The first classifier had already found most of the hidden positives. EM then absorbed a
# neighbouring topic: the false positive rate on *{{ neighbor }}* went from {{ fpr_first:.0% }} to
# {{ fpr_last:.0% }}. Both subpackages are about matrices.
#
# ## Model misspecification
#
# The model gives each class *one* multinomial distribution. But the negative class is "everything
# else", and its distribution averages many topics. A document on sparse matrices fits a closely
# related topic better than it fits that average. The M step then moves the positive class towards
# it, and more of its kind follow. $J$ keeps rising, since these documents really are described
# better. A model that cannot describe the data is **misspecified**.
#
# {cite:t}`liu2003` blame the same assumption (§6.2, point 7), and we can test it. EM should have no
# trouble when the neighbour is the *only* negative topic. Adding *unrelated* negatives should make
# it absorb the neighbour. So we fix the positives, the neighbour and step 1's decisions, and add
# the other topics one at a time, least related first.


# %%
def compute_neighbor_fpr(data):
    """Return the nearest topic's false positive rate in iterations 1 and 10, by topic count."""
    rn = rocchio_negatives(documents.vectors, data.labelled)
    negative_masks = [
        mask & ~data.truth for name, mask in data.topics.items() if name != data.topic
    ]
    *unrelated, neighbor = sorted(negative_masks, key=lambda mask: (mask & ~rn).sum())
    fpr = []
    for n_added in range(9):
        subset = np.any([data.truth, neighbor, *unrelated[:n_added]], axis=0)
        class_masks = [data.labelled[subset], rn[subset]]
        first, *_, last = iterate_em(data.counts[subset], class_masks, n_iter=10)
        predictions = [predict_positive(data.counts[neighbor], m) for m in (first, last)]
        fpr.append(np.mean(predictions, axis=1))
    return fpr


topics = list(data.topics)[:8]
fpr = np.array([compute_neighbor_fpr(lesson(corpus, name, fraction, seed)) for name in topics])
example_fpr, mean_fpr = np.array(compute_neighbor_fpr(data)), fpr.mean(axis=0)

# %% tags=["hide-input"]
figure, axes = subplots(1, 2, height=3, sharey=True)
titles = [f"{data.topic} against {ranked_topics[0]}", "Mean of eight positive topics"]
for ax, curves, title in zip(axes, [example_fpr, mean_fpr], titles, strict=True):
    ax.plot(range(1, 10), 100 * curves[:, 1], "o-", color=CYCLE[1], label="iteration 10")
    ax.plot(range(1, 10), 100 * curves[:, 0], "s--", color=CYCLE[0], label="iteration 1")
    ax.set(title=title, xlabel="topics in the negative class", xticks=range(1, 10), ylim=(0, 100))
axes[0].set_ylabel("false positive rate (%)")
axes[1].legend()
show(
    figure,
    alt="With one negative topic, the neighbour's false positive rate is low, before "
    "and after EM. As topics are added, the rate after EM rises far above the rate "
    "before it.",
    caption="EM's false positive rate on the nearest topic, as other negative topics are "
    f"added ({corpus} corpus, γ = {fraction}).",
)

# %% tags=["remove-cell"]
n_degraded = int((fpr[:, -1, 1] > fpr[:, 0, 1] + 0.1).sum())
note(fpr_one_topic=example_fpr[0, 1], fpr_nine_topics=example_fpr[-1, 1], n_degraded=n_degraded)
note(mean_fpr_one_topic=mean_fpr[0, 1], mean_fpr_nine_topics=mean_fpr[-1, 1])
if is_default_run:
    fpr_increase = mean_fpr[:, 1] - mean_fpr[:, 0]
    assert fpr_increase[0] < 0.01 and fpr_increase[-1] > 0.1 and 2 <= n_degraded < 8
    assert example_fpr[0, 1] <= example_fpr[0, 0] and example_fpr[-1, 1] > example_fpr[0, 1] + 0.5
    for curves in (example_fpr, mean_fpr):
        assert np.ptp(curves[:, 0]) < np.ptp(curves[:, 1]) / 4

# %% [markdown]
# With one negative topic, EM ends with a false positive rate of {{ fpr_one_topic:.0% }} on
# *{{ neighbor }}*. With nine it is {{ fpr_nine_topics:.0% }} on the same documents, although the
# prior of the negative class has grown. The first classifier makes a few errors, and EM multiplies
# them.
#
# On average the rate goes from {{ mean_fpr_one_topic:.0% }} to {{ mean_fpr_nine_topics:.0% }}. It
# rises by over ten percentage points for {{ n_degraded }} of the eight topics: not every topic has
# a close neighbour.
#
# (liu2003-em-choice)=
# ## Model selection by early stopping
#
# Each iteration gives a classifier, and the last may be the worst. S-EM, which is {doc}`spies
# </book/methods/spies>` followed by EM, therefore stops when the estimated error grows.
# {cite:t}`liu2003` take the rule from {cite:t}`liu2002`, and do not state it.
#
# Let $m$ be the fraction of $U$ that is classified as positive, $e$ the false negative rate, and
# $\pi_U$ the fraction of $U$ that is positive. As fractions of $U$, the false negatives are
# $e\pi_U$ and the true positives $(1 - e)\pi_U$. The rest of $m$ are false positives. So
#
# $$
# \begin{aligned}
# \text{error} &= \underbrace{m - (1 - e)\pi_U}_{\text{false positives}} + e\pi_U \\
# &= m - \pi_U + 2e\pi_U.
# \end{aligned}
# $$
#
# We can count $m$, and estimate $e$ on $P$. Between iterations the term $-\pi_U$ cancels. For the
# $\pi_U$ that remains we use the current estimate, $m_i$. The error changes by about
#
# $$
# \begin{aligned}
# \Delta_i = {} & (m_{i+1} - m_i) \\
# & + 2\,(e_{i+1} - e_i)\,m_i,
# \end{aligned}
# $$
#
# and we select the first classifier $i$ with $\Delta_i > 0$, or the last if there is none.

# %%
predictions = np.array([predict_positive(data.counts, model) for model in models])
m = predictions[:, ~data.labelled].mean(axis=1)
e = 1 - predictions[:, data.labelled].mean(axis=1)
delta = np.diff(m) + 2 * np.diff(e) * m[:-1]

classifier = TwoStepClassifier("rocchio", "em", max_iter=6).fit(data.counts, data.labelled)
assert np.allclose(classifier.history_["flagged"], m[: classifier.n_iter_])
if (delta > 0).any():
    assert classifier.chosen_iteration_ == 1 + np.argmax(delta > 0)

# %% tags=["hide-input"]
columns = {"m": m, "e": e, "Δ": [*delta, np.nan], "test F1": [result.f1 for result in results]}
table(
    pd.DataFrame(columns, pd.Index(iteration_numbers, name="iteration")),
    digits=3,
    caption=f"S-EM's selection criterion Δ by iteration ({setting}). $m$ is the fraction of $U$ "
    "classified as positive, and $e$ the false negative rate on $P$.",
)

# %% tags=["remove-cell"]
if is_default_run:
    assert classifier.chosen_iteration_ == 1 and not e.any()


# %% [markdown]
# $\Delta_1$ is positive, so the rule selects the first classifier, correctly. But $e$ is a training
# error, and stays at 0. The rule has become "stop as soon as more of $U$ is classified as
# positive". What if those documents are hidden positives that step 1 put in $RN$?


# %%
def score_em_iterations(step1, data):
    """Return the test F1 scores of EM's first, selected and last iterations after `step1`."""
    method = TwoStepClassifier(step1, random_state=seed)
    rn = method.find_negatives(data.counts, data.labelled)
    history = list(islice(em_iterations(data.counts, data.labelled, rn), 20))
    _, index = select_em_iteration(history)
    f1 = [confusion(data.test_truth, step.model.scores(data.test_counts)).f1 for step in history]
    return {"first": f1[0], "selected": f1[index], "last": f1[-1], "stops at 1": index == 0}


runs = {
    (step1, gamma, name, split): score_em_iterations(step1, lesson(corpus, name, gamma, split))
    for step1 in ("rocchio", "spy", "nb")
    for gamma in (0.1, 0.5)
    for name in topics
    for split in range(seed, seed + 3)
}
runs = pd.DataFrame.from_dict(runs, orient="index").rename_axis(["step 1", "γ", "topic", "split"])
summary = runs.groupby(["step 1", "γ"], sort=False).mean()
table(
    summary,
    caption="Test F1 score of EM's first, selected and last classifiers, and how often the "
    f"first is selected ({corpus} corpus, mean of eight topics and three splits).",
)

# %% tags=["remove-cell"]
gain = runs["last"] - runs["selected"]
note(first_selected_fraction=runs["stops at 1"].mean(), n_runs=len(runs))
note(n_selected_better=(gain < -0.03).sum(), n_selected_worse=(gain > 0.03).sum())
if is_default_run:
    mean_gain = summary["last"] - summary["selected"]
    assert mean_gain.idxmin() == ("rocchio", 0.5) and mean_gain.min() < -0.03
    assert mean_gain["nb", 0.1] > 0.03
    assert min((gain < -0.03).sum(), (gain > 0.03).sum()) > len(runs) / 10
    assert runs["stops at 1"].mean() > 0.6

# %% [markdown]
# Early stopping helps most after Rocchio at $\gamma = 0.5$, where $RN$ is very pure. At
# $\gamma = 0.1$, naive Bayes's $RN$ contains many positives. There EM would have helped, and the
# rule stops it too soon.
#
# The selected classifier beats the last by more than 0.03 in {{ n_selected_better }} of these
# {{ n_runs }} runs, and loses by that much in {{ n_selected_worse }}. The rule selects the first
# classifier {{ first_selected_fraction:.0% }} of the time. {cite:t}`liu2003` observed the same, and
# we {doc}`test that claim </book/reproduction/claims>`.
#
# ## Results on Reuters

# %%
methods = {"S-EM": TwoStepClassifier("spy", "em"), "naive Bayes": NaiveBayes()}
gammas = [0.1, 0.3, 0.5, 0.7, 0.9]
reuters_runs = compare(methods, "reuters", fractions=gammas, seeds=5, recompute=False)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction").rename_axis(columns="γ")
caption = "Test F1 score of S-EM and naive Bayes on Reuters (ten topics, five seeds)."
table(reuters_f1, caption=caption)

# %% tags=["remove-cell"]
advantage = reuters_f1.loc["S-EM"] - reuters_f1.loc["naive Bayes"]
assert advantage[0.1] > 0.03 and (advantage[[0.3, 0.5, 0.7, 0.9]] < -0.01).all()


# %% [markdown]
# In these recorded runs, S-EM beats naive Bayes alone at $\gamma = 0.1$, and is behind it from 0.3
# on. The {doc}`reproduction </book/reproduction/two_step>` has the published values.
#
# ## Check your understanding
#
# ```{question}
# The log posterior rises in every iteration of EM. What follows about the F1 score?
#
# - [ ] It rises too, though perhaps slowly.
#
#   In our example it fell.
# - [ ] It can fall only if we overfit, and more documents would prevent that.
#
#   The fault is in the model, and not in the sample size.
# - [x] Nothing: it may rise or fall.
#
#   With a misspecified model, a better description of the words can be a worse classifier.
# ```
#
# ```{question}
# A document of $Q$ has the soft label 0.7. What does the M step do with its words?
#
# - [x] It counts 0.7 of each as positive, and 0.3 as negative.
#
#   Equation (2) weights every count by $\Pr(c_j \mid d_i)$.
# - [ ] It counts them all as positive, since 0.7 is above ½.
#
#   That is another method, called *self-training* or *hard EM*.
# - [ ] It counts 0.7 of each as positive, and drops the rest.
#
#   The negative class gets the rest.
# ```
#
# ```{question}
# You add many true negatives on an unrelated topic to $RN$. Can that harm EM?
#
# - [ ] No: correct labels can only help.
#
#   This model must average them with all the other negatives.
# - [x] Yes: the negative class then fits the neighbouring topic less well.
#
#   So the neighbour's documents move to the positive class.
# - [ ] Yes: the larger negative prior rejects the hidden positives.
#
#   The prior moves the log odds very little. It was precision that fell, and not recall.
# ```
#
# ## What to remember
#
# - EM retrains naive Bayes with soft labels on $Q$. With smoothing, it raises the log posterior.
# - One distribution cannot describe many negative topics, so the positive class absorbs its
#   neighbours.
# - S-EM's rule mostly selects the first classifier.
#
# Could we avoid modelling the negatives, and only {doc}`learn a boundary
# </book/methods/iterated_svm>`?
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: one M step
#
# In the pocket corpus, four documents are in $P$ and four in $RN$. Suppose that the E step gives
# the six documents of $Q$ the probabilities 1, 0.9, 1, 0.4, 0.9 and 0.5 of being positive. The last
# three contain the word *match*, once each, and no other document does. What is the new prior
# $\Pr(+)$? Before smoothing, how many occurrences of *match* does each class get?

# %% [markdown] tags=["solution"]
# The probabilities sum to 4.7, so $\Pr(+) = (4 + 4.7)/14 \approx 0.62$. The positive class gets
# $0.4 + 0.9 + 0.5 = 1.8$ occurrences and the negative class $3 - 1.8 = 1.2$. A football word is
# counted more often for space than against it, mainly because of one confident wrong label.

# %% [markdown] tags=["exercise"]
# Code: the error without negatives
#
# Write `compute_error_rate(m, e, pi_u)`: the error rate on $U$ of a classifier that predicts
# positive for a fraction `m` of it, and has the false negative rate `e`. A fraction `pi_u` of $U$
# is positive.


# %% tags=["solution"]
def compute_error_rate(m, e, pi_u):
    # BEGIN SOLUTION
    return m - pi_u + 2 * e * pi_u
    # END SOLUTION


# %% tags=["check"]
y_true_u = data.truth[~data.labelled]
for rate in (0.1, 0.4):  # random classifiers, with both false positives and false negatives
    y_pred = np.random.default_rng(seed).random(len(y_true_u)) < rate
    actual = compute_error_rate(y_pred.mean(), 1 - y_pred[y_true_u].mean(), y_true_u.mean())
    expected = (y_pred != y_true_u).mean()
    assert np.isclose(actual, expected), "sum the false positives and the false negatives"

# %% [markdown] tags=["exercise"]
# Code: one class for each negative topic
#
# If EM fails because one negative class averages many topics, then several negative classes should
# help. The function `iterate_em` takes any number of classes, the positive one first. Set
# `class_masks` to a list of masks: `data.labelled`, and then the reliable negatives `rn` divided by
# topic, with no empty class. The array `topic_ids` gives each document's topic as a number. This
# uses the true topics, so it is a diagnosis and not a method.

# %% tags=["solution"]
topic_ids = np.argmax(list(data.topics.values()), axis=0)
# BEGIN SOLUTION
class_masks = [data.labelled] + [rn & (topic_ids == topic) for topic in np.unique(topic_ids[rn])]
# END SOLUTION
*_, binary_model = iterate_em(data.counts, [data.labelled, rn], n_iter=10)
*_, multiclass_model = iterate_em(data.counts, class_masks, n_iter=10)
print(f"F1 with one negative class: {evaluate_model(binary_model).f1:.2f}")
print(f"F1 with one for each topic: {evaluate_model(multiclass_model).f1:.2f}")

# %% tags=["remove-cell"]
if is_default_run:
    assert evaluate_model(multiclass_model).f1 > evaluate_model(binary_model).f1 + 0.1

# %% tags=["check"]
assert np.array_equal(class_masks[0], data.labelled), "class_masks[0] must be data.labelled"
assert np.array_equal(np.sum(class_masks[1:], axis=0), rn), "class_masks[1:] must partition rn"
n_topics_per_class = [len(set(topic_ids[mask])) for mask in class_masks[1:]]
hint = "class_masks[1:] must have one mask for each topic in rn"
assert n_topics_per_class == [1] * len(set(topic_ids[rn])), hint

# %% [markdown] tags=["solution"]
# The neighbour's reliable negatives now have a distribution of their own, which competes for the
# rest of that topic on equal terms. Without the true topics, one could cluster $RN$.

# %% [markdown] tags=["exercise"]
# Open: let EM overrule step 1
#
# EM, as we ran it, never changes the label of a reliable negative. `em_iterations(data.counts,
# data.labelled, rn)` yields its iterations, and with `relabel_negatives=True` it revises all of
# $U$. When should that help, and when should it hurt? Predict, and then compare the F1 scores of
# the last classifiers.

# %% tags=["solution"]
for relabel in (False, True):
    iterations = em_iterations(data.counts, data.labelled, rn, relabel_negatives=relabel)
    *_, last = islice(iterations, 20)
    f1 = confusion(data.test_truth, last.model.scores(data.test_counts)).f1
    print(f"relabel_negatives={relabel}: F1 = {f1:.2f}")

# %% [markdown] tags=["solution"]
# It can rescue hidden positives that step 1 put in $RN$. But the fixed labels also constrain EM:
# the neighbour's documents in $RN$ keep its words in the negative class. Expect a gain when $RN$
# contains many positives, and a loss when it is pure and a neighbour is close.
