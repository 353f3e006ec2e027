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
# # Five levels and a weighted SVM
#
# A two-step method trusts its reliable negatives completely.
# {doc}`Biased-SVM </book/methods/biased_svm>` doubts every unlabeled document equally. Yet some
# guesses about $U$ are safer than others. Can we give the SVM our confidence?
#
# That is the idea of MLEL, *multi-level example based learning* {cite:p}`liu2011`. The equation
# numbers are that paper's, and $k$ is the label frequency, our $\gamma$.
#
# ```{admonition} Goals
# :class: tip
# - Sort the training documents into five levels of confidence, each with its own penalty.
# - Select these five hyperparameters without a known negative.
# - Compare MLEL with a simpler baseline, weighted logistic regression.
#
# Builds on {doc}`positive features </book/methods/positive_features>`,
# {doc}`model selection </book/methods/judging>` and {doc}`/book/methods/biased_svm`. About 45
# minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.3  # the label frequency k

# %% tags=["worksheet"]
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from pu_lib import MLEL, BiasedSVM, WeightedLogistic, WeightedSVM, compare
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.methods.levels import LEVELS
from pu_lib.methods.penalty_search import PENALTY_GRID, starting_points
from pu_lib.plots import CYCLE, HIDDEN, NEGATIVE, note, show, slider, subplots, table
from pu_lib.plots.scores import score_strips
from pu_lib.weighting import Documents

# %%
pocket = pocket_lesson()
labelled = pocket.labelled
degrees = MLEL().grade(pocket.counts, labelled).document_degrees

# %% [markdown]
# ## Dividing U into four
#
# The last chapter gave each document a positive degree, $\text{PD}_\text{doc}$. Write
# $\overline{\text{PD}}(P)$ and $\overline{\text{PD}}(U)$ for its means over $P$ and $U$. An
# unlabeled document $d_x$ that outscores the average labelled one is probably positive:
#
# $$
# \text{PD}_\text{doc}(d_x) > \overline{\text{PD}}(P) \tag{7}
# $$
#
# $U$ is mostly negative, so a document that scores no more than its average is probably negative:
#
# $$
# 0 < \text{PD}_\text{doc}(d_x) \le \overline{\text{PD}}(U) \tag{8}
# $$
#
# A degree of exactly 0 is safer still, and gets a level of its own. With $P$ and the rest of $U$,
# that makes five.
#
# | Level | Name | Documents | Label | Penalty |
# |---|---|---|---|---|
# | GP | golden positives | all of $P$ | $+1$ | $c_+'$ |
# | PP | potential positives | equation (7) | $+1$ | $c_+''$ |
# | SN | strong negatives | no positive feature | $-1$ | $c_-'$ |
# | RN | reliable negatives | equation (8) | $-1$ | $c_-''$ |
# | PN | potential negatives | the rest of $U$ | $-1$ | $c_-'''$ |
#
# Table: MLEL's five levels of documents, with their labels and penalties.
#
# In the two-step methods, RN meant all the trusted negatives. Here it is one of three kinds.

# %% tags=["live"]
mean_p, mean_u = degrees[labelled].mean(), degrees[~labelled].mean()
levels = np.select(
    [labelled, degrees > mean_p, degrees == 0, degrees <= mean_u], ["GP", "PP", "SN", "RN"], "PN"
)
for level in ("GP", "PP", "PN", "RN", "SN"):
    print(f"{level}:", *np.flatnonzero(levels == level) + 1)

# %% [markdown]
# **Try it.** Lower the threshold of PP to `0.7 * mean_p`. Which documents change level?

# %% tags=["hide-input"]
level_table = pd.DataFrame({"PDdoc": degrees, "level": levels, "kind": pocket.kinds})
table(
    level_table.set_axis(pocket.frame().index)[~labelled].reset_index(),
    index=False,
    caption="Positive degrees and levels of the unlabeled pocket documents. The mean degree is "
    f"{mean_p:.2f} in $P$ and {mean_u:.2f} in $U$.",
)

# %% tags=["remove-cell"]
assert levels[pocket.hidden].tolist() == ["PP", "PN", "PN"] and levels[10] == "RN"
assert set(levels[~pocket.truth]) == {"SN", "RN"}

# %% [markdown]
# Document 5 is rightly labelled positive. No earlier SVM of this book had more positives than $P$.
# Documents 6 and 7 fall between the means, and get the wrong label. But both are in PN, the least
# trusted level. **The levels need not be right. They need to keep the label noise together.**
#
# ```{admonition} When the rules conflict
# :class: note
# If the mean of $P$ is below that of $U$, a document between them meets both (7) and (8). The paper
# is silent on this, and we put it in PN. If there is no positive feature, all of $U$ is SN.
# ```
#
# ## One penalty for each level
#
# MLEL sets the cost, or *penalty*, of the slack $\xi_i$ by level, and minimises
#
# $$
# \begin{aligned}
# \tfrac12 \lVert \mathbf{w} \rVert^2
# &+ c_+' \sum_{i \in \text{GP}} \xi_i + c_+'' \sum_{i \in \text{PP}} \xi_i \\
# &+ c_-' \sum_{i \in \text{SN}} \xi_i + c_-'' \sum_{i \in \text{RN}} \xi_i
# + c_-''' \sum_{i \in \text{PN}} \xi_i
# \end{aligned}
# \tag{9}
# $$
#
# subject to $y_i(\mathbf{w}^T \mathbf{x}_i + b) \ge 1 - \xi_i$ and $\xi_i \ge 0$. Here
# $\mathbf{x}_i$ is a tf-idf vector, $y_i$ is the label of its level, and $\mathbf{w}$ is the weight
# vector. A low penalty lets the SVM overrule a label.
#
# Biased-SVM has only two penalties, our $C_+$ and $C_-$:
#
# $$
# \tfrac12 \lVert \mathbf{w} \rVert^2 + c_+ \sum_{i \in P} \xi_i + c_- \sum_{i \in U} \xi_i \tag{10}
# $$
#
# Both are an ordinary SVM with sample weights.

# %%
vectors = Documents(pocket.counts).vectors


def compute_scores(penalties):
    """Solve equation (9) with `penalties` on the pocket corpus, and return the document scores."""
    y = np.where(np.isin(levels, ["GP", "PP"]), 1, -1)
    svm = WeightedSVM().fit(vectors, y, sample_weight=[penalties[level] for level in levels])
    return svm.decision_function(vectors)


uniform_penalties = {"GP": 4, "PP": 4, "SN": 4, "RN": 4, "PN": 4}
graded_penalties = {"GP": 4, "PP": 1, "SN": 1 / 2, "RN": 1 / 4, "PN": 1 / 32}

model = MLEL(graded_penalties).fit(pocket.counts, labelled)
assert np.array_equal(levels, model.levels_)
assert np.allclose(
    compute_scores(graded_penalties), model.decision_function(pocket.counts), atol=0.01
)

# %% tags=["hide-input"]
level_table = level_table.assign(
    uniform=compute_scores(uniform_penalties), graded=compute_scores(graded_penalties)
)
table(
    level_table.set_axis(pocket.frame().index).drop(columns="PDdoc")[4:11].reset_index(),
    index=False,
    caption="SVM scores of pocket documents under two sets of penalties. Above 0 is positive.",
)

# %% tags=["remove-cell"]
assert (level_table.uniform[levels == "PN"] < 0).all()
assert np.array_equal(level_table.graded > 0, pocket.truth)

# %% [markdown]
# With uniform penalties, the SVM fits the wrong labels of documents 6 and 7. When PN is cheap it
# overrules both, and classifies the whole corpus correctly. But we chose those penalties knowing
# the answer.
#
# (liu2011-algorithm-1)=
# ```{prf:algorithm} MLEL, after Algorithm 1 of Liu 2011
# :nonumber:
#
# **Input:** $P$, $U$ and five penalties.
#
# 1. Select the positive features and their degrees, by equations (1) to (5).
# 2. Score each document by (6), and give it a level by (7) and (8).
# 3. Solve (9).
#
# **Output:** the SVM. A new document needs no degree and no level.
# ```
#
# ## The levels on real text
#
# The *precision* of a level is the fraction of its documents whose label is right. Computing it
# needs the hidden labels. The positive class is `{{ topic }}`, and $k = {{ fraction:g }}$.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)

# %%
mlel = MLEL(random_state=seed).fit_documents(Documents(data.counts), data.labelled)

is_correct = np.isin(mlel.levels_, ["GP", "PP"]) == data.truth
document_table = pd.DataFrame(
    {"level": mlel.levels_, "hidden": data.hidden, "is_correct": is_correct}
)
by_level = document_table.groupby("level").agg(
    documents=("level", "size"), hidden=("hidden", "sum"), precision=("is_correct", "mean")
)

# %% tags=["hide-input"]
table(
    by_level.loc[[level for level in LEVELS if level in by_level.index]].reset_index(),
    index=False,
    caption=f"The size, hidden positives and precision of each MLEL level, for *{data.topic}*.",
)

# %% tags=["remove-cell"]
hidden_fractions = by_level.hidden / data.hidden.sum()
note(
    topic=data.topic,
    fraction=fraction,
    pp_fraction=hidden_fractions.get("PP", 0.0),
    pn_fraction=hidden_fractions.get("PN", 0.0),
)
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert by_level.precision[["SN", "RN"]].min() > 0.9 > 0.8 > by_level.precision["PN"]
    assert hidden_fractions["PN"] > 0.5 > 0.4 > hidden_fractions["PP"]

# %% [markdown]
# SN and RN are nearly clean, and PN is not: it holds {{ pn_fraction:.0% }} of the hidden positives.
# Only {{ pp_fraction:.0% }} reach PP, because the mean of $P$ is biased upwards: the features were
# selected on $P$, and a few very high degrees raise it further. The paper's Table 2 averages such
# precisions over topics, and we {doc}`reproduce it </book/reproduction/mlel_tables>`.


# %% tags=["hide-input"]
def compute_levels(k):
    problem = lesson(corpus, topic, k, seed)
    grading = MLEL().grade(problem.counts, problem.labelled)
    return problem, grading, np.array(LEVELS)[grading.levels]


def plot_levels(k):
    problem, grading, level_names = compute_levels(k)
    degree = grading.document_degrees
    scaled = degree / (degree[problem.labelled].mean() or 1)
    lower, upper = scaled[~problem.labelled].mean(), 2.5
    figure, (left, right) = subplots(1, 2, height=2.9, width_ratios=[3, 2], layout="none")
    figure.subplots_adjust(0.11, 0.17, 0.99, 0.89, wspace=0.3)
    score_strips(left, scaled, problem.kinds, limits=(0, upper), xlabel="PDdoc / mean PDdoc of P")
    left.axvspan(lower, 1, color="#EEEEEE", zorder=0)
    for x, name in [(lower / 2, "SN, RN"), ((lower + 1) / 2 + 0.1, "PN"), ((1 + upper) / 2, "PP")]:
        left.text(x, -0.55, name, ha="center", va="bottom")
    order = ["SN", "RN", "PN", "PP"]
    kinds = [("negative", ~problem.truth, NEGATIVE, -0.2), ("hidden", problem.hidden, HIDDEN, 0.2)]
    for name, mask, color, offset in kinds:
        heights = [(level_names[mask] == level).mean() for level in order]
        right.bar(np.arange(4) + offset, heights, 0.4, color=color, label=name)
    right.set_xticks(range(4), order)
    right.set(ylim=(0, 1), xlabel="level", ylabel="fraction of documents")
    right.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 0.98), columnspacing=1)
    return figure


slider(
    plot_levels,
    [0.1, 0.2, 0.3, 0.5, 0.7, 0.9],
    start=0.3,
    label="label frequency k",
    alt="Degrees of the documents, and the fraction of hidden positives and of negatives in each "
    "level. As k grows, the hidden positives leave SN.",
    caption=f"Positive degrees and MLEL's levels for *{data.topic}*. The grey band runs from the "
    "mean of $U$ to that of $P$. Degrees beyond the axis are clipped.",
)

# %% tags=["remove-cell"]
sn_fractions = {
    k: (level_names[problem.hidden] == "SN").mean()
    for k in (0.1, 0.7)
    for problem, _, level_names in [compute_levels(k)]
}
note(sn_fraction_low_k=sn_fractions[0.1], sn_fraction_high_k=sn_fractions[0.7])
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert sn_fractions[0.1] > 3 * sn_fractions[0.7] and sn_fractions[0.7] < 0.1

# %% [markdown]
# At $k = 0.7$ only {{ sn_fraction_high_k:.0% }} of the hidden positives are strong negatives. At
# $k = 0.1$ it is {{ sn_fraction_low_k:.0% }}. With few labels there are few positive features, so
# the label noise reaches the most trusted level.
#
# ## Selecting five penalties
#
# The paper takes each penalty from $2^{-7}, 2^{-6}, \ldots, 2^5$. It scores a candidate on a 30%
# validation set, by {doc}`the PU criterion </book/methods/judging>`, which it calls *pseudo-F*. A
# full grid search would fit $13^5$, or {{ grid_size }}, SVMs. The paper does not describe its
# search, so this one is ours.
#
# ```{prf:algorithm} A coordinate search for the penalties
# :nonumber:
#
# 1. Hold out 30% of $P$ and of $U$. Find the features and levels from the rest alone.
# 2. Evaluate {{ n_starts }} starting points, in which a less certain level never costs more than a
#    surer one of the same label. Keep the best; if all score 0, the one that most favours $P$.
# 3. For PN, PP, RN, GP and SN in turn, try all 13 values of that one penalty. Move only to a
#    strictly better score.
# 4. Repeat line 3 once, stopping early if no level can improve the score.
# 5. Refit the best penalties on all the documents.
# ```
#
# Line 1 prevents *leakage*: held-out positives must not help to select the features. Line 3 is
# cheap, because {doc}`the solver </book/practice/solver>` fits up to sixteen SVMs in one pass.

# %% tags=["hide-input"]
history = mlel.history_
n_starts = len(starting_points())
figure, ax = subplots(height=2.8)
ax.axvspan(0, n_starts + 0.5, color="#EEEEEE", label="starting points")
ax.plot(history.index + 1, history.score, ".", color=CYCLE[0], label="a candidate")
ax.step(
    history.index + 1, history.score.cummax(), where="post", color=CYCLE[1], label="best so far"
)
ax.set(xlabel="SVMs fitted", ylabel="validation pseudo-F", xlim=(0, len(history) + 1))
figure.legend(loc="outside upper center", ncols=3)
best_penalties = ", ".join(
    f"{name} $2^{{{np.log2(c):.0f}}}$" for name, c in mlel.best_params_.items()
)
show(
    figure,
    alt="The validation score of each candidate in turn. The best rises in a few steps, and many "
    "candidates tie.",
    caption=f"MLEL's coordinate search for *{data.topic}*. It selected {best_penalties}.",
)

# %% tags=["remove-cell"]
note(grid_size=len(PENALTY_GRID) ** 5, n_starts=n_starts, n_candidates=len(history))
note(n_val_positives=round(0.3 * data.labelled.sum()), test_f1=data.test(mlel).f1)
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert history.score.round(6).nunique() < len(history) / 2

# %% [markdown]
# The search fitted {{ n_candidates }} SVMs, and the selected one has a test F1 score of
# {{ test_f1 }}. Recall is estimated from only {{ n_val_positives }} validation positives, so many
# candidates tie, and the selected values mean little. They need not even follow the order of
# confidence, unless you pass `MLEL(ordered=True)`.
#
# ## A simpler baseline: WL
#
# *Weighted logistic regression* {cite:p}`lee2003` has no levels. It labels all of $U$ negative, and
# gives each labelled positive the weight $n_U / n_P = |U|/|P|$, which balances the two sets. It
# predicts positive if $g(\mathbf{x}) = 1 / (1 + e^{-\mathbf{w}^T \mathbf{x} - b})$ is above ½, and
# minimises the regularised log loss
#
# $$
# \begin{aligned}
# \frac{\lVert \mathbf{w} \rVert^2 + b^2}{2C}
# &- \frac{n_U}{n_P} \sum_{i \in P} \log g(\mathbf{x}_i) \\
# &- \sum_{i \in U} \log(1 - g(\mathbf{x}_i))
# \end{aligned}
# $$
#
# A flexible enough $g$ exceeds ½ where the weighted $P$ outweighs $U$. Under SCAR, that is where
# the posterior $\Pr[y = 1 \mid \mathbf{x}]$ exceeds the class prior $\pi$, *whatever $k$ is*. An
# exercise proves it.
#
# WL uses counts scaled to length 1, without idf, and drops words seen five times or fewer. Its one
# hyperparameter is the *weight decay*, selected from four values by pseudo-F. For $n$ documents we
# take $C = 100 / (\text{decay} \times n)$.

# %%
counts = pocket.counts.toarray()
normalized = counts / np.linalg.norm(counts, axis=1, keepdims=True)
X = np.column_stack([normalized, np.ones(len(normalized))])  # the last column fits the intercept b
weights = np.where(labelled, (~labelled).sum() / labelled.sum(), 1)
decay = 0.1
C = 100 / (decay * len(X))  # multiplies every document's loss
logistic = LogisticRegression(fit_intercept=False).fit(X, labelled, sample_weight=C * weights)

wl = WeightedLogistic(decay, min_count=1).fit_documents(Documents(counts), labelled)
g = 1 / (1 + np.exp(-wl.decision_function(counts)))
assert np.allclose(logistic.predict_proba(X)[:, 1], g, atol=0.02)
print("Classified as positive in U:", *np.flatnonzero(wl.predict(counts) & ~labelled) + 1)

# %% tags=["remove-cell"]
assert not wl.predict(counts)[~pocket.truth].any()
note(n_recovered_wl=wl.predict(counts)[pocket.hidden].sum())

# %% [markdown]
# WL finds {{ n_recovered_wl }} of the 3 hidden positives, with no false positive. With so few
# documents it can memorise most of $U$. The factor 100 is one of two
# {doc}`interpretations </book/reproduction/readings>` of its authors' training. The reproduction
# uses the other, which is nearer to the scores published in 2011.
#
# ## Results on Reuters
#
# Do the levels help? The paper reports a gain, most of all at small $k$. In these recorded runs,
# Biased-SVM has the same thirteen values for each cost.

# %%
methods = {
    "MLEL": MLEL(),
    "Biased-SVM": BiasedSVM(c=PENALTY_GRID, positive_cost=PENALTY_GRID),
    "WL": WeightedLogistic(),
}
reuters_runs = compare(
    methods, "reuters", protocol="liu2011", fractions=[0.1, 0.3, 0.7], seeds=5, recompute=False
)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction")
table(
    reuters_f1.rename_axis(columns="k"),
    caption="Test F1 score of MLEL and two baselines on Reuters: means over ten topics and five "
    "seeds. WL uses the factor 100, unlike in the reproduction.",
)

# %% tags=["remove-cell"]
note(reuters_gap=(reuters_f1.loc["MLEL"] - reuters_f1.loc["Biased-SVM"]).abs().max())
assert reuters_f1[0.1].idxmax() == "WL"

# %% [markdown]
# MLEL and Biased-SVM differ by at most {{ reuters_gap }}, and WL has the highest mean at $k = 0.1$.
# {doc}`The reproduction </book/reproduction/mlel_figures>` has both corpora, and
# {doc}`/book/reproduction/claims` gives the verdict.
#
# ## Check your understanding
#
# ```{question}
# Half of the documents in PN are hidden positives. Has MLEL failed?
#
# - [ ] Yes: the SVM will learn to reject them.
#
#   Only if PN's penalty is high. The search can make it low.
# - [x] Not if the other levels are nearly clean.
#
#   The wrong labels are together, so one low penalty can overrule them.
# - [ ] No: PN is left out of training.
#
#   It is trained with the label $-1$, and its own penalty.
# ```
#
# ```{question}
# MLEL has five penalties, and Biased-SVM has two. Can MLEL have the lower test F1 score?
#
# - [x] Yes: its penalties are selected on a few held-out positives.
#
#   More hyperparameters give more ways to overfit the validation set.
# - [ ] No: with equal penalties, it is Biased-SVM.
#
#   Not if PP has documents, since their label differs. And the search need not select those
#   penalties.
# - [ ] Only without a full grid search.
#
#   That finds the best *validation* score, which need not give the best test score.
# ```
#
# ```{question}
# How does a trained MLEL classify a new document?
#
# - [ ] It returns the label of the document's level.
#
#   Levels only label the training documents.
# - [ ] It multiplies the SVM's score by the level's penalty.
#
#   Penalties weigh the slack during training. They are no part of the score.
# - [x] By the sign of $\mathbf{w}^T\mathbf{x} + b$, as any linear SVM does.
#
#   Degrees and levels serve only to find $\mathbf{w}$ and $b$.
# ```
#
# ## What to remember
#
# - Two means divide $U$ into four levels. They are useful if the wrong labels gather in PN and PP.
# - A level's penalty is the cost of overruling its label.
# - With a small $P$, hidden positives fall into SN, and five hyperparameters overfit the validation
#   set.
# - WL needs only one weight, $n_U / n_P$, and does not need to know $k$.
#
# {doc}`PUClassifier </book/practice/pu_classifier>` estimates a weight for every document, with no
# search. Most later work asks another question. {doc}`How many positives are there?
# </book/later/class_prior>`
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: is Biased-SVM a special case?
#
# MLEL labels GP and PP positive and SN, RN and PN negative, with a penalty for each level.
# Biased-SVM labels $P$ positive and $U$ negative, with a penalty for each. Can you always choose
# MLEL's five penalties so that the two problems are the same?

# %% [markdown] tags=["solution"]
# Only if PP is empty. Then $c_+' = c_+$ and $c_-' = c_-'' = c_-''' = c_-$ turn (9) into (10).
# Otherwise PP has the label $+1$ in one problem and $-1$ in the other. A penalty near 0 can remove
# a label, but cannot reverse it.

# %% [markdown] tags=["exercise"]
# Pencil: WL's threshold
#
# The class prior is $\pi$, and each positive is labelled with probability $k$. Let
# $\eta = \Pr[y = 1 \mid \mathbf{x}]$. WL weighs a labelled document by $n_U / n_P = |U|/|P|$ and an
# unlabeled one by 1. Show that at $\mathbf{x}$ the labelled outweigh the unlabeled exactly when
# $\eta > \pi$. What does that do to precision when positives are rare?

# %% [markdown] tags=["solution"]
# At $\mathbf{x}$ a fraction $k\eta$ is labelled, and overall $n_U / n_P = (1 - k\pi) / (k\pi)$. The
# labelled weigh more if
#
# $$
# \frac{1 - k\pi}{k\pi} \, k\eta > 1 - k\eta
# $$
#
# Multiply by $\pi$ to get $\eta - k\pi\eta > \pi - k\pi\eta$, which is $\eta > \pi$. With
# $\pi = 0.02$, a posterior of 0.03 is classified as positive. So the rule gains recall and loses
# precision wherever the classes overlap.

# %% [markdown] tags=["exercise"]
# Code: the penalty of PN
#
# Keep four penalties at 1, and give PN each of the `pn_penalties` $2^{-7}$, $2^{-4}$, $2^{-1}$ and
# $2^5$. With `documents = Documents(data.counts)`, fit
# `MLEL(penalties).fit_documents(documents, data.labelled)`, where `penalties` maps each name in
# `LEVELS` to a number. Let `positive_counts` list how many documents of PN each model predicts
# positive. The attribute `levels_` names each row's level. Which way will the count move?

# %% tags=["solution"]
pn_penalties = [2**-7, 2**-4, 2**-1, 2**5]
documents = Documents(data.counts)
# BEGIN SOLUTION
positive_counts = []
for pn_penalty in pn_penalties:
    penalties = dict.fromkeys(LEVELS, 1) | {"PN": pn_penalty}
    model = MLEL(penalties).fit_documents(documents, data.labelled)
    positive_counts.append(int(model.predict(data.counts)[model.levels_ == "PN"].sum()))
# END SOLUTION
print(dict(zip(pn_penalties, positive_counts, strict=True)))

# %% tags=["check"]
assert len(positive_counts) == len(pn_penalties), "positive_counts needs one count per penalty"
level_names = np.array(LEVELS)[MLEL().grade(data.counts, data.labelled).levels]
y = np.isin(level_names, ["GP", "PP"])
for count, penalty in zip(positive_counts, pn_penalties, strict=True):  # solve equation (9)
    row_weights = np.where(level_names == "PN", penalty, 1)
    reference = WeightedSVM().fit(documents.vectors, y, row_weights)
    pn_scores = reference.decision_function(documents.vectors)[level_names == "PN"]
    # Allow a solver tolerance of 0.02 around the threshold 0.
    min_count, max_count = (pn_scores > 0.02).sum(), (pn_scores > -0.02).sum()
    assert min_count <= count <= max_count, "count positive predictions where levels_ is PN"

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert positive_counts == sorted(positive_counts, reverse=True)
    assert positive_counts[0] > positive_counts[-1] == 0

# %% [markdown] tags=["solution"]
# The higher the penalty, the fewer documents of PN are classified as positive. At the highest, the
# SVM memorises PN, with its hidden positives. At the lowest, the other levels decide the boundary.

# %% [markdown] tags=["exercise"]
# Code: perfect levels
#
# How much could better levels give? Fit `WeightedSVM(C=1)` on the tf-idf vectors `X_train` with the
# true labels `data.truth`, and call it `oracle_svm`. Then fit `cleaned_svm` on `data.labelled`, but
# give the hidden positives (`data.hidden`) a `sample_weight` of 0. That is a PN of exactly the
# wrong labels, with a penalty of 0.

# %% tags=["solution"]
documents = Documents(data.counts)
X_train, X_test = documents.vectors, documents.tfidf.vectors(data.test_counts)
# BEGIN SOLUTION
oracle_svm = WeightedSVM(C=1).fit(X_train, data.truth)
cleaned_svm = WeightedSVM(C=1).fit(X_train, data.labelled, sample_weight=~data.hidden)
# END SOLUTION
naive_svm = WeightedSVM(C=1).fit(X_train, data.labelled)
svms = {"U is negative": naive_svm, "cleaned": cleaned_svm, "true labels": oracle_svm}
for name, svm in svms.items():
    print(f"{name}: recall {svm.predict(X_test)[data.test_truth].mean():.2f}")

# %% tags=["check"]
oracle_reference = WeightedSVM(C=1).fit(X_train, data.truth)
cleaned_reference = WeightedSVM(C=1).fit(X_train[~data.hidden], data.labelled[~data.hidden])
for model, reference, hint in [
    (oracle_svm, oracle_reference, "oracle_svm must be fitted on data.truth"),
    (cleaned_svm, cleaned_reference, "cleaned_svm needs sample_weight 0 if hidden, and 1 if not"),
]:
    actual, expected = model.decision_function(X_test), reference.decision_function(X_test)
    assert np.allclose(actual, expected, atol=0.05), hint

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    recalls = [svm.predict(X_test)[data.test_truth].mean() for svm in svms.values()]
    assert recalls[0] + 0.1 < recalls[1] < recalls[2] - 0.1

# %% [markdown] tags=["solution"]
# Removing the wrong labels recovers part of the loss. The rest needs those documents to count *as
# positives*, which is what PP is for, or a higher penalty on $P$ to make up for their absence.

# %% [markdown] tags=["exercise"]
# Open: does PP need its own penalty?
#
# `MLEL(potential_positives="discarded")` leaves PP out, and `"unweighted"` gives it the penalty of
# GP. Design an ablation that decides whether PP needs its own penalty. What would you hold fixed,
# what would you repeat, and which result would show that it does not?

# %% [markdown] tags=["solution"]
# Give the three variants the same split, $P$ and validation set, and let each select its own
# penalties. Take the *paired difference* in test F1 score, over topics, seeds and values of $k$. If
# a confidence interval for its mean lies within, say, 0.01 of zero, the penalty is not needed. A
# wide interval around zero shows only that you need more runs. This is
# {doc}`the paper's Figure 2 </book/reproduction/mlel_figures>`.
