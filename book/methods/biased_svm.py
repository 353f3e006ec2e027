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
# # Biased-SVM
#
# The two-step methods decide which unlabeled documents are negative, and
# {doc}`lose much </book/methods/iterated_svm>` by each wrong decision. Suppose instead that we
# label all of $U$ negative, but tell the SVM that those labels are noisy. Is one SVM then enough?
#
# ```{admonition} Goals
# :class: tip
# - See why two costs can undo the harm of labelling $U$ negative.
# - Write Biased-SVM in its noiseless and its soft form.
# - Select its hyperparameters $(c, j)$ by grid search, without negatives.
#
# Builds on {doc}`the SVM </book/methods/iterated_svm>` and
# {doc}`model selection </book/methods/judging>`. About 45 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.3  # the label frequency γ

# %% tags=["hide-input", "worksheet"]
import numpy as np
import pandas as pd

from pu_lib import SEM, BiasedSVM, RocSVM, TwoStepClassifier, WeightedSVM, compare
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.metrics import confusion
from pu_lib.plots import NEGATIVE, REPRODUCED, note, score_strips, show, slider, subplots, table
from pu_lib.svm.solver import LANES, Solver
from pu_lib.weighting import Documents

# %% [markdown]
# ## Two costs
#
# Keep only the words *rocket* and *orbit* of the pocket corpus. Four documents contain each once,
# so no classifier can separate them: the labelled documents 1 and 3, and the hidden positives 5 and
# 7.
#
# Give all four the score $f$, between $-1$ and 1. Each labelled one has a slack of $1 - f$, and
# each unlabeled one $1 + f$. Let slack cost $C_+$ in $P$ and $C_-$ in $U$. Their total loss is
#
# $$
# 2\,C_+(1 - f) + 2\,C_-(1 + f).
# $$
#
# With equal costs this does not depend on $f$. With $C_+ = 3C_-$ it is $C_-(8 - 4f)$, which is
# least at $f = 1$: the hidden positives are accepted with the labelled ones.
#
# It is like a vote among similar documents, in which a labelled one counts $j = C_+/C_-$ times. A
# group of negatives has no labelled document, so it is rejected at any $j$. This is *cost-sensitive
# learning*, and scikit-learn calls the costs *class weights*.
#
# (liu2003-biased-noiseless)=
# ## The two forms
#
# {cite:t}`liu2003` start from a result of {cite:t}`liu2002`: given enough data, a classifier that
# accepts all of $P$ and as little of $U$ as it can is a good one.
#
# This needs a model class of **bounded capacity**, such as a finite VC dimension that is small
# relative to $|P|$. Only then does accepting a random sample of the positives imply accepting most
# of them. A model that can memorise accepts exactly $P$, and no hidden positive. An SVM limits its
# capacity by the penalty $\mathbf{w}^T\mathbf{w}$. In the **noiseless form** (§5), only $U$ may
# have slack:
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \mathbf{w}^T\mathbf{w} + C \sum_{i \in U} \xi_i \\
# \text{subject to} \quad & \mathbf{w}^T\mathbf{x}_i + b \ge 1 && i \in P, \\
# & -(\mathbf{w}^T\mathbf{x}_i + b) \ge 1 - \xi_i, \quad \xi_i \ge 0 && i \in U.
# \end{aligned}
# $$
#
# (liu2003-biased-soft)=
# That must accept a wrong document in $P$ too, at any cost. The **soft form** allows slack on both
# sides, with $y_i = 1$ in $P$ and $y_i = -1$ in $U$:
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \mathbf{w}^T\mathbf{w}
# + C_+ \sum_{i \in P} \xi_i + C_- \sum_{i \in U} \xi_i \\
# \text{subject to} \quad & y_i(\mathbf{w}^T\mathbf{x}_i + b) \ge 1 - \xi_i, \quad \xi_i \ge 0.
# \end{aligned}
# $$
#
# This is equation (10) of {cite:t}`liu2011`. Its hyperparameters are $c = C_-$ and $j = C_+/C_-$;
# the noiseless form has only $c = C$. (This $c$ is not the label frequency of later papers.)
#
# We solve it by subgradient descent. At the optimum $\xi_i = \max(0,\ 1 - y_i f(\mathbf{x}_i))$,
# whose derivative in $f$ is $-y_i$ where there is slack, and 0 elsewhere.

# %%
pocket = pocket_lesson()
pocket_documents = Documents(pocket.counts)
X, labelled = pocket_documents.vectors.toarray(), pocket.labelled

# %% tags=["live"]
c, j = 0.5, 3
y, costs = np.where(labelled, 1, -1), np.where(labelled, j * c, c)
w, b = np.zeros(X.shape[1]), 0.0
for step in range(1, 20_001):
    score_gradient = -costs * y * (y * (X @ w + b) < 1)
    w -= (w + score_gradient @ X) / step
    b -= score_gradient.sum() / step
print("Documents classified as positive:", *np.flatnonzero(X @ w + b > 0) + 1)

# %% [markdown]
# **Try it.** Set `j` to 1.5. Which of the hidden positives 5, 6 and 7 are lost?

# %% tags=["hide-input"]
assert np.allclose(
    X @ w + b,
    BiasedSVM(c, j).fit_documents(pocket_documents, labelled).decision_function(pocket.counts),
    atol=0.03,
)
models = {f"j = {j}": BiasedSVM(0.5, j) for j in (1, 2, 3)}
models["noiseless"] = BiasedSVM(0.5, noiseless=True)
scores = {
    name: model.fit_documents(pocket_documents, labelled).decision_function(pocket.counts)
    for name, model in models.items()
}
scores = pd.DataFrame(scores, pocket.frame().index)
table(
    pd.concat([pd.Series(pocket.kinds, scores.index, name="kind"), scores], axis=1),
    caption="Biased-SVM's scores on the pocket corpus at $c = 0.5$. Above 0 is positive.",
)

# %% tags=["remove-cell"]
assert (pocket.frame().loc[[1, 3, 5, 7], ["rocket", "orbit"]] == 1).all(axis=None)
assert (scores["j = 1"] < 0).all()
assert (np.flatnonzero(scores["j = 2"] > 0) + 1).tolist() == [1, 2, 3, 4, 5, 7]
assert np.array_equal(scores["j = 3"] > 0, pocket.truth)
assert np.allclose(scores["j = 3"], scores["noiseless"], atol=0.01)
assert np.allclose(scores["j = 3"][pocket.labelled], 1, atol=0.01)

# %% [markdown]
# At $j = 1$ this is the ordinary SVM, and it rejects everything. At $j = 2$ it finds two hidden
# positives, and at $j = 3$ all three, *although they are labelled negative*. Their slack costs less
# than the weights that would separate them from $P$.
#
# At $j = 3$ no labelled document has slack, so a higher cost changes nothing. The noiseless form is
# the soft form with $j$ large enough.
#
# ## Raising j
#
# On real text, we hold $c$ at 0.1 and raise $j$.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
documents = Documents(data.counts)

# %%
cost_ratios = [1, 4, 6, 8, 10, 15, 30, 200]
models = {j: BiasedSVM(c=0.1, j=j).fit_documents(documents, data.labelled) for j in cost_ratios}
f1 = pd.Series({j: data.test(model).f1 for j, model in models.items()})


# %% tags=["hide-input", "slide:ratio"]
def plot_cost_ratio(j):
    figure, (left, right) = subplots(1, 2, height=2.9, width_ratios=[2.3, 1])
    scores = models[j].decision_function(data.counts)
    score_strips(left, scores, data.kinds, threshold=0, limits=(-1.5, 1.5), xlabel="score f(x)")
    left.set_title(f"$C_+$ = {0.1 * j:g}, $C_-$ = 0.1")
    right.plot(np.log10(cost_ratios), f1, ".-", color=NEGATIVE)
    right.plot(np.log10(j), f1[j], "o", color="black", markersize=8, clip_on=False)
    right.set(xlabel="j", ylim=(0, 1), title=f"test F1 = {f1[j]:.2f}")
    right.set_xticks([0, 1, 2], [1, 10, 100])
    return figure


slider(
    plot_cost_ratio,
    cost_ratios,
    start=6,
    label="j",
    alt="The scores of labelled positives, hidden positives and negatives. At j = 1 all are near "
    "minus one. As j grows the labelled positives move to plus one and draw the hidden ones across "
    "zero, while the negatives stay behind.",
    caption=f"Biased-SVM's training scores and test F1 score for *{data.topic}* at "
    f"$\\gamma = {fraction}$. Each strip's label counts its predicted positives.",
)

# %% tags=["remove-cell"]
y_pred = models[200].predict(data.counts)
note(n_recovered=y_pred[data.hidden].sum(), n_hidden=data.hidden.sum(), f1_high_j=f1[200])
note(n_false_positives=y_pred[~data.truth].sum(), n_negative=(~data.truth).sum())
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert f1[1] == 0 and f1[4] < 0.1 and f1[200] > 0.75 and abs(f1[200] - f1[30]) < 0.03

# %% [markdown]
# As $j$ grows, the labelled positives move right, and the hidden ones follow because they use the
# same words. In the end {{ n_recovered }} of the {{ n_hidden }} are accepted, with
# {{ n_false_positives }} of the {{ n_negative }} negatives, and the F1 score is {{ f1_high_j }}.
# Beyond 30 little moves: this is the noiseless form.
#
# ## The (c, j) surface
#
# Was $c = 0.1$ a lucky guess? We evaluate a wide grid with the test labels.


# %% tags=["hide-input"]
def compute_f1_grid(data, c_values, j_values):
    """Return the test F1 score for `c_values` (rows) by `j_values` (columns), in batches."""
    solver, test_vectors = Solver(documents.packed), documents.tfidf.vectors(data.test_counts)
    pairs, f1_scores = np.array([(c, j) for c in c_values for j in j_values]), []
    for start in range(0, len(pairs), LANES):
        c, j = pairs[start : start + LANES].T
        solver.solve(np.where(data.labelled[:, None], j * c, -c))
        for lane in range(len(c)):
            scores = solver.hyperplane(lane).scores(test_vectors)
            f1_scores.append(confusion(data.test_truth, scores).f1)
    return pd.DataFrame(np.reshape(f1_scores, (len(c_values), len(j_values))), c_values, j_values)


wide_grid = compute_f1_grid(data, np.geomspace(0.001, 10, 17), np.geomspace(1, 400, 16))
size_ratio = (~data.labelled).sum() / data.labelled.sum()

figure, ax = subplots(height=4)
mesh = ax.pcolormesh(
    np.log10(wide_grid.columns), np.log10(wide_grid.index), wide_grid, vmin=0, vmax=1
)
figure.colorbar(mesh, label="test F1")
box = np.log10([[10, 200, 200, 10, 10], [0.01, 0.01, 0.61, 0.61, 0.01]])
ax.plot(*box, color=REPRODUCED)
ax.axvline(np.log10(size_ratio), color="white", linestyle=":")
for x, y, text in [(0.5, -2.4, "all negative"), (2.05, -2.6, "all positive")]:
    ax.text(x, y, text, color="white", ha="center")
ax.text(2.05, 0.6, "memorises P", ha="center", bbox={"fc": "white", "ec": "none", "alpha": 0.8})
ax.set_xticks([0, 1, 2], [1, 10, 100])
ax.set_yticks(range(-3, 2), ["0.001", "0.01", "0.1", "1", "10"])
ax.set(xlabel="j", ylabel="c")
show(
    figure,
    alt="A heat map of the F1 score over c and j. A bright ridge at moderate c runs to the right "
    "from about j = 10. The score is zero or low at small c, and middling at large c.",
    caption="Biased-SVM's test F1 score over $c$ and $j$, on logarithmic axes. The box is the "
    "published grid, and the dotted line is $j = |U|/|P|$.",
)

# %% tags=["remove-cell"]
overfit_model = BiasedSVM(4, 110).fit_documents(documents, data.labelled)
note(size_ratio=size_ratio, overfit_recall=overfit_model.predict(data.counts)[data.hidden].mean())
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    corner_models = [BiasedSVM(c, j) for c, j in [(0.004, 3), (0.0025, 110), (4, 110)]]
    predictions = [
        m.fit_documents(documents, data.labelled).predict(data.counts) for m in corner_models
    ]
    assert not predictions[0].any() and predictions[1].mean() > 0.98
    assert predictions[2][data.labelled].all() and predictions[2][data.hidden].mean() < 0.25
    assert wide_grid.loc[0.01:0.61, 10:200].max(axis=None) > wide_grid.max(axis=None) - 0.03

# %% [markdown]
# The good classifiers lie on a ridge.
#
# - **Below it**, slack is so cheap that $\mathbf{w}$ stays near 0, and the SVM *underfits*. It
#   accepts everything if $j|P| > |U|$, here at $j > {{ size_ratio:.0f }}$, and otherwise nothing.
# - **Above it**, the capacity is too high. Rare words separate each hidden positive from $P$, and
#   the SVM *overfits*. At $c = 4$ and $j = 110$ it accepts all of $P$, but only
#   {{ overfit_recall:.0% }} of the hidden positives.
# - **To the right** is the noiseless form, where only $c$ matters.
#
# ## Selecting c and j
#
# A user has no test labels, but has {doc}`the PU criterion </book/methods/judging>`.
#
# ```{prf:algorithm} Biased-SVM, after §5 and §6.3 of Liu 2003
# :nonumber:
#
# 1. Hold out 30% of $P$ and of $U$ for validation.
# 2. For each $c$ in $0.01, 0.03, \dots, 0.61$ and each $j$ in $10, 20, \dots, 200$, train the soft
#    form on the rest, and measure $r^2/\Pr[f=1]$ on the validation set.
# 3. Refit the best pair on all of $P$ and $U$.
# ```
#
# This grid search fits 620 SVMs on one matrix, which {doc}`the solver </book/practice/solver>`
# exploits.

# %%
search = BiasedSVM(random_state=seed).fit_documents(documents, data.labelled)
search.best_params_

# %% tags=["hide-input"]
val_grid = search.validation_scores_
test_grid = compute_f1_grid(data, val_grid.index, val_grid.columns)
figure, axes = subplots(1, 2, height=3.4, sharey=True)
panels = [(val_grid, "$r^2/\\Pr[f=1]$ on validation", None), (test_grid, "Test F1 score", 1)]
for ax, (grid, title, vmax) in zip(axes, panels, strict=True):
    figure.colorbar(ax.pcolormesh(grid.columns, grid.index, grid, vmin=0, vmax=vmax))
    ax.plot(*[search.best_params_[name] for name in "jc"], "*", ms=14, mfc="white", mec="black")
    ax.set(title=title, xlabel="j")
axes[0].set_ylabel("c")
show(
    figure,
    alt="Two heat maps. The validation criterion and the test F1 score are both highest in a band "
    "at small c, and hardly change with j. A star in that band marks the selected pair.",
    caption="The PU criterion and the test F1 score over Biased-SVM's published grid. The star is "
    "the selected pair.",
)

# %% tags=["remove-cell"]
note(
    f1_selected=data.test(search).f1,
    f1_best=test_grid.max(axis=None),
    f1_worst=test_grid.min(axis=None),
)
note(n_val_positives=round(0.3 * data.labelled.sum()))
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert search.best_params_["c"] < 0.25 and test_grid.max(axis=1).idxmax() < 0.25
    assert data.test(search).f1 > 0.7

# %% [markdown]
# Both panels favour a small $c$, though the left rests on only {{ n_val_positives }} labelled
# positives. The selected pair has a test F1 score of {{ f1_selected }}, on a grid that runs from
# {{ f1_worst }} to {{ f1_best }}.
#
# ## Where it fails
#
# Here are eight topics, with two baselines. The last column is an oracle: the best of sixteen
# pairs, selected on the test set.

# %%
methods = {
    "S-EM": SEM(random_state=seed),
    "Roc-SVM": RocSVM(),
    "Biased-SVM": BiasedSVM(random_state=seed),
}
runs = {}
for gamma in (0.1, 0.3, 0.7):
    for topic_name in list(data.topics)[:8]:
        problem = lesson(corpus, topic_name, gamma, seed)
        row = runs[gamma, topic_name] = {"|P|": problem.labelled.sum()}
        for name, method in methods.items():
            row[name] = problem.test(method.fit_documents(documents, problem.labelled)).f1
        f1_grid = compute_f1_grid(problem, [0.01, 0.03, 0.11, 0.31], [10, 30, 100, 200])
        row["best (c, j)"] = f1_grid.max(axis=None)

# %% tags=["hide-input"]
runs = pd.DataFrame.from_dict(runs, orient="index").rename_axis(["γ", "topic"])
means = runs.groupby("γ").mean().round({"|P|": 0}).astype({"|P|": int})
table(
    means, caption=f"Mean size of $P$ and test F1 score over eight topics of the {corpus} corpus."
)

# %% tags=["remove-cell"]
low_gamma, high_gamma = means.loc[0.1], means.loc[0.7]
note(
    f1_biased_low_gamma=low_gamma["Biased-SVM"],
    f1_sem_low_gamma=low_gamma["S-EM"],
    f1_best_low_gamma=low_gamma["best (c, j)"],
)
note(min_n_labelled=runs["|P|"].min())
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert high_gamma["Biased-SVM"] > high_gamma["S-EM"] + 0.02
    assert abs(high_gamma["Biased-SVM"] - high_gamma["Roc-SVM"]) < 0.04
    assert low_gamma["S-EM"] > low_gamma["best (c, j)"] > low_gamma["Biased-SVM"]
    assert means.loc[0.3, "S-EM"] > means.loc[0.3, "Biased-SVM"]

# %% [markdown]
# At $\gamma = 0.7$ Biased-SVM is ahead of S-EM and about equal to Roc-SVM. With fewer labels it
# loses to S-EM: at $\gamma = 0.1$ it scores {{ f1_biased_low_gamma }}, against
# {{ f1_sem_low_gamma }}. Model selection is one cause. $P$ has as few as {{ min_n_labelled }}
# documents, so one or two positives must rank 620 candidates. If all score 0, the library takes the
# smallest $c$ and the largest $j$. But even the oracle reaches only {{ f1_best_low_gamma }}: an SVM
# learns little from a few positives.
#
# ## Results on Reuters
#
# Reuters is over ten times as large. These are recorded runs.

# %%
reuters_methods = {
    "S-EM": TwoStepClassifier("spy", "em"),
    "Roc-SVM": TwoStepClassifier("rocchio", "svm-is"),
    "Biased-SVM": BiasedSVM(),
}
reuters_runs = compare(
    reuters_methods, "reuters", fractions=[0.1, 0.3, 0.7], seeds=5, recompute=False
)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction")
table(
    reuters_f1.rename_axis(columns="γ"),
    caption="Test F1 score of Biased-SVM and two baselines on Reuters: means over ten topics and "
    "five seeds.",
)

# %% tags=["remove-cell"]
assert reuters_f1.idxmax().tolist() == ["Roc-SVM", "Biased-SVM", "Biased-SVM"]

# %% [markdown]
# Biased-SVM has the highest mean at $\gamma = 0.3$ and 0.7, the two published values, but not at
# 0.1. {doc}`The reproduction </book/reproduction/biased_svm>` has all the baselines. We later build
# {doc}`a method that needs no grid </book/practice/pu_classifier>`.
#
# ## Check your understanding
#
# ```{question}
# $P$ and $U$ have the same size. Do we still need $j > 1$?
#
# - [ ] No: the two costs only correct for class imbalance.
#
#   They also correct for label noise, which only $U$ has.
# - [x] Yes, if the hidden positives outnumber the labelled ones.
#
#   Among similar positives, a fraction $\gamma$ must outweigh the rest. That needs
#   $j > (1-\gamma)/\gamma$.
# - [ ] No: we need $j < 1$, since $U$ is more varied.
#
#   That would trust the noisy labels more than the clean ones.
# ```
#
# ```{question}
# At $j = 30$, every labelled document scores at least 1. You raise $j$ to 3,000 and keep $c$. What
# happens?
#
# - [ ] Nearly everything is classified as positive.
#
#   That happens when $c$ is tiny.
# - [ ] Recall rises, and precision falls.
#
#   Only if some labelled document still had slack.
# - [x] Nothing changes.
#
#   $P$ has no slack, so its cost does not matter.
# ```
#
# ```{question}
# Biased-SVM classifies many training documents of $U$ as positive, against their label. What does
# that mean?
#
# - [x] It may be working as intended.
#
#   Some of those labels are wrong, and the low cost lets the SVM overrule them.
# - [ ] It underfits, so $c$ should rise until the training error is 0.
#
#   It would then reject every hidden positive in $U$.
# - [ ] The solver has not converged.
#
#   At the optimum, their slack costs less than separating them from $P$.
# ```
#
# ## What to remember
#
# - Biased-SVM labels all of $U$ negative, but slack in $P$ costs $j$ times as much.
# - Too small a $c$ underfits, and too large a $c$ memorises $P$.
# - The grid search uses $r^2/\Pr[f=1]$, so it needs enough validation positives.
#
# Every unlabeled document has the same cost, even if it looks just like $P$.
# {doc}`Could we tell them apart beforehand? </book/methods/positive_features>`
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: the right j for a large corpus
#
# In a large group of identical documents, a fraction $\eta$ is positive, and a fraction $\gamma$ of
# those is labelled. Ignore $\mathbf{w}^T\mathbf{w}$. For what $\eta$ does Biased-SVM accept the
# group? Which $j$ accepts exactly the groups with $\eta > 1/2$?

# %% [markdown] tags=["solution"]
# A fraction $\gamma\eta$ is labelled, so the group is accepted if $j\gamma\eta > 1 - \gamma\eta$,
# that is if $\eta > 1/(\gamma(1 + j))$. This is $1/2$ at $j = 2/\gamma - 1$. In practice $\gamma$
# is unknown and $\mathbf{w}^T\mathbf{w}$ matters, so we need a grid search.

# %% [markdown] tags=["exercise"]
# Code: build it from an ordinary SVM
#
# `WeightedSVM(C).fit(X, y, sample_weight)` charges row $i$ a cost of `C * sample_weight[i]`. Set
# `weighted_svm` to one that is fitted on `documents.vectors` and `data.labelled`, and is Biased-SVM
# with $c = 0.05$ and $j = 10$.

# %% tags=["solution"]
# BEGIN SOLUTION
weights = np.where(data.labelled, 10, 1)
weighted_svm = WeightedSVM(C=0.05).fit(documents.vectors, data.labelled, sample_weight=weights)
# END SOLUTION

# %% tags=["check"]
reference = BiasedSVM(c=0.05, j=10).fit_documents(documents, data.labelled)
expected = reference.decision_function(data.counts)
actual = weighted_svm.decision_function(documents.vectors)
assert np.allclose(actual, expected, atol=0.05), "C × sample_weight must be c in U, j × c in P"

# %% [markdown] tags=["exercise"]
# Code: where the noiseless form begins
#
# The dict `models` holds a fitted Biased-SVM with $c = 0.1$ for each $j$ in 5, 10, 20, 40 and 80.
# Set `slack` to a dict that gives for each $j$ the total slack of the labelled positives. From
# which $j$ on is it almost zero?

# %% tags=["solution"]
models = {j: BiasedSVM(0.1, j).fit_documents(documents, data.labelled) for j in (5, 10, 20, 40, 80)}
# BEGIN SOLUTION
positives = data.counts[data.labelled]
slack = {
    j: np.maximum(0, 1 - model.decision_function(positives)).sum() for j, model in models.items()
}
# END SOLUTION
print(pd.Series(slack).round(1).to_dict())

# %% tags=["check"]
for j, model in models.items():
    scores_p = model.decision_function(data.counts)[data.labelled]
    expected = (scores_p < 1).sum() - scores_p[scores_p < 1].sum()
    assert np.isclose(slack[j], expected), "slack[j] must sum max(0, 1 - score) over P"

# %% [markdown] tags=["exercise"]
# Open: label noise in P
#
# Add negatives to $P$, a quarter as many as it holds. Compare the noiseless form with the soft form
# at a moderate $j$. Which suffers more, and why? Does it depend on $c$?

# %% tags=["solution"]
rng = np.random.default_rng(seed)
noisy_labels = data.labelled.copy()
noise_indices = rng.choice(np.flatnonzero(~data.truth), data.labelled.sum() // 4, replace=False)
noisy_labels[noise_indices] = True
results = {
    (form, labels): {
        c: data.test(BiasedSVM(c, **options).fit_documents(documents, s)).f1
        for c in (0.05, 0.1, 0.2)
    }
    for form, options in [("noiseless", {"noiseless": True}), ("j = 10", {"j": 10})]
    for labels, s in [("clean", data.labelled), ("noisy", noisy_labels)]
}
table(
    pd.DataFrame(results).rename_axis("c"),
    caption="Test F1 score of the noiseless and soft forms, with clean and noisy labels in $P$.",
)

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    test_f1 = pd.DataFrame(results)
    f1_drop = test_f1.xs("clean", axis=1, level=1) - test_f1.xs("noisy", axis=1, level=1)
    difference = f1_drop["noiseless"] - f1_drop["j = 10"]
    assert difference.idxmax() == 0.05 and difference.max() > 0.1 and f1_drop.loc[0.2].max() < 0.05

# %% [markdown] tags=["solution"]
# The noiseless form must give each wrong document a score of 1, and similar documents rise with it.
# The soft form can reject it at a cost of at most about $2jc$. The difference is greatest at small
# $c$. At large $c$ both memorise a wrong document by its rare words, which does little harm.
