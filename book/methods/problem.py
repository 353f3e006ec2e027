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
# # Learning from positive and unlabeled data
#
# You have saved a few dozen articles that you liked, and there are thousands that you have not
# read. Which of those would you like?
#
# This is binary classification without negative examples. You have only **positive** examples and
# **unlabeled** ones, so the task is called *PU learning*.
#
# ```{admonition} Goals
# :class: tip
# - State the PU problem, and the SCAR assumption.
# - Evaluate a classifier by precision, recall and the F1 score.
# - Explain why treating every unlabeled document as negative fails.
#
# You need conditional probability and a little NumPy. Allow 35 minutes.
# ```
#
# Each chapter starts with its parameters. `corpus` may also be `"reuters"` or `"newsgroups"`, which
# are {doc}`downloaded </book/reference/data>`. The prose describes the values shown, and its
# numbers vary slightly with SciPy's release.

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.3  # γ: the fraction of the positives that is labelled

# %% tags=["remove-cell"]
is_default_run = (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0)

# %% tags=["worksheet"]
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from pu_lib import NaiveBayes, OneClassSVM, PlainSVM, WeightedSVM, compare
from pu_lib.datasets import load_pocket
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.metrics import confusion
from pu_lib.plots import CYCLE, HIDDEN, LABELLED, note, score_strips, show, slider, subplots, table
from pu_lib.plots.pocket import pocket_sets
from pu_lib.weighting import Documents

# %% [markdown]
# ## Fourteen documents
#
# This *pocket corpus* runs through the whole course, because it is small enough to work on with a
# pencil. We want the documents about space.

# %% tags=["worksheet"]
pocket = pocket_lesson()
labelled, y_true = pocket.labelled, pocket.truth  # boolean masks over the documents
counts, words = pocket.counts.toarray(), pocket.words.tolist()

# %% tags=["hide-input"]
pocket_table = pd.DataFrame(
    {
        "text": load_pocket().texts,
        "set": np.where(labelled, "P", "U"),
        "s": labelled.astype(int),
        "y": y_true.astype(int),
        "kind": pocket.kinds,
    },
    index=pocket.frame().index,
)
table(
    pocket_table.reset_index(),
    index=False,
    caption="The pocket corpus. A learner sees the text and the label $s$, never the true "
    "class $y$.",
)
note(n=len(y_true), n_p=labelled.sum(), n_positive=y_true.sum())

# %% [markdown]
# Each document $x$ has a true class, $y = 1$ if it is about space, and a label, $s = 1$ if someone
# has labelled it. Otherwise each is 0. Only positives are ever labelled, which gives two sets:
#
# - $P$, the **labelled positives**: documents 1 to 4.
# - $U$, the **unlabeled set**: all the rest. Most are **negatives**, on football and cooking.
#   Documents 5 to 7 are **hidden positives**.

# %% tags=["hide-input", "slide:sets"]
show(
    pocket_sets(),
    alt="A box contains all fourteen documents. A region inside it has the seven positives, and a "
    "smaller region inside that has the four documents of P. Everything outside P is U.",
    caption="The pocket corpus as sets. $U$ is everything outside $P$. A learner must find "
    "the dashed border.",
)

# %% [markdown]
# From $P$ and $U$ we must learn to predict $y$. Two numbers describe such a problem:
#
# $$
# \begin{aligned}
# \pi &= \Pr[y=1] = {{ n_positive }}/{{ n }}, \\
# \gamma &= \Pr[s=1 \mid y=1] = {{ n_p }}/{{ n_positive }}.
# \end{aligned}
# $$
#
# The **class prior** $\pi$ is the fraction of the documents that is positive. The **label
# frequency** $\gamma$ is the fraction of the positives that is labelled. We follow
# {cite:t}`liu2003` in writing $\gamma$; {cite:t}`liu2011` write $k$, and most other papers $c$.
#
# The learner can count only their product, $\Pr[s=1] = \gamma\pi$. A small $P$ may mean a rare
# topic, or a common one with few labels. A parameter that even unlimited data cannot determine is
# not **identifiable**.
#
# (liu2003-f-score)=
# ## Precision, recall and the F1 score
#
# Take the rule "classify a document as positive if it contains *orbit*". On $U$ it finds documents
# 5 and 7: two *true positives* (TP). It accepts no negative, so there is no *false positive* (FP).
# It misses document 6: one *false negative* (FN). Then
#
# $$
# \begin{gathered}
# p = \frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FP}}, \quad
# r = \frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}}, \\
# F_1 = \frac{2pr}{p + r}.
# \end{gathered}
# $$
#
# The **precision** $p$ is the fraction of the predicted positives that is correct. The **recall**
# $r$ is the fraction of the positives that is found. The **F1 score**, their harmonic mean, is high
# only if both are. Both papers report it, as $F$.

# %% tags=["live"]
keywords = ["orbit"]
y_pred = counts[~labelled][:, np.isin(words, keywords)].any(axis=1)
y_true_u = y_true[~labelled]

n_true_positives = (y_pred & y_true_u).sum()
precision = n_true_positives / max(y_pred.sum(), 1)
recall = n_true_positives / y_true_u.sum()
f1 = 2 * precision * recall / (precision + recall) if recall else 0
print(f"precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}")


# %% [markdown]
# **Try it.** Add one word to `keywords` so that the F1 score becomes 1.


# %% tags=["hide-input"]
def get_metrics(result):
    return {"precision": result.precision, "recall": result.recall, "F1": result.f1}


assert np.isclose(f1, confusion(y_true_u, y_pred).f1)

has_word = pocket.frame()[~labelled] > 0
rules = {
    "contains orbit": has_word["orbit"],
    "contains rocket or crew": has_word["rocket"] | has_word["crew"],
    "all positive": np.ones_like(y_true_u),
    "all negative": np.zeros_like(y_true_u),
}
rule_metrics = pd.DataFrame(
    [
        get_metrics(confusion(y_true_u, rule)) | {"accuracy": np.mean(rule == y_true_u)}
        for rule in rules.values()
    ],
    index=list(rules),
)
table(
    rule_metrics,
    caption="Four rules, evaluated on the pocket corpus's $U$. An undefined precision counts as 0.",
)
note(all_negative_accuracy=rule_metrics.loc["all negative", "accuracy"])

# %% tags=["remove-cell"]
assert list(has_word.index[y_pred]) == [5, 7]
assert np.array_equal(has_word["orbit"] | has_word["moon"], y_true_u)
assert list(pocket.kinds[pocket.frame()["orbit"] > 0]) == 3 * ["labelled"] + 2 * ["hidden"]
assert list(pocket_table.index[pocket.hidden]) == [5, 6, 7]
assert rule_metrics["recall"].iloc[1] > rule_metrics["recall"].iloc[0]
assert rule_metrics["precision"].iloc[1] < rule_metrics["precision"].iloc[0]

# %% [markdown]
# The wider rule gains recall and loses precision. The last row shows why we do not use *accuracy*:
# finding nothing is {{ all_negative_accuracy:.0% }} accurate.
#
# These metrics need $y$, which a user lacks. {doc}`A later chapter </book/methods/judging>` selects
# a model without it.
#
# ## The SCAR assumption
#
# $P$ must be typical of the positives. We assume that every positive $x$ has the same probability
# of being labelled:
#
# $$
# \Pr[s=1 \mid x,\ y=1] = \gamma.
# $$
#
# This assumption is called **selected completely at random**, or **SCAR**. {cite:t}`liu2011` state
# it in their §2. It makes $P$ and the hidden positives two samples from one distribution.
#
# **Selected at random** (**SAR**) is a weaker assumption, in which that probability may depend on
# the document. It is then called the document's **propensity**, $e(x)$.
#
# ## Real text
#
# Our second corpus is the documentation of SciPy's functions, with each function's subpackage as
# its topic. We want `signal`. `lesson` turns such a fully labelled corpus into a PU problem, by the
# protocol of {cite:t}`liu2003`, §6.1.
#
# ```{prf:algorithm} Simulating a PU problem
# :nonumber:
#
# 1. Take one topic as positive, and all the others as negative.
# 2. Hold out a random 30% of the documents as the test set.
# 3. Of the remaining positives, put a random fraction $\gamma$ in $P$.
# 4. Put all the other training documents in $U$.
# 5. Learn from $P$ and $U$ alone. Report the F1 score on the test set.
# ```
#
# Line 3 makes SCAR true. Since $P$ and $U$ come from one sample, this is called the *single
# training set* scenario.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
documents = Documents(data.counts)  # caches the preprocessing for repeated fits
setting = f"{corpus} corpus, *{data.topic}*, γ = {fraction}"  # for the captions


# %% tags=["hide-input"]
def select_top_words(mask, n_words=4):
    """Return the indices of the words whose mean tf-idf in `mask` most exceeds that outside it."""
    difference = documents.vectors[mask].mean(axis=0) - documents.vectors[~mask].mean(axis=0)
    return np.argsort(-difference, kind="stable")[:n_words]


topic_table = pd.DataFrame(
    [
        (name, mask.sum(), ", ".join(data.words[select_top_words(mask)]))
        for name, mask in data.topics.items()
    ],
    columns=["topic", "documents", "typical words"],
)
table(topic_table, index=False, caption=f"The training documents of the {corpus} corpus, by topic.")
note(
    n_labelled=data.labelled.sum(),
    n_unlabeled=(~data.labelled).sum(),
    n_hidden=data.hidden.sum(),
    n_test=len(data.test_truth),
    n_test_positives=data.test_truth.sum(),
)

# %% [markdown]
# $P$ has {{ n_labelled }} documents. $U$ has {{ n_unlabeled }}, of which {{ n_hidden }} are hidden
# positives, and the test set has {{ n_test }}.
#
# A method may see only the word counts, `data.counts`, and the mask of $P$, `data.labelled`.
# `data.truth` and `data.hidden` are the ground truth, and `data.test(model)` evaluates on the test
# set. `fit_documents` is `fit` with cached preprocessing.
#
# ## The naive baseline fails
#
# Most of $U$ is negative. Why not treat all of it as negative?
#
# Take a strong classifier, the support vector machine (SVM). It gives each document a score, and
# classifies it as positive above the **threshold** 0. We train it twice: on the true classes, and
# on $P$ against $U$.

# %%
supervised_svm = PlainSVM().fit_documents(documents, data.truth)
naive_svm = PlainSVM().fit_documents(documents, data.labelled)

results = {"true classes": data.test(supervised_svm), "P against U": data.test(naive_svm)}

# %% tags=["hide-input"]
table(
    pd.DataFrame([r._asdict() | get_metrics(r) for r in results.values()], list(results)).rename(
        columns={"tp": "TP", "fp": "FP", "fn": "FN"}
    ),
    caption=f"Test results of an SVM with two sets of training labels ({setting}).",
)
note(
    f1_supervised=results["true classes"].f1,
    f1_naive=results["P against U"].f1,
    n_true_positives=results["P against U"].tp,
)

# %% [markdown]
# The F1 score falls from {{ f1_supervised }} to {{ f1_naive }}. Of the {{ n_test_positives }} test
# positives, the second SVM finds {{ n_true_positives }}. Its training scores show why.

# %% tags=["hide-input", "slide:obvious"]
scores = naive_svm.decision_function(data.counts)
figure, ax = subplots(height=2.5)
score_strips(ax, scores, data.kinds, threshold=0, xlabel="score from the SVM of P against U")
show(
    figure,
    alt="Three strips of dots. The hidden positives lie well left of the boundary, close to the "
    "negatives, and so do many of the labelled positives.",
    caption=f"Training scores of the SVM of $P$ against $U$ ({setting}). Each dot is a "
    "document. The labels count those right of the threshold.",
)
note(n_p_rejected=(scores[data.labelled] <= 0).sum())


# %% [markdown]
# The SVM put the hidden positives on the negative side, as their labels demand. They resemble $P$
# and outnumber it, so {{ n_p_rejected }} of the {{ n_labelled }} labelled positives are
# misclassified too.
#
# ## Why it fails
#
# Training minimises the **empirical risk**: the mean loss on the labels that we supply. We supplied
# $s$, so even a perfect model learns about $\Pr[s=1 \mid x]$. To be labelled, a document must be
# positive and then be selected:
#
# $$
# \begin{aligned}
# \Pr[s=1 \mid x] &= e(x) \, \Pr[y=1 \mid x] \\
# &= \gamma \, \Pr[y=1 \mid x].
# \end{aligned}
# $$
#
# The last step is SCAR. So this is the **posterior probability** that we want, **scaled by
# $\gamma$**. If $\gamma$ is below ½, it never exceeds ½, and a perfect classifier of $s$ predicts
# no positives.
#
# In the pocket corpus, five documents contain *orbit*. All are positive, but only three are
# labelled. To see the whole curve, we simulate documents that are single numbers $x$.


# %% tags=["worksheet"]
def compute_posterior(x):
    return 1 / (1 + np.exp(-2 * x))


rng = np.random.default_rng(seed)
x = rng.uniform(-4, 4, 20_000)
y = rng.random(len(x)) < compute_posterior(x)
uniform_draws = rng.random(len(x))  # SCAR: a positive is labelled if its draw is below γ


# %% tags=["hide-input", "slide:shrinking"]
def plot_label_probability(gamma):
    figure, ax = subplots(height=2.9)
    grid, edges = np.linspace(-4, 4, 400), np.linspace(-4, 4, 21)
    labelled_x = x[y & (uniform_draws < gamma)]
    labelled_fraction = np.histogram(labelled_x, edges)[0] / np.histogram(x, edges)[0]
    posterior = compute_posterior(grid)
    ax.plot(grid, posterior, color=HIDDEN, label="target: Pr[y = 1 | x]")
    ax.plot(grid, gamma * posterior, color=LABELLED, label="learned: γ Pr[y = 1 | x]")
    ax.plot(edges[:-1] + 0.2, labelled_fraction, "o", color=LABELLED, label="fraction labelled")
    ax.fill_between(grid, 0, 1, gamma * posterior > 0.5, color=LABELLED, alpha=0.12, lw=0)
    ax.axhline(0.5, color="black", linewidth=1)
    ax.set(xlabel="x", ylabel="probability", xlim=(-4, 4), ylim=(-0.03, 1.03))
    ax.legend(loc="upper left")
    return figure


slider(
    plot_label_probability,
    [0.1, 0.3, 0.45, 0.55, 0.7, 1.0],
    start=0.7,
    label="label frequency γ",
    alt="An S-shaped curve rises from 0 to 1. A copy of it rises only to γ, and the simulated "
    "fractions of labelled documents lie on the copy.",
    caption="The posterior and the probability of a label under SCAR, on simulated data. A "
    "perfect classifier of $P$ against $U$ predicts positive in the shaded region.",
)

# %% [markdown]
# The correct boundary is $x = 0$. Lower $\gamma$: the shaded region shrinks, and below ½ it is
# gone.
#
# On real text, the F1 score should then drop sharply near $\gamma = 0.5$. We test that on five
# topics. We also try a second baseline, which ignores $U$: a *one-class SVM* draws a boundary
# around $P$ alone.

# %%
topics = list(data.topics)[:5]
runs = []
for gamma in [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]:
    for topic_name in topics:
        problem = lesson(corpus, topic_name, gamma, seed)  # same documents, different labels
        for name, model in [("U is negative", PlainSVM()), ("U is ignored", OneClassSVM())]:
            model.fit_documents(documents, problem.labelled)
            runs.append({"γ": gamma, "method": name, "F1": problem.test(model).f1})

mean_f1 = pd.DataFrame(runs).pivot_table("F1", "γ", "method")

# %% tags=["hide-input", "slide:shortcuts"]
figure, ax = subplots(height=3)
supervised_f1 = mean_f1.loc[1.0, "U is negative"]
ax.axhline(
    supervised_f1, color="black", linestyle=":", linewidth=1.2, label="SVM on the true classes"
)
ax.plot(mean_f1["U is negative"], "o-", color=CYCLE[1], label="SVM: U is negative")
ax.plot(mean_f1["U is ignored"], "s-", color=CYCLE[2], label="one-class SVM: U is ignored")
ax.set(xlabel="label frequency γ", ylabel="test F1 score", ylim=(-0.03, 1.03))
ax.legend(loc="upper left", bbox_to_anchor=(0, 0.92))
show(
    figure,
    alt="F1 score against γ. The SVM is near 0 up to γ = 0.3, climbs steeply around 0.5 "
    "and ends near 1. The one-class SVM rises slowly and stays far below the "
    "supervised score.",
    caption=f"Test F1 score of two baselines against the label frequency ({corpus} corpus, "
    "mean of five topics).",
)
note(max_f1_one_class=mean_f1["U is ignored"].max())

# %% [markdown]
# Treating $U$ as negative works only when most positives are labelled. The one-class SVM never
# passes {{ max_f1_one_class }}, as $P$ alone cannot show which of its words are distinctive.
#
# (problem-proper-loss)=
# ## Ranking needs a proper loss
#
# Scaling by $\gamma$ does not change the *order* of the documents. So a model that estimates
# $g = \Pr[s=1 \mid x]$ ranks correctly, and only its threshold is wrong. That needs a **proper
# loss**: one whose expected value is least at the true probability. Logistic regression has one. If
# it predicts $q$, its expected loss is $-g \log q - (1-g) \log(1-q)$, which is least at $q = g$.
#
# The SVM's *hinge loss* is not proper. For a score $f$ in $[-1, 1]$ its expected value is
#
# $$
# \begin{aligned}
# & g\,(1 - f) + (1-g)(1 + f) \\
# &\quad = 1 + (1 - 2g) f,
# \end{aligned}
# $$
#
# and scores outside that range do no better. If $\gamma < ½$, then $g < ½$ everywhere. So the
# population minimiser is the constant $f = -1$, which ranks nothing. Any order comes from
# regularisation and the finite sample.
#
# We measure a ranking by its **average precision**: the mean of the precisions at the ranks of the
# positives. The *balanced* SVM gives $U$ the same total weight as $P$, which raises the weighted
# $g$ of clear positives above ½.

# %%
test_vectors = documents.tfidf.vectors(data.test_counts)
rankings = []
for topic_name in topics:
    problem = lesson(corpus, topic_name, fraction, seed)
    s = problem.labelled
    balanced_weights = np.where(s, 1, s.sum() / (~s).sum())
    models = {
        "logistic regression": LogisticRegression().fit(documents.vectors, s),
        "SVM": WeightedSVM().fit(documents.vectors, s),
        "balanced SVM": WeightedSVM().fit(documents.vectors, s, balanced_weights),
    }
    for name, model in models.items():
        test_scores = model.decision_function(test_vectors)
        average_precision = average_precision_score(problem.test_truth, test_scores)
        rankings.append(
            (name, confusion(problem.test_truth, test_scores > 0).f1, average_precision)
        )

# %% tags=["hide-input"]
rankings = pd.DataFrame(rankings, columns=["model", "F1", "average precision"])
rankings = rankings.groupby("model", sort=False).mean()
table(
    rankings,
    caption="Test F1 score and ranking quality of three models of $P$ against $U$ "
    f"({corpus} corpus, γ = {fraction}, mean of five topics).",
)
ap_logistic, ap_svm, ap_balanced = rankings["average precision"]
note(ap_logistic=ap_logistic, ap_svm=ap_svm, ap_balanced=ap_balanced)

# %% [markdown]
# Logistic regression classifies as badly as the SVM, yet its average precision is
# {{ ap_logistic }}. The SVM's average precision is {{ ap_svm }}, against {{ ap_balanced }} when
# balanced. {doc}`A later chapter </book/later/class_prior>` estimates $\gamma$ and corrects the
# threshold.
#
# ## When SCAR fails
#
# Suppose that you gathered $P$ by keyword search, and kept the positives that use the keyword most.
# We compare that with a random $P$ of the same size. The classifier is naive Bayes, which tolerates
# a small $\gamma$.

# %% tags=["hide-input"]
recalls = {}
for topic_name in topics:
    problem = lesson(corpus, topic_name, fraction, seed)
    keyword = select_top_words(problem.truth)[0]
    keyword_counts = np.where(problem.truth, data.counts[:, [keyword]].toarray().ravel(), -1)
    biased_labels = np.zeros_like(problem.truth)
    biased_labels[np.argsort(-keyword_counts, kind="stable")[: problem.labelled.sum()]] = True
    recalls[f"{topic_name} ({data.words[keyword]})"] = {
        name: problem.test(NaiveBayes().fit_documents(documents, labels)).recall
        for name, labels in [("random P", problem.labelled), ("keyword P", biased_labels)]
    }

recalls = pd.DataFrame(recalls).T
table(
    recalls,
    caption="Test recall of naive Bayes with a random and a biased $P$, by topic and "
    f"keyword ({corpus} corpus, γ = {fraction}).",
)
note(recall_random=recalls["random P"].mean(), recall_biased=recalls["keyword P"].mean())

# %% tags=["remove-cell"]
if is_default_run:
    assert data.topic == "signal"
    assert results["true classes"].f1 > 0.85 > 0.3 > results["P against U"].f1
    assert (scores[data.hidden] > 0).mean() < 0.1 < (scores[data.labelled] <= 0).mean()
    assert mean_f1.loc[0.3, "U is negative"] < 0.2 < 0.7 < mean_f1.loc[0.7, "U is negative"]
    assert mean_f1["U is ignored"].max() < supervised_f1 - 0.2
    assert min(ap_logistic, ap_balanced) > max(0.9, ap_svm + 0.1)
    assert rankings.loc[["logistic regression", "SVM"], "F1"].max() < 0.1
    assert recalls["keyword P"].mean() < recalls["random P"].mean() - 0.05

# %% [markdown]
# Mean recall falls from {{ recall_random }} to {{ recall_biased }}, with no warning. The classifier
# learns the part of the topic that the search found.
#
# Such **selection bias** does not always hurt: this one favours long documents, which supply more
# words. But both papers rely on SCAR, so always ask how $P$ was gathered.
#
# ## Four families of methods
#
# A **two-step method** first selects *reliable negatives*, $RN$, from $U$, and then trains a
# classifier. {cite:t}`liu2003` compare these, and propose a **cost-sensitive** SVM.
# {cite:t}`liu2011` **weight each document**. Most later methods **estimate $\gamma$ or $\pi$**, and
# correct for it.
#
# | Family | Chapter | Idea |
# |---|---|---|
# | Step 1 | {doc}`Naive Bayes <naive_bayes>` | Sum the words' log-likelihood ratios |
# | | {doc}`Rocchio </book/methods/rocchio>` | Compare with the means of $P$ and $U$ |
# | | {doc}`Spies <spies>` | Put known positives in $U$, to set the threshold |
# | | {doc}`1-DNF <one_dnf>` | Exclude documents with any word typical of $P$ |
# | Step 2 | {doc}`EM </book/methods/em>` | Give the remaining documents soft labels |
# | | {doc}`Iterated SVMs </book/methods/iterated_svm>` | Grow $RN$, one SVM at a time |
# | Costs | {doc}`Model selection <judging>` | Select hyperparameters without negatives |
# | | {doc}`Biased-SVM </book/methods/biased_svm>` | Make an error cost more on $P$ than on $U$ |
# | Weights | {doc}`Positive features <positive_features>` | Score words, then documents |
# | | {doc}`Five levels </book/methods/levels>` | Give each level its own cost |
# | Correction | {doc}`The class prior <../later/class_prior>` | Divide by an estimated $\gamma$ |
# | | {doc}`Risk estimators <../later/risk>` | Estimate the risk without negatives |
# | | {doc}`Propensities </book/later/bagging>` | Average many classifiers, and relax SCAR |
#
# Table: The PU learning methods of this course, by family.
#
# The {doc}`notation page </book/methods/notation>` lists the symbols and terms.
#
# ## Results on Reuters
#
# `compare` reads the book's recorded runs on the papers' Reuters corpus, with no download.

# %%
methods = {"SVM": PlainSVM(), "one-class SVM": OneClassSVM()}
gammas = [0.1, 0.3, 0.5, 0.7, 0.9]
reuters_runs = compare(methods, "reuters", fractions=gammas, seeds=5, recompute=False)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction").rename_axis(columns="γ")
caption = "Test F1 score of two baselines on Reuters (ten topics, five seeds)."
table(reuters_f1, caption=caption)

# %% tags=["remove-cell"]
assert reuters_f1.loc["SVM", 0.3] < 0.1 and reuters_f1.loc["SVM", 0.9] > 0.8
assert reuters_f1.loc["one-class SVM"].max() < 0.65


# %% [markdown]
# Both baselines fail as they did on SciPy. The {doc}`reproduction </book/reproduction/two_step>`
# has the methods that do better.
#
# ## Check your understanding
#
# ```{question}
# With $\gamma = 0.3$, logistic regression of $P$ against $U$ finds almost no positives. What would
# help?
#
# - [ ] Ten times as many documents, labelled at the same rate.
#
#   It would estimate $\Pr[s=1 \mid x]$ better, and that is still at most 0.3.
# - [ ] A more flexible classifier.
#
#   Even a perfect classifier of $s$ predicts no positives.
# - [x] A lower threshold on the same probabilities.
#
#   The loss is proper, so they estimate $\Pr[s=1 \mid x]$. Under SCAR the correct threshold is
#   $\gamma/2$.
# ```
#
# ```{question}
# Of 10,000 documents, 200 are labelled. What does that count tell you?
#
# - [ ] The class prior is 0.02.
#
#   That is only a lower bound.
# - [x] The class prior times the label frequency is 0.02.
#
#   It could be $\pi = 0.04$ with $\gamma = 0.5$, or $\pi = 0.2$ with $\gamma = 0.1$.
# - [ ] The label frequency is 0.02.
#
#   It is a fraction of the *positives*, whose number is unknown.
# ```
#
# ```{question}
# A reader saves half of the short articles that she likes, and a tenth of the long ones. Which
# assumption holds?
#
# - [x] SAR, but not SCAR.
#
#   The propensity depends on the length, a property of the document.
# - [ ] SCAR, because chance decides each label.
#
#   SCAR needs the *same* probability for every positive.
# - [ ] Neither, because $P$ is biased.
#
#   SAR allows a bias that depends only on the document's observed features.
# ```
#
# ## What to remember
#
# - SCAR says that $P$ is a random sample of the positives. Selection bias can lower the recall.
# - With a proper loss, $P$ against $U$ estimates $\gamma \Pr[y=1 \mid x]$: the correct order, but
#   the wrong threshold.
# - With the hinge loss and $\gamma < ½$, the order suffers too.
#
# {doc}`Naive Bayes </book/methods/naive_bayes>` is harmed far less.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: how much of U is positive?
#
# A fraction $\pi$ of the documents is positive (the class prior), and a fraction $\gamma$ of the
# positives is labelled (the label frequency). What fraction of $U$ is positive? Work it out for
# $\pi = 0.1$ and $\gamma = 0.3$. If the answer is small, how can treating $U$ as negative do so
# much harm?

# %% [markdown] tags=["solution"]
# The hidden positives are a fraction $\pi(1-\gamma)$ of all documents, and $U$ is a fraction
# $1 - \gamma\pi$. So
#
# $$
# \begin{aligned}
# \Pr[y=1 \mid s=0] &= \frac{\pi(1-\gamma)}{1-\gamma\pi} \\
# &= \frac{0.07}{0.97} \approx 7\%.
# \end{aligned}
# $$
#
# The wrong labels are few, but they all lie among the positives, where they outnumber the right
# labels by seven to three.

# %% [markdown] tags=["exercise"]
# Code: the score to beat
#
# A classifier predicts positive for every document. Write `compute_baseline_f1(pi)`, its F1 score
# when a fraction `pi` of the documents is positive.


# %% tags=["solution"]
def compute_baseline_f1(pi):
    # BEGIN SOLUTION
    return 2 * pi / (pi + 1)  # precision = π, recall = 1
    # END SOLUTION


# %% tags=["check"]
for labels in (pocket.truth, data.test_truth):
    expected = confusion(labels, np.ones_like(labels)).f1
    actual = compute_baseline_f1(labels.mean())
    assert np.isclose(actual, expected), "derive the precision and recall from pi first"


# %% [markdown] tags=["exercise"]
# Code: find γ, and move the threshold
#
# Each simulated document is one number in the array `x`, and those above 3 are almost surely
# positive. An unknown fraction $\gamma$ of the positives is labelled, and the mask `s` marks them.
# Write `estimate_gamma(x, s)`. Then write `compute_threshold(gamma)`: the value of
# $\Pr[s=1 \mid x]$ above which a document is more likely positive than not.


# %% tags=["solution"]
def estimate_gamma(x, s):
    # BEGIN SOLUTION
    return s[x > 3].mean()  # where Pr[y=1|x] is 1, Pr[s=1|x] is γ
    # END SOLUTION


def compute_threshold(gamma):
    # BEGIN SOLUTION
    return gamma / 2  # Pr[y=1|x] > ½ exactly when Pr[s=1|x] > γ/2
    # END SOLUTION


# %% tags=["check"]
for gamma, x_min in [(0.2, -4), (0.9, -1)]:  # two data sets with different class priors
    subset = x > x_min
    estimate = estimate_gamma(x[subset], (y & (uniform_draws < gamma))[subset])
    assert abs(estimate - gamma) < 0.04, "average s only over the x where Pr[y=1|x] ≈ 1"
    expected = gamma * compute_posterior(0)
    assert np.isclose(compute_threshold(gamma), expected), "return Pr[s=1|x] at Pr[y=1|x] = ½"

# %% [markdown] tags=["exercise"]
# Open: does SCAR hold?
#
# In each case, say what $P$ and $U$ are, and whether $P$ is likely to be a random sample of the
# positives. Which positives would a classifier miss?
#
# 1. Mail that users reported as spam.
# 2. The papers cited by a survey from ten years ago.
# 3. Complaints about billing, tagged by an auditor who read every tenth complaint.

# %% [markdown] tags=["solution"]
# 1. $U$ is all other mail. Users report the spam that they recognise, so the most convincing spam
#    is the least likely to be in $P$, and the most likely to be missed.
# 2. $U$ is the rest of the literature. $P$ is old and well known. Recent work, with its new
#    terms, will be missed.
# 3. $U$ is every untagged complaint. Unless the order of the complaints has a pattern, $P$ is as
#    good as random, and we even know that $\gamma$ is 0.1. But the complaints that the auditor read
#    and did not tag are known negatives. If there is a list of them, use it.
