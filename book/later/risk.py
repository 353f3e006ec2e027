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
# # Risk estimators: uPU and nnPU
#
# A classifier is trained by minimising its mean loss. Part of that loss is on the negatives, and we
# have none. With the class prior, we can estimate it anyway.
#
# ```{admonition} Goals
# :class: tip
# - Derive an unbiased estimate of the risk from $P$, $U$ and the class prior.
# - Explain why minimising it drives it below zero.
# - Train with the non-negative risk, on text and on images.
#
# Builds on {doc}`the class prior <class_prior>` and gradient descent. About 50 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.3  # the label frequency γ

# %% tags=["worksheet"]
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression

from pu_lib import NonNegativePU
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.experiments.runner import results
from pu_lib.plots import CYCLE, note, score_strips, show, slider, subplots, table
from pu_lib.selection import sample
from pu_lib.weighting import Documents

# %% [markdown]
# ## Counting errors that we cannot see
#
# Classify a pocket document as positive if it contains *rocket*, and suppose we know that 7 of the
# 14 are positive. How many errors does the rule make?
#
# It accepts three of the four documents of $P$. So it should accept about $\frac34 \times 7 = 5.25$
# positives, and miss 1.75. It accepts 6 documents in all, so about 0.75 are negative. That makes
# $1.75 + 0.75 = 2.5$ errors. The true count is 3: documents 4, 6 and 11.
#
# ## The unbiased risk
#
# A classifier's expected loss is its **risk**. Let $\ell_+(x)$ be its loss if $x$ is positive, and
# $\ell_-(x)$ if it is negative. Write $\mathbb{E}_+$, $\mathbb{E}_-$ and $\mathbb{E}$ for
# expectations over the positives, the negatives and all documents. Then
#
# $$
# R = \pi \, \mathbb{E}_+[\ell_+] + (1-\pi) \, \mathbb{E}_-[\ell_-].
# $$
#
# The negatives are all the documents less the positives:
# $(1-\pi) \, \mathbb{E}_-[\ell_-] = \mathbb{E}[\ell_-] - \pi \, \mathbb{E}_+[\ell_-]$. So
#
# $$
# R = \underbrace{\pi \, \mathbb{E}_+[\ell_+]}_{\text{positive term } R_+}
# + \underbrace{\mathbb{E}[\ell_-] - \pi \, \mathbb{E}_+[\ell_-]}_{\text{negative term } R_-}.
# $$
#
# Under SCAR, a mean over $P$ estimates $\mathbb{E}_+$. In a single training set, a mean over $P$
# and $U$ *together* estimates $\mathbb{E}$. The papers on this method assume case-control sampling,
# and use $U$ alone.
#
# These means give an **empirical risk**, $\hat R = \hat R_+ + \hat R_-$. Minimising it is
# **unbiased PU learning**, or **uPU** {cite:p}`duplessis2014,duplessis2015`. For the **0-1 loss**,
# which counts errors, $\ell_-$ is `y_pred` and $\ell_+$ is `1 - y_pred`.

# %%
pocket = pocket_lesson()
has_rocket, labelled = pocket.frame()["rocket"].to_numpy() > 0, pocket.labelled


# %% tags=["live"]
def compute_risk_terms(y_pred, labelled, prior):
    """Return the positive and negative terms of the empirical risk, for one training set."""
    recall = y_pred[labelled].mean()
    return prior * (1 - recall), y_pred.mean() - prior * recall


positive_term, negative_term = compute_risk_terms(has_rocket, labelled, prior=0.5)
print(f"false negatives: {14 * positive_term:.2f}, false positives: {14 * negative_term:.2f}")

# %% [markdown]
# **Try it.** Pass `prior=0.8`. Which estimate becomes impossible?
#
# *Unbiased* means right on average over the draws of $P$. There are only 35 ways to label four of
# the seven positives.

# %%
labelled_subsets = combinations(np.flatnonzero(pocket.truth), 4)
label_masks = [np.isin(range(14), subset) for subset in labelled_subsets]
error_estimates = [
    14 * sum(compute_risk_terms(has_rocket, mask, prior=0.5)) for mask in label_masks
]

assert np.isclose(np.mean(error_estimates), (has_rocket != pocket.truth).sum())
note(min_errors=min(error_estimates), max_errors=max(error_estimates))

# %% [markdown]
# The estimates run from ${{ min_errors:.0f }}$ errors to {{ max_errors:.0f }}, and their mean is
# exactly 3.
#
# ## Below zero
#
# For a fixed rule, an estimate below zero is only noise. But training *searches* for the lowest
# estimate.

# %% tags=["hide-input"]
rules = {"rocket": has_rocket, "all positives": pocket.truth, "only P": pocket.labelled}
error_table = 14 * pd.DataFrame(
    [compute_risk_terms(rule, pocket.labelled, 0.5) for rule in rules.values()],
    index=list(rules),
    columns=["positive term", "negative term"],
)
error_table["estimate"] = error_table.sum(axis=1)
error_table["true errors"] = [(rule != pocket.truth).sum() for rule in rules.values()]
table(
    error_table,
    caption="Estimated and true error counts (14 times the risk) of three rules on the pocket "
    "corpus. Each row names what its rule accepts.",
)

# %% tags=["remove-cell"]
assert np.allclose(error_table, [[1.75, 0.75, 2.5, 3], [0, 0, 0, 0], [0, -3, -3, 3]])
assert list(np.flatnonzero(has_rocket != pocket.truth) + 1) == [4, 6, 11]
assert min(error_estimates) < 0

# %% [markdown]
# The last rule has memorised $P$. Its recall on $P$ is 1, so the formula credits it with all 7
# positives. It accepts only 4 documents, so it must have $-3$ false positives. It beats the perfect
# classifier, and finds no hidden positive.
#
# The estimator rewards overfitting. The true $R_-$ cannot be negative, so {cite:t}`kiryo2017` clip
# its estimate:
#
# $$
# \hat R_\text{nn} = \hat R_+ + \max(0,\ \hat R_-).
# $$
#
# This **non-negative risk** is biased, and the method is **nnPU**. Memorising $P$ now scores 0, and
# ties with the perfect classifier. Their algorithm breaks the tie: whenever $\hat R_-$ is below 0,
# it takes a step that *raises* it.
#
# ## A surrogate loss
#
# The 0-1 loss has zero gradient almost everywhere. So we give each document a score
# $f = w \cdot x + b$, and use a *surrogate loss* $\ell$, with $\ell_+ = \ell(f)$ and
# $\ell_- = \ell(-f)$. The estimator $\hat R$ is unbiased for any $\ell$. But mere reweighting, as
# in Biased-SVM, minimises
#
# $$
# \begin{aligned}
# & 2\pi \, \mathbb{E}_+[\ell_+] + \mathbb{E}[\ell_-] \\
# & \quad = R + \pi \, \mathbb{E}_+[\ell(f) + \ell(-f)].
# \end{aligned}
# $$
#
# The extra term is harmless if the loss is **symmetric**: $\ell(z) + \ell(-z)$ is constant
# {cite:p}`duplessis2014`. Otherwise it can move the boundary. The hinge loss is not symmetric, and
# a cap does not make it so.

# %% tags=["hide-input"]
z = np.array([0, 0.5, 1, 3])
losses = {
    "hinge": lambda z: np.maximum(0, 1 - z),
    "hinge, capped at 1": lambda z: np.clip(1 - z, 0, 1),
    "sigmoid": lambda z: expit(-z),
}
loss_sums = pd.DataFrame({name: loss(z) + loss(-z) for name, loss in losses.items()}, z).T
table(
    loss_sums.rename(columns="z = {:g}".format),
    caption="$\\ell(z) + \\ell(-z)$ for three losses. It is constant for a symmetric loss.",
)

# %% tags=["remove-cell"]
assert (loss_sums.std(axis=1) < 1e-9).tolist() == [False, False, True]

# %% [markdown]
# We use the **sigmoid loss**, $\ell(z) = \sigma(-z)$ with $\sigma(f) = 1/(1 + e^{-f})$. By its
# symmetry, `compute_risk_terms` works unchanged with `y_pred` set to $\sigma(f)$.
#
# ## Training
#
# Each of the $n$ documents adds $\sigma(f)/n$ to $\hat R_-$. A labelled one also subtracts
# $\pi\sigma(f)/|P|$ from each term. Since $\sigma' = \sigma(1-\sigma)$, the gradients are
#
# $$
# \begin{aligned}
# \frac{\partial \hat R_+}{\partial f} &= -\frac{\pi s}{|P|} \, \sigma(1-\sigma), \\
# \frac{\partial \hat R_-}{\partial f} &= \Big(\frac1n - \frac{\pi s}{|P|}\Big) \, \sigma(1-\sigma).
# \end{aligned}
# $$
#
# uPU follows their sum. Where $\hat R_- < 0$, Kiryo et al. follow only the second, reversed. **Our
# nnPU differs:** it keeps the first too, and so minimises $\hat R_+ + |\hat R_-|$ instead of
# $\hat R_\text{nn}$. The tables call it *nnPU (abs)*.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
prior = data.truth.mean()  # the true prior, unknown in practice

# %%
documents = Documents(data.counts)
X, X_test = documents.vectors, documents.tfidf.vectors(data.test_counts)

# The factors on the gradients of the two terms, where the negative term is below 0.
corrections = {"uPU": (1, 1), "nnPU (Kiryo et al.)": (0, -1), "nnPU (abs)": (1, -1)}


def run_gradient_descent(correction, n_steps=600, learning_rate=200):
    """Yield the weights and the intercept before each step."""
    w, b = np.zeros(X.shape[1]), 0.0
    weights = prior * data.labelled / data.labelled.sum()
    for _ in range(n_steps):
        yield w, b
        y_pred = expit(X @ w + b)
        is_below_zero = compute_risk_terms(y_pred, data.labelled, prior)[1] < 0
        positive_factor, negative_factor = correction if is_below_zero else (1, 1)
        coefficients = -positive_factor * weights + negative_factor * (1 / len(y_pred) - weights)
        gradient = coefficients * y_pred * (1 - y_pred)
        w, b = w - learning_rate * (gradient @ X), b - gradient.sum()


# %% tags=["hide-input", "slide:negative"]
figure, axes = subplots(1, 3, height=3, sharey=True)
histories = {}
for ax, name in zip(axes, corrections, strict=True):
    risks = []
    for w, b in run_gradient_descent(corrections[name]):
        estimate = sum(compute_risk_terms(expit(X @ w + b), data.labelled, prior))
        risks.append((estimate, np.abs(expit(X_test @ w + b) - data.test_truth).mean()))
    histories[name] = history = pd.DataFrame(risks, range(1, len(risks) + 1), ["estimate", "test"])
    ax.plot(history["estimate"], color=CYCLE[0], label="estimate, from P and U")
    ax.plot(history["test"], color=CYCLE[1], linestyle="--", label="test risk")
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set(title=name, xlabel="step", xscale="log", ylim=(-0.12, 0.3))
axes[0].set_ylabel("risk")
figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
show(
    figure,
    alt="Three panels of risk against the step. For uPU the estimate falls below zero while the "
    "test risk rises. For both forms of nnPU the estimate stays near zero and the test risk low.",
    caption="The estimated and the test risk of uPU and two forms of nnPU during gradient descent "
    f"with the sigmoid loss, for *{data.topic}*.",
)
upu_history = histories["uPU"]
note(
    upu_final_estimate=upu_history["estimate"].iloc[-1],
    upu_min_risk=upu_history["test"].min(),
    upu_final_risk=upu_history["test"].iloc[-1],
    kiryo_final_risk=histories["nnPU (Kiryo et al.)"]["test"].iloc[-1],
    nnpu_final_risk=histories["nnPU (abs)"]["test"].iloc[-1],
)

# %% [markdown]
# uPU's estimate falls to ${{ upu_final_estimate:.3f }}$, while its test risk stops at
# {{ upu_min_risk:.3f }} and then *rises* to {{ upu_final_risk:.3f }}. With either correction the
# estimate stays near zero. The test risk ends at {{ kiryo_final_risk:.3f }} with Kiryo et al.'s
# step, and {{ nnpu_final_risk:.3f }} with ours.
#
# The library's `history_` holds the two terms after each step.

# %%
models = {"uPU": NonNegativePU(prior, non_negative=False), "nnPU (abs)": NonNegativePU(prior)}
for model in models.values():
    model.fit(data.counts, data.labelled)
    y_pred = expit(model.decision_function(data.counts))
    assert np.allclose(compute_risk_terms(y_pred, data.labelled, prior), model.history_.iloc[-1])

# %% tags=["hide-input"]
figure, axes = subplots(2, 1, height=4.4, sharex=True)
for ax, (name, model) in zip(axes, models.items(), strict=True):
    score_strips(ax, model.decision_function(data.counts), data.kinds, threshold=0, xlabel="")
    ax.set_title(f"{name}: test F1 = {data.test(model).f1:.2f}")
axes[1].set_xlabel("score")
show(
    figure,
    alt="Strips of scores for both methods. uPU puts the hidden positives left of the threshold, "
    "with the negatives. nnPU puts most of them to the right, with the labelled ones.",
    caption=f"Training scores of uPU and nnPU for *{data.topic}*. Each strip's label counts its "
    "predicted positives.",
)

# %% [markdown]
# uPU accepts $P$ and little else. It still ranks hidden positives above negatives: memorising has
# harmed its threshold more than its order. nnPU must accept about a fraction $\pi$ of the
# documents, and the cheapest to add are those that resemble $P$.
#
# ```{admonition} Other differences from Kiryo et al.
# :class: dropdown
# - They train deep networks on mini-batches. The library fits a linear model by at most 50 steps of
#   L-BFGS on all rows, with weak L2 regularisation. That needs one differentiable objective, so it
#   smooths the corner of $|\hat R_-|$.
# - The sigmoid loss is not convex, and predicting no positives is a local minimum. The library
#   avoids it by starting in the direction of $P$'s mean. The loop above moves $b$ slowly instead.
# - The library drops words of only one document, which can only help to memorise it.
# ```
#
# ## Not only text
#
# scikit-learn comes with 1,797 small images of handwritten digits, from the UCI collection. Let the
# even digits be positive, and label a fifth of them. We map the 64 pixels to 500 random nonlinear
# features, so that a linear model can separate the classes, and also memorise.

# %%
pixels, digits = load_digits(return_X_y=True)
rbf_sampler = RBFSampler(gamma=0.1, n_components=500, random_state=seed)
features = rbf_sampler.fit_transform(pixels / 16)

rng = np.random.RandomState(seed)
is_even, is_test = digits % 2 == 0, rng.random(len(digits)) < 0.3
X_train, y = features[~is_test], is_even[~is_test]
s = sample(y, 0.2, rng)

# A weight of 100 on every loss term makes the L2 penalty weak, as nnPU's is.
logistic = LogisticRegression(class_weight={False: 100, True: 100}, max_iter=1000)
estimators = {
    "U as negative": logistic,
    "uPU, true prior": NonNegativePU(y.mean(), non_negative=False, features="vectors"),
    "nnPU (abs), true prior": NonNegativePU(y.mean(), features="vectors"),
    "nnPU (abs), estimated prior": NonNegativePU(features="vectors"),
}
fitted_models = {name: estimator.fit(X_train, s) for name, estimator in estimators.items()}
fitted_models["supervised"] = clone(logistic).fit(X_train, y)

# %% tags=["hide-input"]
accuracy = {
    name: np.mean(model.predict(features[is_test]) == is_even[is_test])
    for name, model in fitted_models.items()
}
table(
    pd.Series(accuracy, name="accuracy"),
    caption="Test accuracy on even against odd digits, which are balanced. *nnPU (abs)* minimises "
    "$\\hat R_+ + |\\hat R_-|$, and not Kiryo et al.'s objective.",
)
order = np.argsort(-fitted_models["nnPU (abs), estimated prior"].decision_function(X_train[~s]))
images = pixels[~is_test][~s][order[np.linspace(0, len(order) - 1, 16).astype(int)]]
figure, axes = subplots(1, 16, height=0.7)
for ax, image in zip(axes, images, strict=True):
    ax.imshow(image.reshape(8, 8), cmap="gray_r")
    ax.set_axis_off()
show(
    figure,
    alt="Sixteen handwritten digits in a row. Those on the left are even, and those on the right "
    "are odd.",
    caption="Unlabeled images at equal steps through nnPU's ranking, from the top to the bottom.",
)
note(n_labelled=s.sum(), accuracy=accuracy["nnPU (abs), estimated prior"])

# %% [markdown]
# From {{ n_labelled }} even digits and no known odd one, nnPU reaches an accuracy of
# {{ accuracy:.0% }}. Taking $U$ as negative is little better than chance, and uPU loses much of the
# gain.
#
# ## Where it fails
#
# **It trusts the prior.** Training makes the predicted positive rate match $\pi$, right or wrong.


# %% tags=["hide-input"]
factors = [0.4, 0.7, 1, 1.5, 2, 3]
models_by_factor = {
    factor: NonNegativePU(min(factor * prior, 0.99)).fit_documents(documents, data.labelled)
    for factor in factors
}


def plot_scores_for_prior(factor):
    model, test_metrics = models_by_factor[factor], data.test(models_by_factor[factor])
    figure, ax = subplots(height=2.7)
    score_strips(
        ax, model.decision_function(data.counts), data.kinds, threshold=0, limits=(-12, 12)
    )
    ax.set_title(
        f"test precision {test_metrics.precision:.2f}, recall {test_metrics.recall:.2f}; "
        f"estimated risk {model.history_.iloc[-1].sum():z.2f}"
    )
    return figure


slider(
    plot_scores_for_prior,
    factors,
    start=2,
    label="prior given",
    text=lambda factor: f"{factor} × the true prior",
    alt="Strips of scores. With too low a prior, hidden positives fall left of the threshold. With "
    "too high a prior, negatives cross to the right.",
    caption=f"nnPU's training scores for *{data.topic}*, given a multiple of the true class prior.",
)

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert upu_history["estimate"].iloc[-1] < -0.05
    assert upu_history["test"].iloc[-1] > 1.05 * upu_history["test"].min()
    for name in list(corrections)[1:]:
        assert abs(histories[name]["estimate"].iloc[-1]) < 0.02
        assert histories[name]["test"].iloc[-1] < upu_history["test"].iloc[-1]
    hidden_recall = {
        name: model.predict(data.counts)[data.hidden].mean() for name, model in models.items()
    }
    upu_scores = models["uPU"].decision_function(data.counts)
    assert np.median(upu_scores[data.hidden]) > np.quantile(upu_scores[~data.truth], 0.95)
    assert hidden_recall["uPU"] < 0.2 < 0.75 < hidden_recall["nnPU (abs)"]
    assert accuracy["U as negative"] < 0.62 and accuracy["nnPU (abs), estimated prior"] > 0.85
    assert accuracy["uPU, true prior"] < accuracy["nnPU (abs), true prior"] - 0.1
    assert data.test(models_by_factor[0.4]).recall < data.test(models_by_factor[1]).recall - 0.2
    assert data.test(models_by_factor[3]).precision < data.test(models_by_factor[1]).precision - 0.2
    assert all(abs(model.history_.iloc[-1].sum()) < 0.02 for model in models_by_factor.values())

# %% [markdown]
# Too low a prior costs recall, and too high a prior costs precision. The estimated risk is always
# near 0, so it cannot select the prior.
#
# **The correction is only a count.** It says how many documents of $U$ to accept, and not which. A
# model of unlimited capacity could accept the wrong ones, and still reach a risk of 0.
#
# **It needs SCAR.** The {doc}`next chapter <bagging>` corrects the mean over $P$ when some
# positives are labelled more often than others.
#
# ## Results on Reuters
#
# These are recorded runs. An *oracle* is given the true prior.

# %%
reuters_f1 = results("later-methods", corpora="reuters").pivot_table("f1", "method", "fraction")
reuters_f1 = reuters_f1.loc[["uPU, oracle", "nnPU, oracle", "nnPU"]]
table(
    reuters_f1.set_axis(reuters_f1.index.str.replace("nnPU", "nnPU (abs)")).rename_axis(
        columns="γ"
    ),
    caption="Test F1 score on Reuters: means over ten topics and three seeds. *nnPU (abs)* "
    "minimises $\\hat R_+ + |\\hat R_-|$, and not Kiryo et al.'s objective.",
)

# %% tags=["remove-cell"]
correction_gain = reuters_f1.loc["nnPU, oracle"] - reuters_f1.loc["uPU, oracle"]
assert correction_gain.is_monotonic_decreasing and correction_gain.min() > 0
assert (reuters_f1.loc["nnPU, oracle"] - reuters_f1.loc["nnPU"]).max() < 0.02

# %% [markdown]
# The correction matters most with few labels, and estimating the prior costs little.
# {doc}`The full comparison </book/later/twenty_years>` adds the other methods.
#
# ## Check your understanding
#
# ```{question}
# $\hat R$ is unbiased. How can the trained model's estimate be far below its true risk?
#
# - [ ] The prior must be wrong.
#
#   It happened above with the true prior.
# - [x] It is unbiased for a fixed model, and this model was selected to minimise it.
#
#   An ordinary training error is also biased downwards, but it stops at 0.
# - [ ] The sigmoid loss is biased.
#
#   The derivation holds for any loss.
# ```
#
# ```{question}
# With $\pi = 0.2$, a model accepts all of $P$, and 12% of all training documents. What is
# $\hat R_-$ under the 0-1 loss?
#
# - [ ] 0.12
#
#   The positives' contribution must still be subtracted.
# - [ ] 0, since a loss cannot be negative.
#
#   The true $R_-$ cannot, but its estimate can.
# - [x] −0.08
#
#   $0.12 - 0.2 \times 1$. A model that found every positive would accept at least 20%.
# ```
#
# ```{question}
# You give nnPU twice the true prior. What do you expect?
#
# - [x] Its precision falls.
#
#   To keep $\hat R_-$ at 0 it must accept about twice as many documents as there are positives.
# - [ ] Its recall falls.
#
#   That is the effect of too *low* a prior.
# - [ ] Its estimated risk stays high, and warns you.
#
#   A flexible model brings the estimate near 0 for almost any prior.
# ```
#
# ## What to remember
#
# - With $\pi$, $P$ and $U$ give an unbiased estimate of the risk.
# - A flexible model drives the negative term below zero by memorising $P$. nnPU holds it at zero.
# - The result is only as good as the prior.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: how low can it go?
#
# A single training set has the class prior $\pi$ and the label frequency $\gamma$. A rule accepts
# exactly $P$. Under the 0-1 loss, find its unbiased empirical risk and its true error rate on those
# documents. For which $\gamma$ is the gap widest?

# %% [markdown] tags=["solution"]
# It accepts all of $P$, so $\hat R_+ = 0$. It accepts a fraction $\gamma\pi$ of the documents, so
# $\hat R_- = \gamma\pi - \pi = -\pi(1-\gamma)$. It misses every hidden positive, so its error rate
# is $+\pi(1-\gamma)$. The gap grows as $\gamma$ falls: with fewer labels, uPU gains more by
# memorising them.

# %% [markdown] tags=["exercise"]
# Code: two samples
#
# In case-control sampling, $U$ alone is a sample of the population, whose class prior is `prior`.
# Write `estimate_error_rate(y_pred_p, y_pred_u, prior)`, the unbiased estimate of a rule's error
# rate there. The two masks are its predictions on $P$ and on $U$.


# %% tags=["solution"]
def estimate_error_rate(y_pred_p, y_pred_u, prior):
    # BEGIN SOLUTION
    return prior * (1 - y_pred_p.mean()) + y_pred_u.mean() - prior * y_pred_p.mean()
    # END SOLUTION


# %% tags=["check"]
rng = np.random.default_rng(seed)
for true_prior, threshold in [(0.3, 0.5), (0.1, 2.0), (0.6, 1.0)]:
    y_true = rng.random(200_000) < true_prior
    predictions_u = rng.normal(2 * y_true) > threshold
    predictions_p = rng.normal(2, 1, 100_000) > threshold
    expected = (predictions_u != y_true).mean()
    actual = estimate_error_rate(predictions_p, predictions_u, true_prior)
    assert abs(actual - expected) < 0.01, "sum both risk terms, and do not pool P with U"

# %% [markdown] tags=["exercise"]
# Code: F1 without negatives
#
# Write `estimate_f1(y_pred, labelled, prior)`, an estimate of the F1 score from a single training
# set. The first two are masks over all its documents.


# %% tags=["solution"]
def estimate_f1(y_pred, labelled, prior):
    # BEGIN SOLUTION
    true_positive_fraction = prior * y_pred[labelled].mean()  # relative to all documents
    return 2 * true_positive_fraction / (y_pred.mean() + prior)
    # END SOLUTION


# %% tags=["check"]
rng = np.random.default_rng(seed)
for true_prior, threshold in [(0.3, 0.0), (0.1, 1.0), (0.2, 2.5)]:
    y_true = rng.random(400_000) < true_prior
    predictions = rng.normal(2 * y_true) > threshold
    expected = 2 * (predictions & y_true).sum() / (predictions.sum() + y_true.sum())
    actual = estimate_f1(predictions, y_true & (rng.random(len(y_true)) < 0.6), true_prior)
    assert abs(actual - expected) < 0.01, "estimate recall on P, then precision from π"

# %% [markdown] tags=["exercise"]
# Open: is regularisation enough?
#
# In `NonNegativePU(prior, C=..., non_negative=...)`, a smaller `C` is stronger regularisation. Fit
# both methods to `data.counts` and `data.labelled` for several values of `C`, and compare
# `data.test(model).f1`. Can regularisation rescue uPU?

# %% tags=["solution"]
f1_scores = {}
for C in [0.3, 1, 3, 10, 100, 1000]:
    for name in ["uPU", "nnPU (abs)"]:
        model = NonNegativePU(prior, C=C, non_negative=name != "uPU")
        model.fit_documents(Documents(data.counts), data.labelled)
        f1_scores[C, name] = data.test(model).f1

f1_scores = pd.Series(f1_scores).unstack()
table(
    f1_scores.rename(index="C = {:g}".format),
    caption="Test F1 score of uPU and the library's nnPU as the regularisation weakens.",
)

# %% [markdown] tags=["solution"]
# Not here. Regularisation that stops the memorising also stops the learning, as the nnPU column
# shows. At its best, uPU is still far behind. And the training risk, which prefers to memorise,
# could not select that $C$.

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert f1_scores["uPU"].max() + 0.15 < f1_scores.loc[10:, "nnPU (abs)"].min()
    assert f1_scores["nnPU (abs)"].iloc[0] < f1_scores["nnPU (abs)"].iloc[-1] - 0.2
