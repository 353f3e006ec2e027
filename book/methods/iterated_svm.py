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
# # Step 2 by support vector machine (SVM)
#
# Naive Bayes is generative, and {doc}`suffers </book/methods/em>` because "everything else" has no
# good model. An SVM is *discriminative*: it learns only a boundary between $P$ and $RN$. That
# boundary will reject more of $U$, which gives more negatives, and so a better boundary. Why not
# repeat this until nothing changes?
#
# ```{admonition} Goals
# :class: tip
# - State the linear SVM, with a hard and with a soft margin.
# - Build the three second steps that use it: SVM, SVM-I and SVM-IS.
# - Explain why PEBL collapses.
#
# This builds on {doc}`tf-idf vectors </book/methods/naive_bayes>` and {doc}`the first steps
# </book/methods/one_dnf>`. Allow 60 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects an example topic
fraction = 0.1  # γ: the fraction of the positives that is labelled

# %% tags=["remove-cell"]
is_default_run = (corpus, topic, fraction, seed) == ("scipy", "", 0.1, 0)

# %% tags=["hide-input", "worksheet"]
import numpy as np
import pandas as pd

from pu_lib import PEBL, NoReliableNegativesError, TwoStepClassifier, WeightedSVM, compare
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.methods.one_dnf import one_dnf_negatives
from pu_lib.methods.rocchio import rocchio_negatives
from pu_lib.metrics import confusion
from pu_lib.plots import LABELLED, NEGATIVE, note, score_strips, show, slider, subplots, table
from pu_lib.weighting import Documents

# %% [markdown]
# (liu2003-hard-margin)=
# ## The hard margin
#
# Keep only two words of the pocket corpus. Each document is then a point $\mathbf{x}$: its counts
# of *rocket* and *orbit*. We train on $P$, with $y = 1$, and on 1-DNF's reliable negatives, with
# $y = -1$. Here $y$ is the training label, which need not be the true class.

# %%
pocket = pocket_lesson()
pocket_rn = one_dnf_negatives(pocket.counts, pocket.labelled)
points = pocket.frame()[["rocket", "orbit"]]
X = points.to_numpy()
y = pocket.labelled.astype(int) - pocket_rn  # 1 in P, -1 in RN, 0 in Q
table(
    points.assign(y=y)[y != 0].T,
    caption="The SVM's training set: two word counts and a label for each pocket document "
    "in $P$ or $RN$.",
)


# %% [markdown]
# A linear classifier scores a document by its **decision function**,
#
# $$
# f(\mathbf{x}) = \mathbf{w}^T\mathbf{x} + b,
# $$
#
# and predicts positive when $f > 0$. Many lines separate these points. The SVM takes the one with
# the widest empty band around it, called the **margin**. A new document that differs a little from
# a training one should then fall on the correct side.
#
# Scaling $\mathbf{w}$ and $b$ together does not move the line, so we may put the margin's edges at
# $f = \pm 1$. The score changes by $\|\mathbf{w}\|$ for each unit of distance, so the margin is
# $2/\|\mathbf{w}\|$ wide. That gives the **hard-margin** problem ({cite:t}`liu2003`, §4.1):
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \mathbf{w}^T\mathbf{w} \\
# \text{subject to} \quad & y_i f(\mathbf{x}_i) \ge 1 \text{ for all } i.
# \end{aligned}
# $$
#
# We can solve this one by hand. The negatives are all at $(0, 0)$, and require $b \le -1$. Document
# 1, at $(1, 1)$, requires $w_1 + w_2 + b \ge 1$, so $w_1 + w_2 \ge 2$. The shortest such vector is
# $\mathbf{w} = (1, 1)$, with $b = -1$. Document 2 then scores 1 and document 4 scores 2, so every
# constraint is met. The documents on the edges are the *support vectors*. Document 4 is not one:
# delete it, and nothing changes.
#
# (liu2003-soft-margin)=
# ## The soft margin and the hinge loss
#
# Now suppose that step 1 had put document 5, a hidden positive, in $RN$. It too is at $(1, 1)$, so
# the data is no longer *linearly separable*. We let each document fall short of its edge by a
# *slack* $\xi_i$, at a cost of $C$ for each unit. This is the **soft-margin** problem:
#
# $$
# \begin{aligned}
# \text{minimise} \quad & \tfrac12 \mathbf{w}^T\mathbf{w} + C \sum_i \xi_i \\
# \text{subject to} \quad & y_i f(\mathbf{x}_i) \ge 1 - \xi_i, \\
# & \xi_i \ge 0.
# \end{aligned}
# $$
#
# The smallest slack is $\xi_i = \max(0,\, 1 - y_i f(\mathbf{x}_i))$, the **hinge loss**. It is 0 on
# or behind a document's own edge, 1 on the boundary, and 2 on the far edge. The hyperparameter $C$
# balances this loss against the *regulariser*, $\tfrac12 \mathbf{w}^T\mathbf{w}$. A large $C$
# approaches the hard margin, and a small $C$ widens it.
#
# With only three parameters, we can minimise the objective by exhaustive search.


# %% tags=["live"]
def fit_svm(X, y, C):
    """Return the w and b, in steps of 1/30, that minimize the objective where `y` is not 0."""
    candidates = np.mgrid[0:61, 0:61, -60:31].reshape(3, -1).T / 30
    w, b = candidates[:, :2], candidates[:, 2:]
    slacks = np.maximum(0, 1 - y[y != 0] * (w @ X[y != 0].T + b))
    objective = (w**2).sum(axis=1) / 2 + C * slacks.sum(axis=1)
    best_index = objective.round(9).argmin()
    return w[best_index], b[best_index, 0]


C = 0.3
y_noisy = np.where(np.arange(1, 15) == 5, -1, y)  # document 5 is in RN
w, b = soft_margin = fit_svm(X, y_noisy, C)
print(f"w = {w.round(2)}, b = {b:.2f}")
print("scores of P:", (X[y == 1] @ w + b).round(2))

# %% [markdown]
# **Try it.** Set `C` to 0.1. How many documents of $P$ still score above 0?

# %% tags=["hide-input"]
hard_margin = fit_svm(X, y, C=10)
assert np.allclose(np.append(*hard_margin), [1, 1, -1])

figure, axes = subplots(1, 2, height=3.7, sharey=True)
grid_x, grid_y = np.meshgrid([-0.7, 3.2], [-0.7, 3.5])
panels = [("Hard margin", hard_margin, y), (f"Soft margin, C = {C}", soft_margin, y_noisy)]
for ax, (title, (w, b), labels) in zip(axes, panels, strict=True):
    grid_scores = w[0] * grid_x + w[1] * grid_y + b
    ax.contourf(grid_x, grid_y, grid_scores, [-1, 1], colors=["#F0F0F0"])
    ax.contour(grid_x, grid_y, grid_scores, [-1, 0, 1], colors="black", linestyles=[":", "-", ":"])
    for label, marker, color, size, sign, name in [
        (1, "o", LABELLED, 12, 1, "P"),
        (-1, "X", "black", 9, -1, "RN"),
    ]:
        ax.plot(*X[labels == label].T, marker, color=color, ms=size, mec="white", label=name)
        for point, rows in points[labels == label].groupby(["rocket", "orbit"]):
            text = ", ".join(map(str, rows.index))
            offset = {"xytext": (0, 14 * sign - 3), "textcoords": "offset points", "ha": "center"}
            ax.annotate(text, point, **offset, bbox={"fc": "white", "ec": "none", "pad": 0.5})
    ax.set(title=title, xlabel="count of rocket", aspect=1, xticks=range(4), yticks=range(4))
axes[0].set_ylabel("count of orbit")
axes[0].legend()
show(
    figure,
    alt="Two margins between the positives and the negatives. The hard margin is narrow "
    "and empty. The soft margin is wider, with documents 1, 2, 3 and 5 inside it.",
    caption="Two SVMs on the pocket corpus, with the decision boundary (solid) and the "
    "margin's edges (dotted). On the right, document 5 is mislabelled as negative.",
)

# %% tags=["remove-cell"]
reference = WeightedSVM(C, tol=1e-5).fit(X[y_noisy != 0], y_noisy[y_noisy != 0])
assert np.allclose(
    np.append(*soft_margin), np.append(reference.coef_, reference.intercept_), atol=0.01
)
widths = [2 / np.linalg.norm(w) for w, _ in (hard_margin, soft_margin)]
in_margin = (y_noisy != 0) & (np.abs(X @ soft_margin[0] + soft_margin[1]) < 0.95)
assert widths[1] > widths[0] and points.index[in_margin].tolist() == [1, 2, 3, 5]
noise_free = fit_svm(X, y, C)
score_clean, score_noisy = (X[0] @ w + b for w, b in (noise_free, soft_margin))
assert score_noisy < score_clean - 0.05
note(hard_width=widths[0], soft_width=widths[1], score_clean=score_clean, score_noisy=score_noisy)


# %% [markdown]
# The margin has widened from {{ hard_width }} to {{ soft_width }}, and documents 1, 2, 3 and 5 have
# slack. A positive that is labelled negative lowers the scores of the positives that resemble it:
# document 1 scores {{ score_clean }} without document 5 in $RN$, and {{ score_noisy }} with it.
#
# From here on we use tf-idf vectors of all the words, and $C = 1$, the default of the paper's SVM
# software for such vectors. {class}`~pu_lib.WeightedSVM` solves the problem at scale; {doc}`a later
# chapter </book/practice/solver>` explains how.
#
# ## The iterated SVM
#
# The simplest second step, called **SVM**, trains once on $P$ and $RN$. That is enough if $RN$ is a
# representative sample of the negatives. But 1-DNF finds only the few that are least like $P$, so
# many negatives are left on the positive side. **SVM-I** moves the boundary closer by
# *self-training*.
#
# (liu2003-figure-5)=
# ```{prf:algorithm} SVM-I, after Figure 5 of Liu 2003
# :nonumber:
#
# 1. Train an SVM with $P$ as positive and $RN$ as negative.
# 2. Let $W$ be the documents of $Q = U - RN$ that it classifies as negative.
# 3. If $W$ is empty, stop, and keep this SVM.
# 4. Otherwise move $W$ into $RN$, and go back to line 1.
# ```
#
# It must terminate, since $Q$ shrinks every time. 1-DNF followed by SVM-I is called **PEBL**
# {cite:p}`yu2002`.


# %% tags=["worksheet"]
def iterate_svm(vectors, labelled, rn, C=1.0):
    """Yield each iteration's fitted SVM and the mask `rn` that it was trained on."""
    while True:
        train_mask = labelled | rn
        model = WeightedSVM(C).fit(vectors[train_mask], labelled[train_mask])
        yield model, rn
        new_negatives = ~train_mask & ~model.predict(vectors)
        if not new_negatives.any():
            return
        rn = rn | new_negatives


# %%
pocket_vectors = Documents(pocket.counts).vectors
history = list(iterate_svm(pocket_vectors, pocket.labelled, pocket_rn))
scores = np.array([model.decision_function(pocket_vectors) for model, _ in history])

pebl = PEBL().fit(pocket.counts, pocket.labelled)
assert pebl.history_["negatives"].tolist() == [rn.sum() for _, rn in history]
assert np.allclose(pebl.decision_function(pocket.counts), scores[-1], atol=0.02)

# %% tags=["hide-input"]
score_table = pd.DataFrame(scores.T, points.index, [f"SVM {i + 1}" for i in range(len(history))])
score_table.insert(0, "kind", pocket.kinds)
texts = [" ".join(pocket.words.repeat(row)) for row in pocket.frame().to_numpy()]
score_table.insert(1, "words", texts)
table(
    score_table[y == 0],
    caption="PEBL on the pocket corpus: each SVM's scores for the documents that start in $Q$.",
)

# %% tags=["remove-cell"]
predicted_negatives = [points.index[(y == 0) & (row <= 0)].tolist() for row in scores]
assert predicted_negatives == [[9, 11], [9, 10, 11], [9, 10, 11]]
note(final_score_6=scores[-1, 5])

# %% [markdown]
# The first SVM rejects documents 9 and 11. From them the second learns that *match* is a negative
# word, and rejects document 10, which EM got wrong. The third finds nothing more, and every
# document is correct. But *crew* now counts less, and the hidden positive 6 scores only
# {{ final_score_6 }}. A little lower, and it would have joined $RN$ for good.
#
# ## PEBL on real text
#
# We run PEBL on every topic, with few labelled positives and with many.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
documents, topics = Documents(data.counts), list(data.topics)[:10]

# %%
results = {}
for gamma in (0.1, 0.7):
    for name in topics:
        problem = lesson(corpus, name, gamma, seed)
        try:
            pebl = PEBL().fit_documents(documents, problem.labelled)
            result = pebl.reliable_negatives_.sum(), pebl.n_iter_, problem.test(pebl).f1
        except NoReliableNegativesError:
            result = 0, 0, np.nan
        results[gamma, name] = result

# %% tags=["hide-input"]
results = pd.DataFrame.from_dict(results, orient="index", columns=["|RN|", "SVMs", "F1"])
results.index = pd.MultiIndex.from_tuples(results.index)
table(
    pd.concat({f"γ = {gamma}": results.loc[gamma] for gamma in (0.1, 0.7)}, axis=1),
    caption=f"PEBL on the {corpus} corpus: the size of 1-DNF's $RN$, the number of SVMs, and "
    "the last one's test F1 score. A dash means that $RN$ was empty.",
)

# %% tags=["remove-cell"]
low_gamma, high_gamma = results.loc[0.1], results.loc[0.7]
note(n_empty_rn=int((results["SVMs"] == 0).sum()), n_single_svm=int((results["SVMs"] == 1).sum()))
note(n_pebl_runs=len(results))
if is_default_run:
    assert results["|RN|"].median() < 10 and {0, 1} < set(results["SVMs"])
    for (gamma, name), f1_single_svm in results.query("SVMs == 1")["F1"].items():
        prior = lesson(corpus, name, gamma, seed).test_truth.mean()
        assert abs(f1_single_svm - 2 * prior / (prior + 1)) < 0.02
    assert low_gamma.query("SVMs > 1")["F1"].max() < 0.3
    assert high_gamma.query("SVMs > 1")["F1"].max() > 0.7

# %% [markdown]
# On SciPy, 1-DNF finds few negatives or none. In {{ n_empty_rn }} of these {{ n_pebl_runs }} runs
# PEBL cannot start. In {{ n_single_svm }} it stops after one SVM, which rejects nothing in $Q$.
# Where it does continue, it can do well at $\gamma = 0.7$, but fails at $\gamma = 0.1$. Let us
# watch the longest run at $\gamma = 0.1$.

# %%
if corpus == "scipy" and not topic:
    data = lesson(corpus, results.loc[0.1, "SVMs"].idxmax(), fraction, seed)
initial_rn, step1 = one_dnf_negatives(data.counts, data.labelled), "1-DNF"
if not initial_rn.any():  # SVM-I requires at least one reliable negative
    initial_rn, step1 = rocchio_negatives(documents.vectors, data.labelled), "Rocchio"
history = list(iterate_svm(documents.vectors, data.labelled, initial_rn))
test_vectors = documents.tfidf.vectors(data.test_counts)
f1 = [confusion(data.test_truth, model.predict(test_vectors)).f1 for model, _ in history]


# %% tags=["hide-input", "slide:collapse"]
def plot_iteration(iteration):
    model, rn = history[iteration - 1]
    figure, (left, right) = subplots(1, 2, height=2.9, width_ratios=[2.3, 1])
    scores = model.decision_function(documents.vectors)
    score_strips(left, scores, data.kinds, threshold=0, limits=(-1.5, 1.5), xlabel="score f(x)")
    left.set_title(f"RN: {rn.sum():,} documents, {(rn & data.hidden).sum()} of them positive")
    right.plot(range(1, len(f1) + 1), f1, ".-", color=NEGATIVE)
    right.plot(iteration, f1[iteration - 1], "o", color="black", markersize=8, clip_on=False)
    right.set(xlabel="iteration", ylim=(0, 1), title=f"test F1 = {f1[iteration - 1]:.2f}")
    right.locator_params(axis="x", integer=True, nbins=4)
    return figure


slider(
    plot_iteration,
    np.unique(np.linspace(1, len(f1), 12).round().astype(int)).tolist(),
    label="iteration",
    alt="The scores of labelled positives, hidden positives and negatives. As the iterations go "
    "on, first the negatives cross to the negative side, then the hidden positives, and last the "
    "labelled ones. F1 rises, and then falls to zero.",
    caption=f"Training scores and test F1 score of SVM-I after {step1}, by iteration "
    f"({corpus} corpus, *{data.topic}*, γ = {fraction}). The labels count the "
    "documents classified as positive.",
)

# %% tags=["remove-cell"]
best_index = int(np.argmax(f1))
fnr_on_p = 1 - history[-1][0].predict(documents.vectors[data.labelled]).mean()
note(
    best_iteration=best_index + 1,
    f1_best=f1[best_index],
    fnr_on_p=fnr_on_p,
    n_labelled=data.labelled.sum(),
)
note(n_hidden_in_rn=(history[-1][1] & data.hidden).sum(), n_hidden=data.hidden.sum())
if is_default_run:
    assert f1[best_index] > max(f1[0], f1[-1]) + 0.1 and f1[-1] < 0.1 and fnr_on_p > 0.5
    assert not (initial_rn & data.hidden).any() and (history[-1][1] & data.hidden).any()


# %% [markdown]
# Move the slider. At first the negatives cross the boundary, and SVM {{ best_iteration }} reaches
# an F1 score of {{ f1_best }}. But nothing stops the loop there. In the end $RN$ contains
# {{ n_hidden_in_rn }} of the {{ n_hidden }} hidden positives, and the last SVM rejects
# {{ fnr_on_p:.0% }} of $P$ itself. Three causes combine.
#
# 1. **A growing $RN$ pushes the boundary into the positives.** A few labelled documents cover only
#    part of their topic, and the rest is rejected.
# 2. **Errors propagate.** Nothing ever leaves $RN$, and a hidden positive in it lowers the scores
#    of similar ones.
# 3. **The classes are imbalanced.** With $\mathbf{w} = 0$ and $b = -1$, no negative has slack, and
#    each labelled positive costs $2C$. With only {{ n_labelled }} of them, that is cheap.
#
# ## Model selection: first or last?
#
# We cannot compute the F1 curve without true labels. But the end of the collapse shows in $P$.
#
# (liu2003-figure-6)=
# ```{prf:algorithm} SVM-IS, after Figure 6 of Liu 2003
# :nonumber:
#
# 1. Run SVM-I, and apply its last SVM to $P$.
# 2. If that classifies more than 8% of $P$ as negative, select the first SVM.
# 3. Otherwise select the last.
# ```
#
# This does not help PEBL, whose first SVM is poor as well. It needs a large $RN$. Rocchio followed
# by SVM-IS is called **Roc-SVM** {cite:p}`li2003`.


# %%
def score_second_steps(data):
    """Return the test F1 scores of SVM, SVM-I and SVM-IS on `data`, with Rocchio as step 1."""
    first, last = (
        TwoStepClassifier("rocchio", step2).fit_documents(documents, data.labelled)
        for step2 in ("svm", "svm-i")
    )
    fnr_on_p = 1 - last.predict(data.counts[data.labelled]).mean()
    selected = first if fnr_on_p > 0.08 else last
    return {
        "SVM": data.test(first).f1,
        "SVM-I": data.test(last).f1,
        "SVM-IS": data.test(selected).f1,
    }


roc_svm = TwoStepClassifier("rocchio", "svm-is").fit_documents(documents, data.labelled)
assert score_second_steps(data)["SVM-IS"] == data.test(roc_svm).f1

fractions = [0.1, 0.2, 0.3, 0.5, 0.7, 0.9]
runs = {
    (gamma, name): score_second_steps(lesson(corpus, name, gamma, seed))
    for gamma in fractions
    for name in topics[:8]
}
runs = pd.DataFrame.from_dict(runs, orient="index")
means = runs.groupby(level=0).mean()

# %% tags=["hide-input"]
figure, ax = subplots(height=3)
ax.plot(means["SVM"], "o-", label="SVM: the first", markersize=8, fillstyle="none")
ax.plot(means["SVM-I"], "s-", label="SVM-I: the last")
ax.plot(means["SVM-IS"], "^--", label="SVM-IS: the selected one")
ax.set(xlabel="label frequency γ", ylabel="test F1 score", ylim=(0, 1))
ax.legend(loc="lower right")
show(
    figure,
    alt="F1 score against γ. SVM-I is near zero at γ = 0.1 and catches up as γ grows. "
    "SVM-IS follows the single SVM where SVM-I collapses.",
    caption=f"Test F1 score of the three SVM second steps after Rocchio ({corpus} corpus, "
    "mean of eight topics).",
)

# %% tags=["remove-cell"]
n_worse = int((runs["SVM-IS"] < runs["SVM"] - 0.03).sum())
note(f1_first_low_gamma=means.loc[0.1, "SVM"], f1_last_low_gamma=means.loc[0.1, "SVM-I"])
note(n_worse=n_worse, n_runs=len(runs))
if is_default_run:
    assert means.loc[0.1, "SVM-I"] < 0.1 < means.loc[0.1, "SVM-IS"] - 0.1 and n_worse > 0
    assert abs(means.loc[0.9, "SVM-I"] - means.loc[0.9, "SVM"]) < 0.05

# %% [markdown]
# So the collapse is not 1-DNF's fault. At $\gamma = 0.1$, iterating turns an F1 score of
# {{ f1_first_low_gamma }} into {{ f1_last_low_gamma }} after Rocchio too, and SVM-IS undoes the
# damage. At large $\gamma$ few positives are left in $U$, and the three agree.
#
# The rule is coarse, because recall on the training set is optimistic. In {{ n_worse }} of these
# {{ n_runs }} runs it selects a last SVM that is more than 0.03 behind the first. Nor can it select
# an SVM from the middle of a run.
#
# ## Results on Reuters

# %%
methods = {
    "PEBL": TwoStepClassifier("1-dnf", "svm-i"),
    "Roc-SVM": TwoStepClassifier("rocchio", "svm-is"),
}
gammas = [0.1, 0.3, 0.5, 0.7, 0.9]
reuters_runs = compare(methods, "reuters", fractions=gammas, seeds=5, recompute=False)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction").rename_axis(columns="γ")
caption = "Test F1 score of PEBL and Roc-SVM on Reuters (ten topics, five seeds)."
table(reuters_f1, caption=caption)

# %% tags=["remove-cell"]
assert reuters_f1.loc["PEBL", 0.1] < 0.05 and reuters_f1.loc["Roc-SVM"].min() > 0.55
assert reuters_f1.loc["PEBL", 0.9] > reuters_f1.loc["Roc-SVM", 0.9] + 0.01


# %% [markdown]
# In these recorded runs too, PEBL collapses at small $\gamma$ and Roc-SVM does not. At 0.9 PEBL is
# ahead. The {doc}`reproduction </book/reproduction/two_step>` has the published values.
#
# ## Check your understanding
#
# ```{question}
# You delete a training document that lies well outside the margin, on its correct side, and train
# again on the same vectors. What happens to the boundary?
#
# - [ ] It moves a little, away from that class.
#
#   Rocchio's would, since every document is part of a mean. This document's hinge loss is 0.
# - [x] It stays where it is.
#
#   Only the support vectors, on or beyond their edge of the margin, determine the boundary.
# - [ ] The margin becomes wider.
#
#   The margin is limited by the nearest documents, and this was not one of them.
# ```
#
# ```{question}
# SVM-I has stopped, because its last SVM rejects no further document of $Q$. What does that show?
#
# - [ ] The remaining documents of $Q$ are the hidden positives.
#
#   They may be. But the loop also stops when $RN$ is too small to reject anything.
# - [ ] The last SVM is the best one, as it had the most training data.
#
#   Its extra labels are the earlier SVMs' predictions. The F1 score often peaks mid-run.
# - [x] Only that $RN$ has stopped growing.
#
#   A collapsed SVM, which rejects everything, stops too.
# ```
#
# ```{question}
# The last SVM accepts all of $P$, so SVM-IS selects it. Are the hidden positives safe?
#
# - [x] Not necessarily: it was trained to accept $P$.
#
#   It can overfit $P$ and reject most other positives.
# - [ ] Yes: under SCAR, recall on $P$ is recall on all the positives.
#
#   That holds only for held-out documents of $P$.
# - [ ] Yes: at most 8% of them can be misclassified.
#
#   The 8% is a test on $P$. It guarantees nothing about the hidden positives.
# ```
#
# ## What to remember
#
# - An SVM maximises the margin between two classes, and pays $C$ for each unit of slack.
# - SVM-I grows $RN$ from its own predictions. That helps a small $RN$, but no error is undone.
# - With few labelled positives it collapses, and classifies everything as negative.
# - SVM-IS detects a collapse on $P$, and returns to the first SVM.
#
# To do better we need {doc}`model selection without negatives </book/methods/judging>`.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: class imbalance
#
# There is one feature. Two positives are at $x = 1$, and a hundred negatives at $x = 0$. Find the
# hard-margin SVM. Then find the soft-margin SVM for any $C$, given that it has $b = -1$. Below what
# $C$ does it misclassify the positives?

# %% [markdown] tags=["solution"]
# The hard margin needs $b \le -1$ and $w + b \ge 1$, so $w = 2$ and $b = -1$. With a soft margin
# each positive has slack $2 - w$, and the objective is $w^2/2 + 2C(2 - w)$ for $w \le 2$. It is
# least at $w = \min(2C, 2)$. The positives score $2C - 1$, which is negative below $C = 1/2$. With
# $n$ positives the limit is $1/n$: a small class can be misclassified even when it is perfectly
# separable.

# %% [markdown] tags=["exercise"]
# Code: the objective
#
# Write `compute_objective(w, b, X, y, C)`, the soft-margin objective for rows `X` with labels `y`
# of $\pm 1$. Use the hinge loss in place of the slack variables.


# %% tags=["solution"]
def compute_objective(w, b, X, y, C):
    # BEGIN SOLUTION
    return w @ w / 2 + C * np.maximum(0, 1 - y * (X @ w + b)).sum()
    # END SOLUTION


# %% tags=["check"]
pocket = pocket_lesson()
X, y = Documents(pocket.counts).vectors.toarray(), np.where(pocket.labelled, 1, -1)
for C in (0.5, 2):
    model = WeightedSVM(C).fit(X, y)
    actual = compute_objective(model.coef_[0], model.intercept_[0], X, y, C)
    hint = "return ½ w·w + C × the total hinge loss"
    assert np.isclose(actual, model.objective_, rtol=1e-3), hint

# %% [markdown] tags=["exercise"]
# Code: who joined when?
#
# `history` lists the pairs `(model, rn)` that `iterate_svm` yields for SVM-I after Rocchio, on a
# `problem` with $\gamma = 0.2$. Set `purity` to a list with one number for each SVM but the last:
# the fraction of true negatives among the documents that it added to $RN$. The true classes are in
# `problem.truth`.

# %% tags=["solution"]
problem = lesson(corpus, fraction=0.2, seed=seed)
initial_rn = rocchio_negatives(documents.vectors, problem.labelled)
history = list(iterate_svm(documents.vectors, problem.labelled, initial_rn))
# BEGIN SOLUTION
added_masks = [history[i + 1][1] & ~history[i][1] for i in range(len(history) - 1)]
purity = [1 - problem.truth[mask].mean() for mask in added_masks]
# END SOLUTION
print(np.round(purity, 2))

# %% tags=["check"]
assert len(purity) == len(history) - 1, "purity must have len(history) - 1 elements"
n_added = np.diff([rn.sum() for _, rn in history])
n_true_negatives = np.diff([(rn & ~problem.truth).sum() for _, rn in history])
hint = "compute purity only over the documents that each iteration added to rn"
assert np.allclose(purity * n_added, n_true_negatives), hint

# %% [markdown] tags=["solution"]
# Once the true negatives have been used up, all that the loop can add is hidden positives.

# %% [markdown] tags=["exercise"]
# Open: a higher cost
#
# If misclassifying $P$ is too cheap, why not raise $C$? Run SVM-I after Rocchio with $\gamma = 0.2$
# and several values of $C$. What is the last SVM's recall on $P$, and on the hidden positives? What
# does that mean for the 8% rule?

# %% tags=["solution"]
problem = lesson(corpus, fraction=0.2, seed=seed)
recalls = {}
for C in (1, 3, 10):
    model = TwoStepClassifier("rocchio", "svm-i", C=C).fit_documents(documents, problem.labelled)
    y_pred = model.predict(problem.counts)
    recalls[C] = {"P": y_pred[problem.labelled].mean(), "hidden": y_pred[problem.hidden].mean()}
table(
    pd.DataFrame(recalls).T.rename_axis("C"),
    caption="Recall of SVM-I's last SVM on $P$ and on the hidden positives, as $C$ varies "
    "(γ = 0.2).",
)

# %% tags=["remove-cell"]
if is_default_run:
    assert recalls[1]["P"] < 0.92 < recalls[10]["P"] and recalls[10]["hidden"] < 0.5
    assert purity[0] > 0 == purity[-1]

# %% [markdown] tags=["solution"]
# With thousands of words to use, an SVM with a large $C$ can fit almost any labels, so it accepts
# $P$. But the hidden positives in $RN$ have become just as costly, and they stay rejected. The 8%
# rule then sees nothing wrong, however many positives are misclassified. What we need is a high
# cost on $P$ and a low one on the rest, which is {doc}`Biased-SVM </book/methods/biased_svm>`.
